"""Finding a PDF's headings by their type: short lines that differ from the body text and lead into it."""

import html
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby

import pymupdf

from jarvis_core.model.documents import Heading
from jarvis_core.text.strings import one_line, squash
from jarvis_pipeline.convert import headings

CAPTION = re.compile(r"(?:fig(?:ure)?|table|scheme|algorithm|box|abb(?:ildung)?|tabelle)\.? ?[A-Z]?[\dIVX]+\b", re.I)
_LINE = re.compile(r'<p style="[^"]*">((?:<\w+>)*)<span style="font-family:([^;]*);font-size:([\d.]+)pt[^>]*>(.*)')
_TAG = re.compile(r"<[^>]*>")
_SPAN_STYLE = re.compile(r"((?:<\w+>)*)<span style=\"font-family:([^;]*);[^>]*>[^<]*?[A-Za-z]{2}")
_SECTION_NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*|[A-H](?:\.\d{1,2})+)\.?(?:[\s|]|$)|(?:[IVX]{1,4}|[A-H])\.\s")
_NO_HEADING = re.compile(r"[=@©]|https?:|www\.|[,;]$|\bet al\b|^open access$|\barticle$|^key ?words", re.I)
_MAX_LINES = 4
_MAX_LENGTH = 160


@dataclass(frozen=True)
class Style:
    font: str
    size: float
    is_bold: bool
    is_italic: bool


@dataclass(frozen=True)
class ShortRun:
    """A few consecutive lines in one style."""

    lines: list[str]
    style: Style
    next_style: Style | None
    """The style of the text that follows on the same page."""


@dataclass(frozen=True)
class PageStyles:
    runs: list[ShortRun] = field(default_factory=list)
    lengths: Counter[Style] = field(default_factory=Counter)
    """How much of the page's text is in each style."""


@dataclass(frozen=True)
class _Candidate:
    text: str
    page: int
    run: ShortRun

    @property
    def look(self) -> tuple[Style, bool]:
        """What the headings of one level share: their style, and whether they are in capitals."""
        return self.run.style, self.text.isupper()


def page_styles(text_page: pymupdf.TextPage) -> PageStyles:
    """Note the styles on a page. They are read from MuPDF's HTML, which is made six times as fast as its dictionary."""
    lines = _LINE.findall(text_page.extractHTML())
    groups = [(_style(*key), [line[3] for line in group]) for key, group in groupby(lines, key=lambda line: line[:3])]
    styles = PageStyles()
    for index, (style, contents) in enumerate(groups):
        styles.lengths[style] += sum(content.find("<") for content in contents)
        if len(contents) > _MAX_LINES:
            continue
        # A heading that runs into its paragraph is left out, and the paragraph counts as what follows.
        texts = [_text(content) for content in contents if _keeps_style(content, style)]
        if texts and sum(map(len, texts)) <= _MAX_LENGTH:
            next_style = groups[index + 1][0] if index + 1 < len(groups) else None
            styles.runs.append(ShortRun(texts, style, next_style))
    return styles


def styled_headings(pages: list[PageStyles], margins: list[str], plain_title: str) -> list[Heading]:
    """The headings, with levels that only say which is deeper. `margins` has each page's running text."""
    lengths: Counter[Style] = Counter()
    for page in pages:
        lengths.update(page.lengths)
    if not lengths:
        return []
    body = lengths.most_common(1)[0][0]
    candidates = [
        _Candidate(text, number, run)
        for number, (page, margin) in enumerate(zip(pages, margins, strict=True), 1)
        for run in page.runs
        if run.style != body and run.style.size > 0.75 * body.size
        for text in _split_headings(run.lines)
        if _reads_as_heading(text) and not _is_repeated(text, margin, plain_title if number <= 2 else "")
    ]
    looks = _heading_looks(candidates, body)
    styles = {style for style, _ in looks}
    chosen = [found for found in candidates if found.look in looks and _leads_into_text(found, body, styles)]
    opening = next((index for index, found in enumerate(chosen) if _is_named(found.text) or found.page > 1), 0)
    return [Heading(_level(found, looks), found.text, found.page) for found in chosen[opening:]]


def _style(tags: str, font: str, size: str) -> Style:
    return Style(font, round(2 * float(size)) / 2, "<b>" in tags, "<i>" in tags)


def _text(content: str) -> str:
    return one_line(html.unescape(_TAG.sub("", content)))


def _keeps_style(content: str, style: Style) -> bool:
    """Whether the line's last words are set like its first, apart from italics in a bold line."""
    spans = _SPAN_STYLE.findall(content)
    if not spans:
        return True
    tags, font = spans[-1]
    if style.is_bold:
        return "<b>" in tags
    return font == style.font and ("<i>" in tags) == style.is_italic


def _split_headings(lines: list[str]) -> list[str]:
    """Join the lines of each heading. A section's heading and its first subsection's may follow in one style."""
    joined: list[str] = []
    for line in lines:
        is_new = not joined or _SECTION_NUMBER.match(line) or (headings.is_known(joined[-1]) and line[:1].isupper())
        if is_new:
            joined.append(line)
        else:
            joined[-1] = f"{joined[-1]} {line}".strip()
    return joined


def _reads_as_heading(text: str) -> bool:
    number = _SECTION_NUMBER.match(text)
    name = text[number.end() :].lstrip("| ") if number else text
    is_sentence = name.endswith(".") and not number
    is_wordy = sum(map(str.isalpha, name)) >= max(4, 0.6 * len(name))
    return is_wordy and name[0].isupper() and not (is_sentence or CAPTION.match(text) or _NO_HEADING.search(text))


def _is_repeated(text: str, margin: str, plain_title: str) -> bool:
    """Whether the text is a running head, or a part of the paper's title."""
    return text in margin or (not _is_named(text) and squash(text) in plain_title)


def _is_named(text: str) -> bool:
    """Whether the words alone suggest a heading: it has a section's number, or one of the usual names."""
    return headings.is_known(text) or _SECTION_NUMBER.match(text) is not None


def _heading_looks(candidates: list[_Candidate], body: Style) -> list[tuple[Style, bool]]:
    """The looks in which at least two headings are set, the most prominent first."""
    votes: Counter[tuple[Style, bool]] = Counter()
    for found in candidates:
        style = found.run.style
        stands_out = style.size >= body.size + 1 or (style.size >= body.size - 1 and style.is_bold)
        differs = style.size >= body.size - 0.5 and (style.font != body.font or style.is_italic)
        leads_into_body = found.run.next_style == body
        if headings.is_known(found.text) or (leads_into_body and (stands_out or (differs and _is_named(found.text)))):
            votes[found.look] += 1
    looks = [look for look, count in votes.items() if count >= 2]
    return sorted(looks, key=lambda look: (not look[1], -look[0].size, not look[0].is_bold, look[0].is_italic))


def _leads_into_text(found: _Candidate, body: Style, heading_styles: set[Style]) -> bool:
    following = found.run.next_style
    if headings.is_known(found.text) or following == body or following in heading_styles:
        return True
    return _is_named(found.text) and found.run.style.size >= body.size


def _level(found: _Candidate, looks: list[tuple[Style, bool]]) -> int:
    if re.match(r"\d", found.text) and _SECTION_NUMBER.match(found.text):
        return headings.level(found.text)
    return 1 if headings.is_references(found.text) else looks.index(found.look) + 1
