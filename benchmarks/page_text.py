"""How faithful the converted text of pages is to publishers' markup, and what it costs."""

import hashlib
import re
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pymupdf

from benchmarks.common import Table
from benchmarks.structured import PARTS, LabelledPaper, labelled_papers
from jarvis_core.settings.model import Rag
from jarvis_core.text.strings import squash, words
from jarvis_pipeline.chunk.splitting import Chunker
from jarvis_pipeline.convert.formats import pdf
from jarvis_pipeline.convert.tasks import PageJob, convert_page

Labels = dict[str, Any]
DECIMAL = re.compile(r"\d+\.\d+")
SPLIT_DECIMAL = re.compile(r"\d \. ?\d|(?<![\w.,:/–-])0\. \d")


@dataclass(frozen=True)
class Converted:
    pages: list[str]
    cpu_seconds: float


def converted(path: Path) -> Converted:
    """The text of each page as the chunker gets it. Scanned pages keep their plain text."""
    data = path.read_bytes()
    reading = pdf.read(data, (), lambda _: None)
    key = hashlib.sha256(data).hexdigest()
    pages = []
    start = time.process_time()
    for number, (plain, margins) in enumerate(zip(reading.texts, reading.margins, strict=True), 1):
        job = PageJob(str(path), key, number, 0, plain, margins, scanned=False)
        text = None if number in reading.scanned else convert_page(job)
        pages.append(text if isinstance(text, str) else plain)
    return Converted(pages, time.process_time() - start)


def as_phrase(text: str) -> str:
    """The words that a search for a phrase compares, between spaces."""
    return f" {' '.join(words(text))} "


def sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[a-z)]\.) (?=[A-Z])", text) if len(sentence.split()) >= 5]


def words_before(context: str) -> str:
    """The markup joins a raised citation to its word, and may cut the first word short."""
    return re.sub(r"(?<=[a-z]{3})(?=\d+\b)", " ", context.partition(" ")[2])


def labelled_phrases(labels: Labels) -> dict[str, list[str]]:
    """The markup has no body text but the words before each citation."""
    captions = [item["caption"] or "" for item in labels["figures"] + labels["tables"]]
    before_citations = [words_before(mention["before"]) for mention in labels["mentions"]]
    return {
        "body": [phrase for phrase in before_citations if len(words(phrase)) >= 5],
        "abstract": sentences(labels["abstract"] or ""),
        "caption": [sentence for caption in captions for sentence in sentences(caption)],
        "title": [reference["title"] for reference in labels["references"] if reference["title"]],
    }


def labelled_decimals(labels: Labels) -> set[str]:
    cells = [cell for table in labels["tables"] for row in table["rows"] for cell in row]
    phrases = [phrase for group in labelled_phrases(labels).values() for phrase in group]
    return set(DECIMAL.findall(" ".join(cells + phrases)))


def is_junk(chunk: str) -> bool:
    """Whether a chunk that is no table has hardly any run of words."""
    prose = re.findall(r"(?:[^\W\d_]{2,}\W{1,3}){4,}", f"{chunk} ")
    return "|" not in chunk and "#" not in chunk and sum(map(len, prose)) < 0.25 * len(chunk)


def count_headings(pages: list[str], path: Path) -> Counter:
    """The markup has no headings, so the PDF's bookmarks stand in, where they name text that is on a page."""
    with pymupdf.open(path) as document:
        bookmarks = {squash(re.sub(r"^[\d. |]+", "", title)) for _, title, _ in document.get_toc()}
    text = "\n".join(pages)
    squashed = squash(text)
    wanted = {title for title in bookmarks if title in squashed and not re.match(r"fig|tab|.{0,3}$", title)}
    found = {squash(name) for name in re.findall(r"^#+ [\d. |]*(.*)", text, re.M)}
    return Counter(headings=len(wanted), headings_found=len(wanted & found))


def count(pages: list[str], paper: LabelledPaper) -> Counter:
    text = "\n".join(pages)
    searchable = as_phrase(text)
    counts = count_headings(pages, paper.path)
    for kind, phrases in labelled_phrases(paper.labels).items():
        counts[kind] = len(phrases)
        counts[f"{kind}_found"] = sum(as_phrase(phrase) in searchable for phrase in phrases)
    decimals = labelled_decimals(paper.labels)
    counts.update(decimals=len(decimals), decimals_found=len(decimals & set(DECIMAL.findall(text))))
    chunks = Chunker(Rag().chunk_size, Rag().chunk_overlap).split(pages, paged=True, title="")
    counts.update(chunks=len(chunks), junk=sum(is_junk(chunk.text) for chunk in chunks))
    counts.update(pages=len(pages), split=len(SPLIT_DECIMAL.findall(text)))
    return counts


def scores(counts: Counter) -> dict[str, str]:
    def share(kind: str) -> str:
        return f"{counts[f'{kind}_found'] / max(counts[kind], 1):.3f}"

    return {
        "Phrases of the body found whole": share("body"),
        "Sentences of abstracts found whole": share("abstract"),
        "Sentences of captions found whole": share("caption"),
        "Titles of references found whole": share("title"),
        "Bookmarked headings found as headings": share("headings"),
        "Decimals found": share("decimals"),
        "Split decimals": str(counts["split"]),
        "Junk chunks": f"{counts['junk']} of {counts['chunks']}",
        "CPU milliseconds a page": f"{counts['milliseconds'] / max(counts['pages'], 1):.0f}",
    }


def count_paper(paper: LabelledPaper) -> Counter:
    result = converted(paper.path)
    return count(result.pages, paper) + Counter(milliseconds=round(1000 * result.cpu_seconds))


def measure() -> Table:
    parts = [scores(sum(map(count_paper, labelled_papers(part)), Counter())) for part in PARTS]
    return Table([["Measure", *PARTS], *([name, *(part[name] for part in parts)] for name in parts[0])])
