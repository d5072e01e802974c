"""Finding a caption among a page's blocks."""

import re
from bisect import bisect_left
from itertools import accumulate

from jarvis_core.model.figures import Figure
from jarvis_core.text.strings import coverage, squash
from jarvis_pipeline.chunk.figures.blocks import Block, Page, Part, without_heading_mark

_WORD = re.compile(r"[^\W_]+")
_LABEL = re.compile(
    r"(?i)(?:(?:supp\w*\.?|extended data|appendix(?: \d)?|online|S\d+)[ —–])?"
    r"\b(?:f ?i ?g(?: ?u ?r ?e)?|t ?a ?b(?: ?l ?e)?|scheme|chart|plate)(?![a-z])"
)
_CONTINUED = re.compile(r"(?i)\bcont(?:inued|inuation|['’]?d)?\b")
_USUAL_LABEL = 7
_LONGEST_LABEL = 45
_ANCHOR = 16
"""How many letters and digits at either end of a caption are looked for."""


def mark_caption(page: Page, figure: Figure) -> bool:
    """Make the figure's caption a block of its own. False if the page does not have it."""
    caption = squash(figure.caption)
    starts = [(index, start) for index in range(len(page)) for start in _starts(page, index, figure)]
    if not starts:
        return False
    # A sentence of the text may quote a caption, so one that begins its block is preferred.
    first, start = min(starts, key=lambda found: found[1] > 0)
    last = first
    text = without_heading_mark(page[first].text)
    while last + 1 < len(page) and _goes_on(text[start:], page[last + 1], figure):
        last += 1
        text += " " + without_heading_mark(page[last].text)
    end = start + _length(text[start:], caption)
    blocks = [Block(text[:start].rstrip()), Block(text[start:end], figure, Part.CAPTION), Block(text[end:].lstrip())]
    page[first : last + 1] = [block for block in blocks if block.text]
    return True


def mark_distant_caption(pages: list[Page], figure: Figure) -> None:
    """Look for a caption on every page. A manuscript prints its captions apart from its figures."""
    opening = squash(figure.caption)[:_ANCHOR]
    for page in pages:
        if opening and any(opening in block.squashed for block in page) and mark_caption(page, figure):
            return


def mark_continuation(page: Page, table: Figure) -> None:
    """Mark the lines which say that the table is continued. A converter may have taken them for headings."""
    for index, block in enumerate(page):
        is_short = block.figure is None and len(block.text) < _LONGEST_LABEL and not block.is_pipe_table
        if is_short and squash(table.label) in block.squashed and _CONTINUED.search(block.text):
            page[index] = Block(without_heading_mark(block.text), table, Part.CONTINUATION)


def _starts(page: Page, index: int, figure: Figure) -> list[int]:
    """The places in a block, less any heading mark, at which the label stands before the caption's first words."""
    block = page[index]
    if block.figure or block.is_pipe_table:
        return []
    text = without_heading_mark(block.text)
    following = page[index + 1].text[:200] if index + 1 < len(page) else ""
    labels = (label.start() for label in _LABEL.finditer(text))
    starts = [start for start in labels if _is_opening((text[start : start + 200] + following)[:200], figure)]
    return [start if squash(text[:start]) else 0 for start in starts]


def _is_opening(text: str, figure: Figure) -> bool:
    """Whether a text begins with the figure's number, in a label, and the first words of its caption."""
    squashed, caption = squash(text), squash(figure.caption)
    number = squash(figure.label.rpartition(" ")[2]).removeprefix("s")
    appendix = r"(?:\d+[a-z]+?)?" if figure.label.startswith("Appendix") else ""
    label = re.match(rf"[a-z]*?{appendix}{number}", squashed[:_LONGEST_LABEL])
    if not label or not caption:
        return False
    # The word may follow the number, as in `S1 Table`.
    opening = squashed[label.end() : label.end() + 64]
    if caption[:_ANCHOR] in opening[: _ANCHOR + len("table")]:
        return True
    # The two readings may differ in a sign or a Greek letter.
    return len(caption) > 2 * _ANCHOR and coverage(caption[:60], opening, width=6) > 0.75


def _goes_on(so_far: str, block: Block, figure: Figure) -> bool:
    """Whether a block is the next part of a caption that the converter has broken up."""
    caption, squashed = squash(figure.caption), squash(so_far)
    if block.figure or block.is_pipe_table or not block.squashed or squashed.endswith(caption[-_ANCHOR:]):
        return False
    rest = caption[max(len(squashed) - _LONGEST_LABEL, 0) :]
    is_unfinished = len(squashed) < len(caption) + len(figure.label) - 5 or caption[:_ANCHOR] not in squashed
    return is_unfinished and coverage(block.squashed[: min(len(rest), 60)], rest, width=6) > 0.7


def _length(text: str, caption: str) -> int:
    """How much of a text that begins with a caption is that caption. It is all of it, unless other words follow."""
    words = list(_WORD.finditer(text, 0, 4 * len(caption) + 200))
    letters = [squash(word[0]) for word in words]
    endings = [found.end() for found in re.finditer(caption[-_ANCHOR:], "".join(letters))]
    ending = min(endings, key=lambda ending: abs(ending - len(caption) - _USUAL_LABEL), default=0)
    if ending < 0.9 * len(caption):
        return len(text)
    end = words[bisect_left(list(accumulate(map(len, letters))), ending)].end()
    rest = text[end:].lstrip(".,;:!?)]%’”")
    return len(text) - len(rest) if len(squash(rest)) > 3 else len(text)
