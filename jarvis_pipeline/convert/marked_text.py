"""The text under a highlight, an underline or a strike-out."""

import re
from itertools import pairwise, takewhile
from statistics import median_low, mode

from jarvis_pipeline.convert.glyphs import Glyph, is_raised

Box = tuple[float, float, float, float]

_RAISED_NUMBER = re.compile(r"[-+−–]?\d")
# The lines of a crooked scan differ by a few degrees.
_SAME_DIRECTION_DEGREES = 10


def marked_indexes(boxes: list[Box], glyphs: list[Glyph], line_numbers: set[int]) -> list[int]:
    """The indexes of the glyphs that a mark with these boxes is meant to cover, in reading order."""
    marked: set[int] = set()
    for box in boxes:
        x0, y0, x1, y1 = box
        inside = [index for index, glyph in enumerate(glyphs) if x0 <= glyph.x <= x1 and y0 <= glyph.y <= y1]
        text = _without_watermark(inside, glyphs, box)
        marked.update(text, _grazed_letters(text, glyphs, box))
    return sorted(marked - line_numbers or marked)


def marked_text(indexes: list[int], glyphs: list[Glyph]) -> str:
    """The glyphs as text, with their line breaks and with a `^` before raised digits."""
    pieces = [glyphs[indexes[0]].char]
    for position, (before, index) in enumerate(pairwise(indexes), 1):
        if _begins_raised_number(glyphs[before], [glyphs[following] for following in indexes[position : position + 2]]):
            pieces.append("^")
        elif glyphs[before].line != glyphs[index].line:
            pieces.append("\n")
        elif index - before > 1:
            pieces.append(" ")
        pieces.append(glyphs[index].char)
    return "".join(pieces)


def _begins_raised_number(base: Glyph, following: list[Glyph]) -> bool:
    if base.char.isspace() or abs(following[0].left - base.right) > 0.5 * base.size:
        return False
    raised = takewhile(lambda glyph: is_raised(glyph, base), following)
    return _RAISED_NUMBER.match("".join(glyph.char for glyph in raised)) is not None


def _without_watermark(inside: list[int], glyphs: list[Glyph], box: Box) -> list[int]:
    """Those of the glyphs in the box that are like most of its text in direction, size and darkness."""
    shorter_side = min(box[2] - box[0], box[3] - box[1])
    # A box that is drawn around slanted text is at least as large as its letters.
    inside = [index for index in inside if not (_is_slanted(glyphs[index]) and glyphs[index].size > 1.5 * shorter_side)]
    letters = [glyphs[index] for index in inside if not glyphs[index].char.isspace()]
    if not letters:
        return inside
    letters = [glyph for glyph in letters if not _is_slanted(glyph)] or letters
    angle = mode(glyph.angle for glyph in letters)
    largest = max(2 * median_low(glyph.size for glyph in letters), 1.5 * shorter_side)
    is_mostly_faint = 2 * sum(glyph.is_faint for glyph in letters) > len(letters)
    dark = [glyph for glyph in letters if not glyph.is_faint]
    # Pale words beside dark ones are text. A watermark lies across them.
    across = {glyph.line for glyph in letters if glyph.is_faint and not is_mostly_faint and _overprints(glyph, dark)}

    def is_text(glyph: Glyph) -> bool:
        turn = abs((glyph.angle - angle + 180) % 360 - 180)
        return turn <= _SAME_DIRECTION_DEGREES and glyph.size <= largest and glyph.line not in across

    return [index for index in inside if is_text(glyphs[index])]


def _is_slanted(glyph: Glyph) -> bool:
    return _SAME_DIRECTION_DEGREES < glyph.angle % 90 < 90 - _SAME_DIRECTION_DEGREES


def _overprints(glyph: Glyph, others: list[Glyph]) -> bool:
    return any(glyph.left < other.x < glyph.right and abs(glyph.y - other.y) < 0.7 * glyph.size for other in others)


def _grazed_letters(inside: list[int], glyphs: list[Glyph], box: Box) -> list[int]:
    """The first and last letters of marked words, where the box covers less than half of them."""
    covered = set(inside)
    grazed = []
    for index in inside:
        for step in (-1, 1):
            if index + step in covered or not _is_letter(glyphs, index + step, glyphs[index].line):
                continue
            ends_word = not _is_letter(glyphs, index + 2 * step, glyphs[index].line)
            # Beyond a space, it can only be a word of one letter, which a careless mark may have touched.
            least = 0.25 if glyphs[index].char.isspace() else 0.02
            if ends_word and _covered_share(glyphs[index + step], box) > least:
                grazed.append(index + step)
    return grazed


def _is_letter(glyphs: list[Glyph], index: int, line: int) -> bool:
    return 0 <= index < len(glyphs) and glyphs[index].line == line and glyphs[index].char.isalnum()


def _covered_share(glyph: Glyph, box: Box) -> float:
    """How much of the glyph the box covers, along the direction of writing."""
    axis = 1 if 45 < glyph.angle % 180 < 135 else 0
    start, end = glyph.box[axis], glyph.box[axis + 2]
    return (min(end, box[axis + 2]) - max(start, box[axis])) / (end - start) if end > start else 0
