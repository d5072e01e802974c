"""Finding the box of each figure: the graphics that are nearest to its caption, and the text among them."""

from jarvis_pipeline.convert.printed.page import Box
from jarvis_pipeline.figures.captions import Caption
from jarvis_pipeline.figures.geometry import distance, holds_middle, overlap_across, overlap_down, union
from jarvis_pipeline.figures.layout import Layout

_SHORTEST_SIDE = 20
_FARTHEST_FIGURE = 400
_FARTHEST_PART = 60
_FARTHEST_TEXT = 12


def figure_boxes(layout: Layout, captions: list[Caption], taken: list[Box]) -> dict[Caption, Box]:
    """The box for each caption that has graphics near it. `taken` holds the page's tables and their captions."""
    barriers = [*taken, *(caption.box for caption in captions), *_paragraphs(layout)]
    drawn = [picture for picture in layout.pictures if not _is_page_furniture(picture, layout, captions)]
    cropped = [_cropped(picture, layout.area, captions) for picture in drawn]
    pictures = _clustered([picture for picture in cropped if not _is_obstructed(picture, barriers, taken)], barriers)
    shares = _shared_out(pictures, captions, barriers, prefer_above=True)
    boxes = _boxes(layout, shares, barriers)
    if len(boxes) < len(captions) and len(captions) > 1:
        other_boxes = _boxes(layout, _shared_out(pictures, captions, barriers, prefer_above=False), barriers)
        return max(boxes, other_boxes, key=len)
    return boxes


def _paragraphs(layout: Layout) -> list[Box]:
    """The lines of body text. A single such line is more likely a title within a figure."""
    boxes = [line.box for line in layout.paragraph_lines[:200]]
    reach = layout.body.leading
    return [box for box in boxes if any(other is not box and distance(box, other) < reach for other in boxes)]


def _is_page_furniture(picture: Box, layout: Layout, captions: list[Caption]) -> bool:
    """Whether a picture is the background of the page or of a caption, or the rule under the running head."""
    area = layout.area
    for box in (caption.box for caption in captions if holds_middle(picture, caption.box)):
        is_page = picture.width > 0.95 * area.width and picture.height > 0.8 * area.height
        if is_page or (picture.width < box.width + 40 and picture.bottom > box.bottom - 2):
            return True
    is_in_margin = picture.top < area.top + 15 or picture.bottom > area.bottom - 15
    return is_in_margin and picture.height < 15


def _clustered(pictures: list[Box], barriers: list[Box]) -> list[Box]:
    """One box for pictures that nearly touch, so that a figure is not shared out between two captions."""
    clusters: list[Box] = []
    for picture in pictures:
        touched = [cluster for cluster in clusters if distance(cluster, picture) < 6]
        if any(_is_within(picture, cluster) for cluster in touched):
            continue
        joined = union([picture, *touched])
        if _covers_any(joined, barriers):
            clusters.append(picture)
        else:
            clusters = [*(cluster for cluster in clusters if cluster not in touched), joined]
    return clusters


def _cropped(picture: Box, area: Box, captions: list[Caption]) -> Box:
    """The part of a picture that is on the page and, for a frame that takes in the caption, above or below that."""
    top, bottom = max(picture.top, area.top), min(picture.bottom, area.bottom)
    for box in (caption.box for caption in captions):
        if overlap_across(picture, box) > 0.5 * box.width and top < box.bottom and bottom > box.top:
            top, bottom = (top, box.top - 1) if box.top - top > bottom - box.bottom else (box.bottom + 1, bottom)
    return Box(max(picture.left, area.left), top, min(picture.right, area.right), bottom)


def _is_obstructed(picture: Box, barriers: list[Box], taken: list[Box]) -> bool:
    return picture.height <= 0 or _covers_any(picture, barriers) or any(holds_middle(box, picture) for box in taken)


def _covers_any(box: Box, barriers: list[Box]) -> bool:
    return any(holds_middle(box, barrier) for barrier in barriers)


def _shared_out(
    pictures: list[Box], captions: list[Caption], barriers: list[Box], *, prefer_above: bool
) -> dict[Caption, list[Box]]:
    """Give each picture to the nearest caption that no text parts it from, and list the nearest first."""
    shares: dict[Caption, list[Box]] = {caption: [] for caption in captions}
    for picture in pictures:
        ranked = sorted(captions, key=lambda caption: _cost(picture, caption.box, prefer_above))
        owner = next((caption for caption in ranked if not _is_parted(picture, caption.box, barriers)), None)
        if owner:
            shares[owner].append(picture)
    for caption, share in shares.items():
        share.sort(key=lambda picture: _cost(picture, caption.box, prefer_above))
    return shares


def _cost(picture: Box, caption: Box, prefer_above: bool) -> float:
    sideways = max(-overlap_across(picture, caption), 0)
    above, below = max(caption.top - picture.bottom, 0), max(picture.top - caption.bottom, 0)
    preferred, other = (above, below) if prefer_above else (below, above)
    return (
        4 * sideways + preferred + (300 + 2 * other if other and not sideways else 2 * other) + (100 if sideways else 0)
    )


def _is_parted(picture: Box, caption: Box, barriers: list[Box]) -> bool:
    top, bottom = min(picture.bottom, caption.bottom), max(picture.top, caption.top)
    return any(top < box.top and box.bottom < bottom and overlap_across(box, picture) > 0 for box in barriers)


def _boxes(layout: Layout, shares: dict[Caption, list[Box]], barriers: list[Box]) -> dict[Caption, Box]:
    boxes = {}
    for caption, pictures in shares.items():
        near = [picture for picture in pictures if distance(picture, caption.box) < _FARTHEST_FIGURE]
        if not near:
            continue
        seed = next((picture for picture in near if min(picture.width, picture.height) > 30), near[0])
        box = _grown(seed, pictures, barriers, _FARTHEST_PART)
        if min(box.width, box.height) > _SHORTEST_SIDE:
            boxes[caption] = _grown(box, _lettering(layout, barriers), barriers, _FARTHEST_TEXT)
    return boxes


def _lettering(layout: Layout, barriers: list[Box]) -> list[Box]:
    """The text that may be part of a figure, such as the labels of axes, in any direction."""
    near = layout.body.leading / 2
    loose = [line.box for line in layout.lines[:1000] if not any(distance(line.box, box) == 0 for box in barriers)]
    upright = [box for box in loose if not any(_ends_paragraph(box, barrier, near) for barrier in barriers)]
    inner = [box for box in layout.turned_text[:1000] if layout.area.left + 30 < box.left < layout.area.right - 40]
    return upright + inner


def _ends_paragraph(box: Box, barrier: Box, near: float) -> bool:
    return abs(box.left - barrier.left) < 2 * near and -near < overlap_down(box, barrier) <= 0


def _grown(box: Box, parts: list[Box], barriers: list[Box], reach: float) -> Box:
    """The box with every part that comes within reach of it, as long as it then covers no barrier."""
    for _ in range(6):
        start = box
        parts = [part for part in parts if not _is_within(part, box)]
        for part in sorted(parts, key=lambda part: distance(part, start)):
            if distance(part, box) < reach and not _is_within(part, box):
                larger = union([box, part])
                box = box if _covers_any(larger, barriers) else larger
        if box == start:
            break
    return box


def _is_within(inner: Box, outer: Box) -> bool:
    return (
        outer.left <= inner.left
        and inner.right <= outer.right
        and outer.top <= inner.top <= inner.bottom <= outer.bottom
    )
