"""The labelled sets of citing sentences. Their papers come as plain text, and are added as web pages to get keys."""

from html import escape
from pathlib import Path

from benchmarks.common import WORK, command, read_jsonl, shared, sync, timed
from jarvis_core.model.documents import Document
from jarvis_core.snapshot.filters import Filters
from jarvis_query import Library

_LONGEST_HEADING = 12


def library_of(name: str) -> Library:
    """A synced library of the set's papers. It is built once."""
    home = WORK / name / "home"
    added = WORK / name / "added"
    if not added.exists():
        pages = [write_page(name, row["id"], row["text"]) for row in read_jsonl(shared("bench", name, "papers.jsonl"))]
        timed(command("jarvis-pipeline", "add", *pages), home)
        added.touch()
    sync(home)
    return Library.open(home)


def papers_by_name(library: Library) -> dict[str, Document]:
    """Each paper by its file's name, without the extension."""
    return {Path(document.source).stem: document for document in library.documents(Filters())}


def is_kept_aside(name: str, names: list[str]) -> bool:
    """Every third paper, in the order of the names, is kept aside."""
    return sorted(set(names)).index(name) % 3 == 2


def write_page(name: str, paper: str, text: str) -> Path:
    title, *paragraphs = [escape(paragraph) for paragraph in text.split("\n\n") if paragraph.strip()]
    blocks = []
    for paragraph in paragraphs:
        is_heading = len(paragraph.split()) <= _LONGEST_HEADING and not paragraph.endswith(".")
        blocks.append(f"<h2>{paragraph}</h2>" if is_heading else f"<p>{paragraph}</p>")
    path = WORK / name / "papers" / f"{paper}.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    head = f'<head><meta charset="utf-8"><title>{title}</title></head>'
    path.write_text(f"<html>{head}<body><article><h1>{title}</h1>{''.join(blocks)}</article></body></html>")
    return path
