"""Arithmetic on boxes."""

from collections.abc import Iterable

from jarvis_pipeline.convert.printed.page import Box

Direction = tuple[int, int]
"""The cosine and sine of a writing direction that is a multiple of a quarter turn."""

UPRIGHT: Direction = (1, 0)


def union(boxes: Iterable[Box]) -> Box:
    listed = list(boxes)
    return Box(
        min(box.left for box in listed),
        min(box.top for box in listed),
        max(box.right for box in listed),
        max(box.bottom for box in listed),
    )


def overlap_across(first: Box, second: Box) -> float:
    """The width that two boxes share. It is negative by the gap between them, if there is one."""
    return min(first.right, second.right) - max(first.left, second.left)


def overlap_down(first: Box, second: Box) -> float:
    """The height that two boxes share. It is negative by the gap between them, if there is one."""
    return min(first.bottom, second.bottom) - max(first.top, second.top)


def distance(first: Box, second: Box) -> float:
    return max(-overlap_across(first, second), -overlap_down(first, second), 0)


def middle_across(box: Box) -> float:
    return (box.left + box.right) / 2


def middle_down(box: Box) -> float:
    return (box.top + box.bottom) / 2


def holds_middle(outer: Box, inner: Box) -> bool:
    return outer.left <= middle_across(inner) <= outer.right and outer.top <= middle_down(inner) <= outer.bottom


def turned(box: Box, direction: Direction) -> Box:
    """The box after the page is turned about its origin so that text in this direction runs from left to right."""
    if direction == UPRIGHT:
        return box
    cosine, sine = direction
    across = (box.left * cosine + box.top * sine, box.right * cosine + box.bottom * sine)
    down = (box.top * cosine - box.left * sine, box.bottom * cosine - box.right * sine)
    return Box(min(across), min(down), max(across), max(down))


def turned_back(box: Box, direction: Direction) -> Box:
    cosine, sine = direction
    return turned(box, (cosine, -sine))
