"""How well captions and the cells of tables are read and chunked, against the publishers' own markup."""

import re
import time
import unicodedata
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

import pymupdf

from benchmarks.common import Table
from benchmarks.structured import PARTS, LabelledPaper, labelled_papers
from jarvis_core.model.documents import Chunk
from jarvis_core.model.figures import Figure
from jarvis_core.settings.model import Rag
from jarvis_core.text.strings import coverage, squash
from jarvis_pipeline.chunk.splitting import Chunker
from jarvis_pipeline.convert.formats import pdf
from jarvis_pipeline.convert.page_text.conversion import page_markdown
from jarvis_pipeline.convert.printed.page import printed_page
from jarvis_pipeline.figures.extraction import read_figures

CLOSE_MATCH = 0.9
CAPTION_OPENING = 80
_TABLE_LABEL = re.compile(r"(?im)^(?:#+ )?t ?a ?b ?l ?e\b")
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
_NUMERIC_CELL = re.compile(r"[<>≤≥~(]?[-+]?\.?\d[^a-z]*[a-z,]{0,3}\W*")


@dataclass(frozen=True)
class Score:
    """Sums over papers."""

    captions_labelled: int
    captions_found: int
    captions_right: int
    rows_labelled: int
    rows_right: int
    milliseconds_a_page: float

    @property
    def caption_f1(self) -> float:
        return 2 * self.captions_right / (self.captions_labelled + self.captions_found)

    @property
    def row_share(self) -> float:
        return self.rows_right / self.rows_labelled


@dataclass(frozen=True)
class ChunkScore:
    """The share of the numeric rows that stand whole in a chunk with their caption."""

    without_figures: float
    with_figures: float


def label_key(label: str | None) -> str:
    """The same text for `Fig. 2` and `FIGURE 2`, and for `Supplemental Table-1` and `Table S1`."""
    key = re.sub(r"fig(?:ure)?", "figure", squash(label or ""))
    return re.sub(r"^supp[a-z]*?(figure|table)s?", r"\1s", key)


def is_same_caption(figure: Figure, labelled: dict[str, Any]) -> bool:
    if label_key(figure.label) != label_key(labelled["label"]):
        return False
    found, expected = squash(figure.caption), squash(labelled["caption"] or "")
    return found == expected or SequenceMatcher(None, found, expected, autojunk=False).ratio() >= CLOSE_MATCH


def plain_cells(row: list[str]) -> tuple[str, ...]:
    """The cells that are not empty, without spaces. The markup keeps no spans, and writes 10⁶ as `106`."""
    cells = (re.sub(r"[\s^\u200b\u00ad]", "", unicodedata.normalize("NFKC", cell)) for cell in row)
    return tuple(cell.translate(_DASHES).casefold() for cell in cells if cell)


def numeric_rows(table: dict[str, Any]) -> list[tuple[str, ...]]:
    """The rows in which at least two cells, and at least half of them, are numbers."""
    rows = map(plain_cells, table["rows"])
    return [row for row in rows if sum(bool(_NUMERIC_CELL.fullmatch(cell)) for cell in row) >= max(2, len(row) / 2)]


def comparable(row: tuple[str, ...]) -> tuple[str, ...]:
    """Numbers must agree in every character, and words in their letters and digits."""
    return tuple(cell if _NUMERIC_CELL.fullmatch(cell) else squash(cell) for cell in row)


def missed_rows(table: dict[str, Any], figures: list[Figure]) -> list[tuple[str, ...]]:
    """The table's numeric rows that the table found under its label lacks."""
    same = [figure for figure in figures if label_key(figure.label) == label_key(table["label"])]
    found = Counter(comparable(plain_cells(row)) for figure in same for row in figure.rows)
    return list((Counter(map(comparable, numeric_rows(table))) - found).elements())


def score(papers: list[LabelledPaper]) -> Score:
    labelled = found = right = rows = rows_missed = page_count = 0
    seconds = 0.0
    for paper in papers:
        with pymupdf.open(paper.path) as document:
            pages = [printed_page(page) for page in document]
            start = time.process_time()
            figures = read_figures(document, pages)
            seconds += time.process_time() - start
        page_count += len(pages)
        captions = paper.labels["figures"] + paper.labels["tables"]
        labelled += len(captions)
        found += len(figures)
        right += sum(any(is_same_caption(figure, caption) for figure in figures) for caption in captions)
        rows += sum(len(numeric_rows(table)) for table in paper.labels["tables"])
        rows_missed += sum(len(missed_rows(table, figures)) for table in paper.labels["tables"])
    return Score(labelled, found, right, rows, rows - rows_missed, 1000 * seconds / page_count)


def page_texts(paper: LabelledPaper, document: pymupdf.Document, figures: list[Figure]) -> list[str]:
    """The paper's pages. Only those that a table may be on are converted, which is the slow step."""
    reading = pdf.read(paper.path.read_bytes(), (), lambda step: None)
    texts = list(reading.texts)
    for number, plain in enumerate(reading.texts, 1):
        is_reached = any(0 <= number - table.page <= len(table.rows) // 20 for table in figures if table.rows)
        if is_reached or _TABLE_LABEL.search(plain):
            texts[number - 1] = page_markdown(document[number - 1], plain, reading.margins[number - 1]) or plain
    return texts


def rows_with_caption(table: dict[str, Any], chunks: list[Chunk]) -> int:
    """How many of the table's numeric rows are a pipe row, cell for cell, in a chunk that has the caption's opening."""
    opening = squash(table["caption"] or "")[:CAPTION_OPENING]
    captioned = [chunk.text for chunk in chunks if coverage(opening, squash(chunk.text), width=6) >= 0.7]
    lines = [line for text in captioned for line in text.split("\n") if line.startswith("|")]
    found = {comparable(plain_cells(line.split("|"))) for line in lines}
    return sum(comparable(row) in found for row in numeric_rows(table))


def score_chunks(papers: list[LabelledPaper]) -> ChunkScore:
    chunker = Chunker(Rag().chunk_size, Rag().chunk_overlap)
    rows = without_figures = with_figures = 0
    for paper in papers:
        tables = [table for table in paper.labels["tables"] if numeric_rows(table)]
        if not tables:
            continue
        with pymupdf.open(paper.path) as document:
            figures = read_figures(document, [printed_page(page) for page in document])
            texts = page_texts(paper, document, figures)
        before = chunker.split(texts, paged=True, title="")
        after = chunker.split(texts, paged=True, title="", figures=figures)
        rows += sum(len(numeric_rows(table)) for table in tables)
        without_figures += sum(rows_with_caption(table, before) for table in tables)
        with_figures += sum(rows_with_caption(table, after) for table in tables)
    return ChunkScore(without_figures / rows, with_figures / rows)


def measure() -> Table:
    scores = [score(labelled_papers(part)) for part in PARTS]
    chunked = [score_chunks(labelled_papers(part)) for part in PARTS]
    return Table(
        [
            ["Measure", *PARTS],
            ["Captions, F1", *(f"{part.caption_f1:.2f} (of {part.captions_labelled})" for part in scores)],
            [
                "Numeric table rows with every cell right",
                *(f"{part.row_share:.2f} (of {part.rows_labelled})" for part in scores),
            ],
            ["Those rows, whole in a chunk with their caption", *(f"{part.with_figures:.2f}" for part in chunked)],
            ["The same, from the converter's text alone", *(f"{part.without_figures:.2f}" for part in chunked)],
            ["Milliseconds a page, beyond reading its text", *(f"{part.milliseconds_a_page:.1f}" for part in scores)],
        ]
    )
