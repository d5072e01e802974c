"""What a page draws besides text: the boxes of its pictures, and its rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import pymupdf

from jarvis_pipeline.convert.printed.page import Box

_MAX_PICTURES = 400
_MAX_RULES = 8000
"""A page with more paths than this is read as if it had no rules."""
_THICKEST_RULE = 3.0
_DRAWN = frozenset({"fill-path", "stroke-path", "fill-image", "fill-imgmask", "fill-shade"})

_Edges = tuple[float, float, float, float]


@dataclass
class Graphics:
    """Each property runs the page's content, so it is worked out only when it is asked for."""

    document: pymupdf.Document
    number: int

    @cached_property
    def _drawn(self) -> list[_Edges]:
        return [edges for kind, edges in self.document[self.number - 1].get_bboxlog() if kind in _DRAWN]

    @cached_property
    def pictures(self) -> list[Box]:
        """The boxes of images and paths. Where there are very many, small neighbours share a box."""
        boxes = self._drawn if len(self._drawn) <= _MAX_PICTURES else _pooled(self._drawn)
        largest = sorted(boxes, key=lambda edges: edges[0] + edges[1] - edges[2] - edges[3])[:_MAX_PICTURES]
        return [Box(*edges) for edges in largest if edges[0] <= edges[2] and edges[1] <= edges[3]]

    @cached_property
    def rules(self) -> list[Box]:
        """Level and plumb lines, and the edges of frames and shaded areas, as boxes with no thickness."""
        if len(self._drawn) > _MAX_RULES:
            return []
        paths = self.document[self.number - 1].get_cdrawings()
        rules = (rule for path in _visible(paths) for rule in _rules_of(path))
        return list(islice(rules, _MAX_RULES))


def _pooled(boxes: list[_Edges], side: int = 40) -> list[_Edges]:
    """One box for all those whose corners lie in the same squares of a grid."""
    pools: dict[_Edges, list[_Edges]] = {}
    for edges in boxes:
        left, top, right, bottom = edges
        pools.setdefault((left // side, top // side, right // side, bottom // side), []).append(edges)
    sides = (zip(*pool, strict=True) for pool in pools.values())
    return [(min(lefts), min(tops), max(rights), max(bottoms)) for lefts, tops, rights, bottoms in sides]


def _visible(paths: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Leave out white areas, and the shading that Word puts behind each line of a cell that is shaded already."""
    shade, shaded = None, (0.0, 0.0, 0.0, 0.0)
    for path in paths:
        if "s" in path["type"]:
            yield path
        elif min(path.get("fill") or (0,)) < 0.99 and not (path.get("fill") == shade and _is_in(path["rect"], shaded)):
            shade, shaded = path.get("fill"), path["rect"]
            yield path


def _is_in(inner: _Edges, outer: _Edges) -> bool:
    return all(inner[side] > outer[side] - 0.5 and inner[side + 2] < outer[side + 2] + 0.5 for side in (0, 1))


def _rules_of(path: dict[str, Any]) -> Iterator[Box]:
    for kind, *points in path["items"][:_MAX_RULES]:
        if kind == "l":
            box, half = _box_around(points), (path.get("width") or 0) / 2
            is_band = 2 * half > _THICKEST_RULE and box.height < 1
            yield from _outline(Box(box.left, box.top - half, box.right, box.top + half)) if is_band else _thin(box)
        elif kind in ("re", "qu"):
            box = _box_around([points[0][:2], points[0][2:]] if kind == "re" else points[0])
            yield from _thin(box) or _outline(box)


def _box_around(points: list[tuple[float, float]]) -> Box:
    across, down = zip(*points, strict=True)
    return Box(min(across), min(down), max(across), max(down))


def _thin(box: Box) -> list[Box]:
    """The middle line of a box that is thin enough to be a rule."""
    if box.height <= min(_THICKEST_RULE, box.width):
        middle = box.top + box.height / 2
        return [Box(box.left, middle, box.right, middle)]
    if box.width <= _THICKEST_RULE:
        middle = box.left + box.width / 2
        return [Box(middle, box.top, middle, box.bottom)]
    return []


def _outline(box: Box) -> list[Box]:
    return [
        Box(box.left, box.top, box.right, box.top),
        Box(box.left, box.bottom, box.right, box.bottom),
        Box(box.left, box.top, box.left, box.bottom),
        Box(box.right, box.top, box.right, box.bottom),
    ]


def level_rules(rules: list[Box]) -> list[Box]:
    """The level rules from the top down, with the segments that make up one rule joined."""
    levels: list[list[Box]] = []
    for rule in sorted((rule for rule in rules if rule.width > rule.height), key=lambda rule: rule.top):
        if levels and rule.top - levels[-1][0].top < 1:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    return [rule for level in levels for rule in _joined(level) if rule.width > 8]


def _joined(level: list[Box]) -> list[Box]:
    joined: list[Box] = []
    for rule in sorted(level, key=lambda rule: rule.left):
        if joined and rule.left - joined[-1].right < 2.5:
            last = joined[-1]
            joined[-1] = Box(last.left, last.top, max(last.right, rule.right), last.top)
        else:
            joined.append(rule)
    return joined
