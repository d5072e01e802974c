"""Finding a paper's abstract: after its label, or else as the paragraph that is set apart below the byline."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from jarvis_core.text.hyphens import unwrap
from jarvis_pipeline.convert import headings
from jarvis_pipeline.convert.metadata.abstract_labels import (
    ABSTRACT_LABEL,
    AFTER_ABSTRACT,
    LAST_PART,
    is_part_heading,
    part_name,
)
from jarvis_pipeline.convert.metadata.lines import Line, body_size
from jarvis_pipeline.convert.metadata.paper_text import PaperText
from jarvis_pipeline.convert.metadata.titles import Title

_PAGE_TURN = re.compile(r"\(?continued (?:on next|from previous) page\)?", re.I)
_BOILERPLATE = re.compile(
    r"©|\bcopyright\b|creative ?commons|open.access article|all rights reserved|\S@\S|^citation|cite this|"
    r"correspond\w+ (?:author|should|to)|contributed equally|"
    r"permission to make|terms (?:and|&) conditions|in partial fulfil",
    re.I,
)
_SENTENCE_END = re.compile(r"[.!?。][)\]”’\"]?[\d,–\s]*$")
_MIN_LENGTH = 100
_MIN_UNLABELLED_LENGTH = 250
_MAX_LENGTH = 5000


@dataclass
class _Abstract:
    """An abstract as far as it has been read."""

    texts: list[str] = field(default_factory=list)
    prose: list[Line] = field(default_factory=list)
    """Its lines, apart from the headings of its parts."""
    parts: list[str] = field(default_factory=list)
    """The names of its parts, in lower case, if it is structured."""
    awaits_text: bool = True
    """Whether the last line was a label or a heading."""

    @property
    def text(self) -> str:
        return "\n".join(self.texts)

    @property
    def is_mid_sentence(self) -> bool:
        return self.awaits_text or not _SENTENCE_END.search(self.texts[-1])

    @property
    def lacks_conclusion(self) -> bool:
        return len(self.parts) > 1 and not LAST_PART.search(self.text)

    def add(self, line: Line, text: str) -> None:
        part = part_name(text)
        if part and (self.parts or not self.texts):
            self.parts.append(part)
        self.awaits_text = is_part_heading(text)
        self.texts.append(f"{text.rstrip(':')}:" if self.awaits_text else text)
        if not self.awaits_text:
            self.prose.append(line)

    def has_type_of(self, line: Line) -> bool:
        return abs(line.size - self.prose[-1].size) <= 1.1

    def takes_part(self, line: Line) -> bool:
        """Whether the line begins a further part. A name that comes again begins the paper's own first section."""
        part = part_name(line.text)
        is_opening = part in ("background", "introduction") and len(self.parts) > 1
        return bool(self.parts) and part is not None and part not in self.parts and not is_opening


def find_abstract(
    lines_of: Callable[[int], list[Line]], paper: PaperText, title_index: int, title: Title | None
) -> str | None:
    """The abstract on the first three pages. `lines_of` gives the lines of the page with an index."""

    def body_lines(index: int) -> list[Line]:
        margin = paper.margins[index].split("\n") if index < len(paper.margins) else []
        running = {"".join(text.split()) for text in margin if not ABSTRACT_LABEL.match(text)}
        lines = [line for line in lines_of(index) if "".join(line.text.split()) not in running]
        return [line for line in lines if not _PAGE_TURN.fullmatch(line.text)]

    for index, page_text in enumerate(paper.texts[:3]):
        found = _labelled(body_lines, index) if ABSTRACT_LABEL.search(page_text) else None
        if text := _finished(found, paper):
            return text
    return _finished(_unlabelled(body_lines, title_index, title), paper) if title else None


def _finished(abstract: _Abstract | None, paper: PaperText) -> str | None:
    text = unwrap(abstract.text, paper.known_words) if abstract else ""
    return text if _MIN_LENGTH < len(text) < _MAX_LENGTH else None


def _labelled(lines_of: Callable[[int], list[Line]], index: int) -> _Abstract | None:
    lines = lines_of(index)
    for position, line in enumerate(lines):
        label = ABSTRACT_LABEL.match(line.text)
        opening = line.text[label.end() :] if label else ""
        if not label or not line.text[0].isupper() or opening[:1].islower():
            continue
        abstract = _Abstract()
        following = lines[position + 1 :]
        if opening:
            abstract.add(line, opening)
        else:
            following = _from_line_below(line, following, lines)
        _read_on(abstract, following, lambda: lines_of(index + 1))
        return abstract
    return None


def _from_line_below(label: Line, following: list[Line], page: list[Line]) -> list[Line]:
    """The lines from the one below the label on. A box of dates or keywords may be drawn between the two."""
    if following and -3 < following[0].y - label.y < 5 * label.size and following[0].right > label.left:
        return following
    below = [line for line in page if 3 < line.y - label.y < 5 * label.size and line.overlaps(label.left, label.right)]
    return page[page.index(min(below, key=lambda line: line.y)) :] if below else following


def _read_on(abstract: _Abstract, lines: list[Line], next_page: Callable[[], list[Line]]) -> None:
    """Add the rest of the abstract, which may go on in another column and on the next page."""
    rest = _read_column(abstract, lines)
    for _ in range(2):
        if not rest or not abstract.prose:
            break
        start = next((index for index, line in enumerate(rest) if _opens_next_column(abstract, line)), None)
        if start is None:
            break
        abstract.add(rest[start], rest[start].text)
        rest = _read_column(abstract, rest[start + 1 :])
    if rest is None or not (abstract.is_mid_sentence or abstract.lacks_conclusion):
        return
    if abstract.prose and any(_goes_on_below(abstract, line) for line in rest):
        return
    page = next_page()
    start = next((index for index, line in enumerate(page) if _opens_next_page(abstract, line)), None)
    if start is not None and not AFTER_ABSTRACT.match(page[start].text):
        abstract.add(page[start], page[start].text)
        _read_column(abstract, page[start + 1 :])


def _read_column(abstract: _Abstract, lines: list[Line]) -> list[Line] | None:
    """Add the lines that follow on directly. Returns those that are left, or None if the abstract is seen to end."""
    for index, line in enumerate(lines):
        if abstract.texts and AFTER_ABSTRACT.match(line.text) and not line.text[0].islower():
            return None
        if len(abstract.text) > _MAX_LENGTH:
            return None
        if abstract.prose:
            last = abstract.prose[-1]
            is_below = (
                -3 < line.y - last.y < (8 if abstract.awaits_text or abstract.takes_part(line) else 3.2) * last.size
            )
            if (
                len(abstract.text) > _MIN_LENGTH
                and not abstract.is_mid_sentence
                and _is_section_heading(abstract, line)
            ):
                return None
            fits = is_below and (abstract.has_type_of(line) or abstract.takes_part(line))
            if not fits and len(abstract.text) > _MIN_LENGTH:
                return lines[index:]
        abstract.add(line, line.text)
    return []


def _is_section_heading(abstract: _Abstract, line: Line) -> bool:
    if abstract.takes_part(line):
        return False
    last = abstract.prose[-1]
    is_short = line.right - line.left < 0.6 * max(prose.right - prose.left for prose in abstract.prose)
    turns_bold = all(span.bold for span in line.spans) and not last.main.bold and not _SENTENCE_END.search(line.text)
    return (is_short and turns_bold and line.y > last.y) or headings.looks_like_heading(line.text, alone=True)


def _opens_next_column(abstract: _Abstract, line: Line) -> bool:
    last = abstract.prose[-1]
    if line.left < last.right or line.y > last.y or not _is_set_alike(abstract, line):
        return False
    is_level_with_top = abs(line.y - abstract.prose[0].y) < 2.5 * line.size
    last_is_full = last.right > max(prose.right for prose in abstract.prose) - last.size
    return abstract.is_mid_sentence or (is_level_with_top and (last_is_full or abstract.lacks_conclusion))


def _goes_on_below(abstract: _Abstract, line: Line) -> bool:
    """Whether the line is the paper's own text below the abstract, which then does not reach the page's foot."""
    return line.y > abstract.prose[-1].y and (headings.is_known(line.text) or _is_set_alike(abstract, line))


def _opens_next_page(abstract: _Abstract, line: Line) -> bool:
    if not abstract.prose:
        return len(line.text) > 40
    return bool(AFTER_ABSTRACT.match(line.text)) or abstract.takes_part(line) or _is_set_alike(abstract, line)


def _is_set_alike(abstract: _Abstract, line: Line) -> bool:
    """Whether the line is text in the size of the abstract's last line, and in one of its fonts."""
    has_font = any(line.main.font == prose.main.font for prose in abstract.prose)
    is_text = len(line.text) > 25 or line.text.endswith(".")
    return has_font and is_text and abs(line.size - abstract.prose[-1].size) < 0.3


def _unlabelled(lines_of: Callable[[int], list[Line]], index: int, title: Title) -> _Abstract | None:
    """The first paragraph of prose below the title, if it is set apart from the body or is structured."""
    lines = lines_of(index)
    below = [line for line in lines if line.y > title.lines[-1].y]
    prose = sorted(filter(_is_prose, _paragraphs(below)), key=lambda paragraph: round(paragraph[0].y / 20))
    if not prose:
        return None
    first = prose[0]
    column = [line for line in below if line.overlaps(first[0].left, first[0].right)]
    abstract = _Abstract()
    if part_name(first[0].text) and not is_part_heading(first[0].text):
        _read_on(abstract, lines[lines.index(first[0]) :], lambda: lines_of(index + 1))
        if len(abstract.parts) > 2:
            return abstract
    if any(line.y <= first[0].y and headings.looks_like_heading(line.text, alone=True) for line in column):
        return None
    after = min((line for line in column if line.y > first[-1].y + 3), key=lambda line: line.y, default=None)
    after = after or next(iter(lines_of(index + 1)), None)
    if not (after and _closes_abstract(after)) and not _is_set_apart(first, prose[1:], lines_of(index + 1)):
        return None
    abstract = _Abstract()
    for line in first:
        abstract.add(line, line.text)
    if abstract.is_mid_sentence:
        _read_on(abstract, lines[lines.index(first[-1]) + 1 :], lambda: lines_of(index + 1))
    return None if abstract.is_mid_sentence else abstract


def _closes_abstract(line: Line) -> bool:
    return (
        re.match(r"key ?words|index terms|pacs\b|(?:[1I]\W*)?(?:introduction|background)$", line.text, re.I) is not None
    )


def _is_set_apart(paragraph: list[Line], others: list[list[Line]], next_page: list[Line]) -> bool:
    """Whether the paragraph differs in type or width from the prose after it, on its own page or else the next."""
    body = others or list(filter(_is_prose, _paragraphs(next_page)))
    if not body:
        return False

    def is_alike(other: list[Line]) -> bool:
        same_type = abs(body_size(other) - body_size(paragraph)) < 0.3 and _is_bold(other) == _is_bold(paragraph)
        return same_type and abs(_width(other) - _width(paragraph)) < 0.08 * _width(paragraph)

    return not any(map(is_alike, body[:2]))


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    """Group the lines, in the order drawn, into runs of one size with even spacing."""
    paragraphs: list[list[Line]] = []
    for line in lines:
        run = paragraphs[-1] if paragraphs else []
        if run and _continues(run, line):
            run.append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _continues(run: list[Line], line: Line) -> bool:
    last = run[-1]
    spacing = max(run[1].y - run[0].y, last.size) if len(run) > 1 else 1.9 * last.size
    follows_short_line = len(run) == 1 and last.right - last.left < 0.7 * (line.right - line.left)
    is_next = -3 < line.y - last.y < 1.3 * spacing and line.right > last.left and abs(line.size - last.size) < 0.4
    return is_next and not follows_short_line and not (AFTER_ABSTRACT.match(line.text) and not line.text[0].islower())


def _is_prose(paragraph: list[Line]) -> bool:
    text = " ".join(line.text for line in paragraph)
    if len(text) < _MIN_UNLABELLED_LENGTH or _BOILERPLATE.search(text) or _width(paragraph) < 170:
        return False
    words = text.split()
    return sum(word[0].islower() for word in words) > 0.55 * len(words)


def _width(paragraph: list[Line]) -> float:
    return max(line.right - line.left for line in paragraph)


def _is_bold(paragraph: list[Line]) -> bool:
    return 2 * sum(line.main.bold for line in paragraph) > len(paragraph)
