"""Removing the numbers that a manuscript has in its margin, beside every line or every fifth."""

from collections import Counter
from dataclasses import replace
from itertools import dropwhile, pairwise

from jarvis_pipeline.convert.printed.page import Line, PrintedPage

_FEWEST_NUMBERS = 3
_ENOUGH_PAGES = 4
_LONGEST_LIST = 15
"""A list of one-line items with bare numbers in the margin is taken to have fewer items than this."""
_DIGIT_WIDTH = 0.55


def without_line_numbers(pages: list[PrintedPage]) -> list[PrintedPage]:
    """Numbers on only a page or two of a longer paper are kept, since they label a list or the rows of a table."""
    numbers = [_line_numbers(page) for page in pages]
    numbered_pages = sum(map(bool, numbers))
    if numbered_pages < _ENOUGH_PAGES and 2 * numbered_pages <= len(pages):
        return pages
    return [_without(page, found) for page, found in zip(pages, numbers, strict=True)]


def without_own_line_numbers(page: PrintedPage) -> PrintedPage:
    """Judge a page by itself. Its numbers must then stand outside all its text, beside lines that run on."""
    numbers = _line_numbers(page)
    if not numbers:
        return page
    rest = _without(page, numbers)
    return rest if _is_numbered_text(numbers, rest.lines) else page


def _is_numbered_text(numbers: list[Line], lines: list[Line]) -> bool:
    """Whether the numbers count lines, and not the items of a list or the rows of a table."""
    middle = (numbers[-1].box.left + numbers[-1].box.right) / 2
    if sum(line.box.left < middle < line.box.right for line in lines) > 2:
        return False
    level = [[line for line in lines if _is_level(line, number)] for number in numbers]
    widest = [max(row, key=lambda line: line.box.width) for row in level if row]
    prose = [line for line in widest if line.box.width > 150]
    if not prose or len(prose) < 0.3 * len(widest):
        return False
    running_on = sum(line.text[0].islower() for line in prose)
    is_alone = sum(len(row) <= 1 for row in level) >= 0.7 * len(level)
    return running_on >= 0.25 * len(prose) or (is_alone and len(numbers) >= _LONGEST_LIST)


def _is_level(line: Line, number: Line) -> bool:
    return abs(line.spans[0].baseline - number.spans[0].baseline) < 0.6 * line.spans[0].size


def with_numbers_apart(page: PrintedPage) -> PrintedPage:
    """The page with a line of its own for each number that PyMuPDF has joined to the text after a wide space."""
    return replace(page, lines=[part for line in page.lines for part in _split_after_number(line)])


def _split_after_number(line: Line) -> list[Line]:
    number, *rest = line.spans
    if not rest or not number.text.strip().isdecimal() or line.direction[0] < 0.99:
        return [line]
    rest = list(dropwhile(lambda span: not span.text.strip(), rest))
    if not rest:
        return [line]
    right = number.box.left + _DIGIT_WIDTH * number.size * len(number.text.strip())
    left = rest[0].box.left + (0.5 * rest[0].size if rest[0].text[0].isspace() else 0)
    if left - right < 0.45 * rest[0].size:
        return [line]
    return [
        replace(line, spans=[number], box=replace(number.box, right=right)),
        replace(line, spans=rest, box=replace(line.box, left=left)),
    ]


def _without(page: PrintedPage, unwanted: list[Line]) -> PrintedPage:
    identities = set(map(id, unwanted))
    return replace(page, lines=[line for line in page.lines if id(line) not in identities])


def _line_numbers(page: PrintedPage) -> list[Line]:
    numbers: list[Line] = []
    prose: list[Line] = []
    for line in page.lines:
        if line.box.width < 40 and len(line.text) <= 5 and line.text.isdecimal():
            numbers.append(line)
        else:
            prose.append(line)
    stacks = [stack for stack in _stacks(numbers) if len(stack) >= _FEWEST_NUMBERS]
    return [line for stack in stacks if _counts_lines(stack, prose) for line in stack]


def _stacks(numbers: list[Line]) -> list[list[Line]]:
    """Group the numbers that stand above one another."""
    stacks: list[list[Line]] = []
    for line in sorted(numbers, key=lambda line: line.box.left):
        if stacks and line.box.left < stacks[-1][0].box.right + line.size:
            stacks[-1].append(line)
        else:
            stacks.append([line])
    return [sorted(stack, key=lambda line: line.box.top) for stack in stacks]


def _counts_lines(stack: list[Line], prose: list[Line]) -> bool:
    """Whether the numbers rise evenly, stand clear of the text, and keep up with its lines."""
    steps = Counter(int(below.text) - int(above.text) for above, below in pairwise(stack))
    step, count = steps.most_common(1)[0]
    if step not in (1, 2, 5, 10) or count < 0.7 * (len(stack) - 1):
        return False
    middle = (stack[-1].box.left + stack[-1].box.right) / 2
    beside = [line for line in prose if stack[0].box.top < line.box.bottom and line.box.top < stack[-1].box.bottom]
    if sum(line.box.left < middle < line.box.right for line in beside) > 0.1 * len(beside):
        return False
    long_lines = [line for line in beside if line.box.width > 100]
    same_column = [line for line in long_lines if min(abs(line.box.left - middle), abs(line.box.right - middle)) < 90]
    baselines = {round(line.spans[0].baseline) for line in same_column}
    return step * len(stack) >= 0.8 * len(baselines)
