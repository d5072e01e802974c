"""How much of the corpus's metadata is read correctly from the page, with no model and no network."""

from collections import Counter

from benchmarks.common import Table, rows, shared
from jarvis_core.model.identifiers import canonical
from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.plain import read_pdf


def verdicts(label):
    """`right`, `missing`, `wrong` or `unlabelled` for each field, with the value found."""
    reading = read_pdf(shared("corpus", "papers", label["file"]).read_bytes(), (), lambda step: None)
    page, author = reading.metadata[0], next((one.authors[0] for one in reading.metadata if one.authors), None)
    compared = {
        "title": (reading.title, squash),
        "first_author": (author, lambda name: squash(name.split()[-1])),
        "doi": (page.doi, canonical),
        "arxiv_id": (page.arxiv_id, canonical),
    }
    for name, (found, form) in compared.items():
        if found and label[name]:
            yield name, "right" if form(found) == form(label[name]) else "wrong", found
        elif found or label[name]:
            yield name, "unlabelled" if found else "missing", found


def measure():
    labels = rows(shared("corpus", "papers.jsonl"))
    counts = Counter((name, verdict) for label in labels for name, verdict, _ in verdicts(label))
    names = {"title": "Title", "first_author": "First author's family name", "doi": "DOI", "arxiv_id": "arXiv id"}
    kinds = ("right", "missing", "wrong", "unlabelled")
    lines = [[label, *(counts[name, kind] for kind in kinds)] for name, label in names.items()]
    return Table([["Field", *map(str.capitalize, kinds)], *lines])
