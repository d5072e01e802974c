"""The whole `check` command, from its start to its exit, on long drafts."""

import json
from itertools import cycle, islice
from statistics import median

import pymupdf

from benchmarks.cited_papers import library_of, papers_by_name
from benchmarks.common import WORK, Table, command, read_jsonl, shared, sync, timed
from benchmarks.questions import library_of_papers
from jarvis_core.snapshot.filters import Filters
from jarvis_query import Library
from tests.support.miscitations import miscited_draft

RUNS = 3
CITATIONS = 1000
BOOK_PAGES = 1000
_SENTENCES_PER_SEED = 100


def library_of_book() -> Library:
    """A library with one PDF, joined from the corpus's papers. It has had only a quick sync, and so has no vectors."""
    path = WORK / "book" / "shelf" / "book.pdf"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        book = pymupdf.open()
        folders = [shared("corpus", "papers"), shared("corpus", "structured")]
        papers = cycle(paper for folder in folders for paper in sorted(folder.glob("*.pdf")))
        while len(book) < BOOK_PAGES:
            book.insert_pdf(pymupdf.open(next(papers)), links=False)
        book.select(range(BOOK_PAGES))
        book.save(path)
    home = WORK / "book" / "home"
    sync(home, "--quick", path.parent)
    return Library.open(home)


def copied_draft(library: Library, citations: int) -> str:
    """Sentences of the papers, half with a number and half as quotations. In every second one, that is changed."""
    documents = library.documents(Filters())
    seeds = range(citations // _SENTENCES_PER_SEED)
    return "\n\n".join(miscited_draft(documents, seed, _SENTENCES_PER_SEED // 2)[0] for seed in seeds)


def citing_draft(library: Library) -> str:
    """Real citing sentences. Each cites its own paper, and when it comes again, one far from that in the list."""
    papers = papers_by_name(library)
    names = sorted(papers)
    rows = read_jsonl(shared("bench", "citing-sentences", "sentences.jsonl"))
    lines = []
    for index, row in enumerate(islice(cycle(rows), CITATIONS)):
        shift = index // len(rows) * len(names) // 3
        paper = papers[names[(names.index(row["cites"]) + shift) % len(names)]]
        lines.append(f"{' '.join(row['sentence'].split()).rstrip('. ')} [@{paper.citation_key}].")
    return "\n\n".join(lines)


def timing_row(label: str, library: Library, text: str) -> list[object]:
    draft = WORK / "draft.md"
    draft.write_text(text)
    runs = [timed(command("jarvis-query", "check", draft, "--json"), library.home.root) for _ in range(RUNS)]
    checked = json.loads(runs[0].output)
    cited = {evidence["doc_id"] for sentence in checked for evidence in sentence["evidence"]}
    seconds = median(run.seconds for run in runs)
    megabytes = max(run.megabytes for run in runs)
    return [label, f"{len(checked):,}", len(cited), f"{seconds:.1f} s", f"{megabytes:,.0f} MB"]


def measure() -> Table:
    papers = Library.open(library_of_papers("papers"))
    cited = library_of("citing-sentences")
    book = library_of_book()
    pages = book.documents(Filters())[0].page_count
    return Table(
        [
            ["", "Citations", "Documents cited", f"Time, median of {RUNS}", "Peak memory"],
            timing_row("Numbers and quotations from the PDFs", papers, copied_draft(papers, CITATIONS)),
            timing_row("Real citing sentences", cited, citing_draft(cited)),
            timing_row(f"A book of {pages:,} pages", book, copied_draft(book, 200)),
        ]
    )
