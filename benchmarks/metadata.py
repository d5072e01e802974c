"""How much of the corpus's metadata is read correctly from the page, with no model and no network."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from benchmarks.common import Table, read_jsonl, shared
from jarvis_core.model.identifiers import canonical
from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.formats import pdf

FIELDS = {"title": "Title", "first_author": "First author's family name", "doi": "DOI", "arxiv_id": "arXiv id"}
VERDICTS = ("right", "missing", "wrong", "unlabelled")


def verdict(found: str | None, labelled: str | None, normalise: Callable[[str], str | None]) -> str | None:
    """One of `VERDICTS`, or None for a field that is neither found nor labelled."""
    if found and labelled:
        return "right" if normalise(found) == normalise(labelled) else "wrong"
    if found:
        return "unlabelled"
    return "missing" if labelled else None


def family_name(name: str) -> str:
    return squash(name.split()[-1])


def verdicts_on(label: dict[str, Any]) -> dict[str, str | None]:
    """Read the labelled paper, and return the verdict on each of `FIELDS`."""
    reading = pdf.read(shared("corpus", "papers", label["file"]).read_bytes(), (), lambda step: None)
    printed = reading.metadata[0]
    author = next((metadata.authors[0] for metadata in reading.metadata if metadata.authors), None)
    return {
        "title": verdict(reading.title, label["title"], squash),
        "first_author": verdict(author, label["first_author"], family_name),
        "doi": verdict(printed.doi, label["doi"], canonical),
        "arxiv_id": verdict(printed.arxiv_id, label["arxiv_id"], canonical),
    }


def measure() -> Table:
    papers = [verdicts_on(label) for label in read_jsonl(shared("corpus", "papers.jsonl"))]
    rows: list[list[Any]] = [["Field", *map(str.capitalize, VERDICTS)]]
    for field, heading in FIELDS.items():
        counts = Counter(paper[field] for paper in papers)
        rows.append([heading, *(counts[kind] for kind in VERDICTS)])
    return Table(rows)
