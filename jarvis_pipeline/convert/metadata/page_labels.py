"""The number that each page bears: the PDF's own label, or else what a run of pages prints."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pymupdf

from jarvis_core.text.strings import one_line

_MAX_LABEL_LENGTH = 20
_MAX_LETTERED = 400
_ROMAN = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_NUMBER = r"(?:(?P<prefix>[SPER]-?|e)?(?P<digits>[0-9]{1,6})|(?P<roman>[ivx]{1,6}))"
_NUMBER_PATTERNS = (
    re.compile(rf"^[-–—|\[ ]*(?:[Pp]age |Seite )?{_NUMBER}(?: ?(?:of|/|von) ?\d+)?[-–—|\] ]*$"),
    re.compile(rf"^{_NUMBER} +(?:[|•·]|\D{{4}})"),
    re.compile(rf"(?:[|•·]|[^\d,.]{{4}}|Page) +{_NUMBER}(?: of \d+)?$"),
)


@dataclass(frozen=True)
class _Numbering:
    """One way to number consecutive pages."""

    offset: int
    """What is added to a page's index to give its number."""
    prefix: str
    is_roman: bool

    def label(self, index: int) -> str:
        number = index + self.offset
        return _roman(number) if self.is_roman else f"{self.prefix}{number}"


def declared_labels(document: pymupdf.Document) -> list[str]:
    """Each page's label by the PDF's own rules, or an empty list if it has none."""
    try:
        rules = {rule["startpage"]: rule for rule in document.get_page_labels()}
    except (RuntimeError, ValueError, TypeError, pymupdf.mupdf.FzErrorBase):
        return []
    labels = []
    rule = None
    for index in range(document.page_count):
        rule = rules.get(index, rule)
        labels.append(_declared_label(rule, index) if rule else "")
    return labels if any(labels) else []


def page_labels(declared: list[str], edges: list[list[str]], *, has_cover: bool) -> list[str]:
    """Choose each page's label. `edges` has the blocks of text at the top and bottom of each page.

    Many programs declare 1, 2, 3 or 0, 1, 2 whatever the pages print, so the printed numbers win where most differ.
    """
    printed = _printed_labels(edges, has_cover=has_cover)
    is_uniform = len(declared) > 1 and len(set(declared)) == 1
    if not declared or is_uniform or declared[0] == "0":
        return printed
    is_default = declared == [str(number) for number in range(1, len(edges) + 1)]
    agreements = [_bare(label) == _bare(own) for label, own in zip(printed, declared, strict=False) if label]
    is_contradicted = 2 * sum(agreements) < len(agreements)
    return printed if printed and (is_default or is_contradicted) else declared


def _bare(label: str) -> str:
    """The label's last number, without a prefix such as `S` or `3-`, or else the label in lower case."""
    number = re.search(r"[1-9][0-9]*$", label)
    return number[0] if number else label.lower()


def _declared_label(rule: dict[str, Any], index: int) -> str:
    number = rule["firstpagenum"] + index - rule["startpage"]
    style = rule.get("style", "")
    if style in ("r", "R", "a", "A") and 0 < number < _MAX_LETTERED:
        repeats, letter = divmod(number - 1, 26)
        lettered = _roman(number) if style in "rR" else chr(ord("a") + letter) * (repeats + 1)
        suffix = lettered.upper() if style.isupper() else lettered
    else:
        suffix = str(number) if style else ""
    label = one_line(rule["prefix"] + suffix)
    return label if len(label) <= _MAX_LABEL_LENGTH else ""


def _printed_labels(edges: list[list[str]], *, has_cover: bool) -> list[str]:
    """Label the pages of each run that counts up, the best attested first. Half of all pages must be in one."""
    indexes_by_numbering: dict[_Numbering, list[int]] = defaultdict(list)
    for index, blocks in enumerate(edges):
        for numbering in _numberings(blocks, index):
            indexes_by_numbering[numbering].append(index)
    labels = [""] * len(edges)
    min_pages = 2 if len(edges) <= 4 else 3
    attested = 0
    for numbering, indexes in sorted(indexes_by_numbering.items(), key=lambda item: -len(item[1])):
        first, last = indexes[0], indexes[-1]
        if len(indexes) < max(min_pages, (last - first + 1) / 2) or any(labels[first : last + 1]):
            continue
        # A title page is counted, but often prints no number.
        if first == (2 if has_cover else 1) and first + numbering.offset > 1 and not labels[first - 1]:
            first -= 1
        labels[first : last + 1] = map(numbering.label, range(first, last + 1))
        attested += len(indexes)
    return labels if 2 * attested >= len(edges) else []


def _numberings(blocks: list[str], index: int) -> list[_Numbering]:
    """The numberings that would explain a number at the edge of the page with this index."""
    lines = [line.strip() for block in blocks for line in block.split("\n")]
    found = []
    for pattern in _NUMBER_PATTERNS:
        for match in filter(None, map(pattern.search, lines)):
            number = _ROMAN_VALUES.get(match["roman"]) if match["roman"] else int(match["digits"])
            if number:
                found.append(_Numbering(number - index, match["prefix"] or "", bool(match["roman"])))
    return list(dict.fromkeys(found))


def _roman(number: int) -> str:
    letters = ""
    for symbol, value in _ROMAN.items():
        count, number = divmod(number, value)
        letters += symbol * count
    return letters


_ROMAN_VALUES = {_roman(number): number for number in range(1, 40)}
