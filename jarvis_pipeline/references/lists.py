"""Finding a document's reference lists, by their headings or else by their looks."""

from jarvis_pipeline.convert.printed.rows import Row
from jarvis_pipeline.references import cues
from jarvis_pipeline.references.cues import Label
from jarvis_pipeline.references.labelled_lists import labelled_list
from jarvis_pipeline.references.printed_list import PrintedList
from jarvis_pipeline.references.unlabelled_lists import unlabelled_list

_LONGEST_PREFACE = 8
"""How many rows may lie between a heading and the first entry."""


def find_lists(rows: list[Row]) -> list[PrintedList]:
    """The lists in their order. A paper may have a second for its methods, and a thesis one for each chapter."""
    labels = [cues.label_of(row) for row in rows]
    return _headed_lists(rows, labels) or _numbered_lists_without_heading(rows, labels) or _list_without_any_mark(rows)


def _headed_lists(rows: list[Row], labels: list[Label | None]) -> list[PrintedList]:
    lists: list[PrintedList] = []
    next_number = None
    for index, row in enumerate(rows[:-1]):
        if lists and index < lists[-1].end:
            continue
        label = labels[index]
        found = None
        if cues.is_list_heading(row):
            found = _list_under_heading(rows, labels, index + 1)
        elif label and label.value == next_number and _opens_with_reference(rows, index, label):
            found = _if_convincing(labelled_list(rows, labels, index), fewest=2)
        if found:
            lists.append(found)
            next_number = str(found.numbers[-1] + 1) if found.numbers else None
    # Beside a real list, an entry or two without labels is a cover sheet's or a table's.
    return [found for found in lists if found.numbers or len(found.entries) > 2] or lists


def _list_under_heading(rows: list[Row], labels: list[Label | None], start: int) -> PrintedList | None:
    for index in range(start, min(start + _LONGEST_PREFACE, len(rows))):
        label = labels[index]
        if cues.is_list_heading(rows[index]):
            return None
        if label and (label.value == "1" or _opens_with_reference(rows, index, label)):
            found = labelled_list(rows, labels, index)
            if _dated_share(found) >= 0.4:
                return found
        elif cues.starts_with_author(rows[index].text) or (index == start and cues.YEAR.search(rows[index].text)):
            return _if_convincing(unlabelled_list(rows, index), fewest=1)
    return None


def _numbered_lists_without_heading(rows: list[Row], labels: list[Label | None]) -> list[PrintedList]:
    lists: list[PrintedList] = []
    tried_until = 0
    for index, label in enumerate(labels):
        if label is None or index < tried_until:
            continue
        continues = bool(lists) and [label.value] == [str(number + 1) for number in lists[-1].numbers[-1:]]
        if (label.value == "1" or label.style == "key" or continues) and _opens_like_list(rows, labels, index):
            found = labelled_list(rows, labels, index)
            tried_until = found.end
            if _dated_share(found) >= 0.7 and _if_convincing(found, fewest=3, share=0.25):
                lists.append(found)
    return lists


def _list_without_any_mark(rows: list[Row]) -> list[PrintedList]:
    """The longest stretch of references that has neither a heading nor labels."""
    lists = []
    tried_until = 0
    for index, row in enumerate(rows):
        if index < tried_until or not cues.starts_with_author(row.text):
            continue
        window = rows[index : index + 15]
        openings = sum(cues.starts_with_author(other.text) for other in window)
        years = sum(bool(cues.YEAR.search(other.text)) for other in window)
        opening = " ".join(other.text for other in window[:3])
        if openings >= 3 and years >= 3 and cues.is_typical_reference(opening):
            found = unlabelled_list(rows, index)
            is_list = found.entries and cues.is_typical_reference(found.entries[0].rough_text)
            if is_list and _if_convincing(found, fewest=5, share=0.75):
                lists.append(found)
            tried_until = found.end
    return [max(lists, key=lambda found: len(found.entries))] if lists else []


def _opens_with_reference(rows: list[Row], index: int, label: Label) -> bool:
    rest = rows[index].marked_text[label.length :].strip()
    return cues.starts_with_author(rest) and any(cues.is_dated(row.text) for row in rows[index : index + 6])


def _opens_like_list(rows: list[Row], labels: list[Label | None], start: int) -> bool:
    """Whether a reference follows soon. The first entries may be notes or web pages."""
    first = labels[start]
    for index, label in enumerate(labels[start : start + 40], start):
        if label and first and label.style == first.style:
            if index > start and label.value == first.value:
                return False
            if index > start and _opens_with_reference(rows, index, label):
                return True
    return False


def _dated_share(found: PrintedList) -> float:
    return sum(cues.is_dated(entry.rough_text) for entry in found.entries) / len(found.entries)


def _if_convincing(found: PrintedList, fewest: int, share: float = 0.5) -> PrintedList | None:
    """The list, if it has at least `fewest` typical references and they are `share` of its entries."""
    typical = sum(cues.is_typical_reference(entry.rough_text) for entry in found.entries)
    return found if typical >= max(fewest, share * len(found.entries)) else None
