"""Checking a text while it is typed. Only the paragraphs that have changed are checked again."""

import re
import threading
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import accumulate

from jarvis_core.text.strings import one_line
from jarvis_query.evidence.draft_check import CheckedSentence
from jarvis_query.evidence.keys import CITATION, prose_of
from jarvis_query.library import Library

_PARAGRAPH = re.compile(r"\S.*(?:\n[ \t]*\S.*)*")
_GAP = "\n\n"
_PARAGRAPHS_KEPT = 5000


@dataclass(frozen=True)
class _Key:
    snapshot: str
    latex: bool
    paragraph: str


class ParagraphChecks:
    def __init__(self) -> None:
        self._checked: OrderedDict[_Key, list[CheckedSentence]] = OrderedDict()
        self._lock = threading.Lock()

    def check(self, library: Library, text: str, *, latex: bool) -> list[CheckedSentence]:
        """The rows of `Library.check`, for a library that is pinned to one snapshot."""
        paragraphs = [found for found in _PARAGRAPH.finditer(prose_of(text, latex=latex)) if CITATION.search(found[0])]
        if not paragraphs:
            return []
        snapshot = f"{library.home.root} {library.manifest().fingerprint}"
        cited = {found.start(): _Key(snapshot, latex, found[0]) for found in paragraphs}
        line_ends = [found.end() for found in re.finditer("\n", text)]
        rows = []
        with self._lock:
            self._check_missing(library, [key for key in cited.values() if key not in self._checked])
            for offset, key in cited.items():
                self._checked.move_to_end(key)
                rows += [_moved(row, offset) for row in self._checked[key]]
            while len(self._checked) > _PARAGRAPHS_KEPT:
                self._checked.popitem(last=False)
        return [replace(row, line=bisect_right(line_ends, row.start) + 1) for row in rows]

    def _check_missing(self, library: Library, keys: list[_Key]) -> None:
        """Check the paragraphs in one call, so that a paper which several of them cite is read once."""
        if not keys:
            return
        starts = [0, *accumulate(len(key.paragraph) + len(_GAP) for key in keys)]
        rows: list[list[CheckedSentence]] = [[] for _ in keys]
        for row in library.check(_GAP.join(key.paragraph for key in keys), latex=keys[0].latex):
            index = bisect_right(starts, row.start) - 1
            rows[index].append(_moved(row, -starts[index]))
        self._checked.update(zip(keys, rows, strict=True))


def _moved(row: CheckedSentence, by: int) -> CheckedSentence:
    return replace(row, start=row.start + by, end=row.end + by)


def excusing(row: CheckedSentence, own_keys: Container[str]) -> CheckedSentence:
    """The row without its flags for keys that the draft's own bibliography defines. It is still not supported."""
    held = {found.key for found in row.evidence}
    unknown = [key for key in row.keys if key not in held]
    if not unknown or not all(key in own_keys for key in unknown):
        return row
    flags = [flag for flag in row.flags if flag.kind != "unknown key"]
    reason = row.reason
    for flag in row.flags:
        if flag not in flags:
            reason = reason.replace(flag.message, "")
    excuse = f"Only the draft's bibliography has {', '.join(unknown)}, so there is no text to compare."
    return replace(row, flags=flags, reason=one_line(f"{reason} {excuse}"))
