"""Text for a terminal or a pipe. Everything from a document passes through `printable`."""

import os
import shutil
import sys
import textwrap

import typer

from jarvis_core.model.documents import Document
from jarvis_core.model.pages import page_name
from jarvis_core.text.strings import one_line
from jarvis_query.search.extracts import readable_lines
from jarvis_query.search.hits import Hit
from jarvis_query.search.snippets import marked, snippet


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def bold(text: str) -> str:
    return typer.style(one_line(text), bold=True) if in_colour() else one_line(text)


def dim(text: str) -> str:
    return typer.style(one_line(text), dim=True) if in_colour() else one_line(text)


def byline(item: Document | Hit) -> str:
    names = item.authors[0] + " et al." if len(item.authors) > 2 else " and ".join(item.authors)
    return ", ".join(filter(None, (names, str(item.year or ""))))


def flags(item: Document | Hit) -> list[str]:
    marks = []
    if item.retracted:
        marks.append("RETRACTED")
    if item.visibility == "private":
        marks.append("private")
    if item.holds != "full text":
        marks.append(item.holds)
    return marks


def print_hit(number: int, hit: Hit, keywords: list[str]) -> None:
    weak = "weak match" if hit.weak else None
    place = (page_name(hit.page, hit.page_label), hit.section, byline(hit), hit.kind, *flags(hit), weak)
    print(f"{number:>2}. {bold(hit.title)}\n    {dim(' · '.join(filter(None, place)))}")
    for line in readable_lines(hit.snippet) or [snippet(one_line(hit.text), keywords, str)]:
        _print_marked(line, keywords)
    print(f"    {dim(hit.link)}\n")


def _print_marked(line: str, keywords: list[str]) -> None:
    if not in_colour():
        print(f"    {marked(line, keywords)}")
        return
    # Wrapped with one-character marks, since escape codes would count as width.
    with_marks = marked(line, keywords, "\x01{}\x02".format)
    width = min(shutil.get_terminal_size().columns, 110)
    wrapped = textwrap.fill(with_marks, width, initial_indent="    ", subsequent_indent="    ")
    print(wrapped.replace("\x01", "\x1b[1;33m").replace("\x02", "\x1b[0m"))
