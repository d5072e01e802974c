"""The differences between two texts, cut into changes that a person can take or leave one by one."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate

# A word takes its space with it, or spaces would be the commonest token and comparing would take quadratic time.
_WORD = re.compile(r"\w+ ?|\W ?")
_LINE = re.compile(r".*\n|.+")
_BREAK = re.compile(r"[.!?][\"”’')\]]*\s|[\n。！？]")
_WORDS_JOINED = 2
_EXACT_TOKENS = 1500


@dataclass(frozen=True)
class Change:
    start: int
    removed: str
    inserted: str
    reason: str = ""
    number: int = 0
    """What names the change within its proposal, while the others are accepted or rejected."""

    @property
    def end(self) -> int:
        return self.start + len(self.removed)

    @property
    def growth(self) -> int:
        return len(self.inserted) - len(self.removed)


def changes_between(old: str, new: str) -> list[Change]:
    """What turns `old` into `new`, in order. Changed words that lie close together in a sentence are one change."""
    changes: list[Change] = []
    for lines in _differences(old, new, _LINE):
        for words in _differences(lines.removed, lines.inserted, _WORD):
            change = _without_shared_space(replace(words, start=lines.start + words.start))
            if changes and _are_one_edit(changes[-1], change, old):
                change = _joined(changes.pop(), change, old)
            changes.append(change)
    return changes


def applied(text: str, changes: Iterable[Change]) -> str:
    parts = []
    position = 0
    for change in changes:
        parts += [text[position : change.start], change.inserted]
        position = change.end
    return "".join([*parts, text[position:]])


def combined(earlier: list[Change], later: list[Change]) -> list[Change] | None:
    """Both lists as changes to the first text, where `later` are changes to the text that `earlier` made.

    None if one of the later changes alters what an earlier one wrote.
    """
    changes = []
    waiting = list(earlier)
    growth = 0
    for change in later:
        while waiting and waiting[0].start + growth + len(waiting[0].inserted) <= change.start:
            growth += waiting[0].growth
            changes.append(waiting.pop(0))
        if waiting and waiting[0].start + growth < change.end:
            return None
        changes.append(replace(change, start=change.start - growth))
    return changes + waiting


def remaining(changes: list[Change], accepted: Collection[int], rejected: Collection[int]) -> list[Change]:
    """The undecided changes, placed in the text that has the accepted ones."""
    undecided = []
    growth = 0
    for change in changes:
        if change.number in accepted:
            growth += change.growth
        elif change.number not in rejected:
            undecided.append(replace(change, start=change.start + growth))
    return undecided


def _differences(old: str, new: str, token: re.Pattern[str]) -> Iterator[Change]:
    old_tokens = token.findall(old)
    new_tokens = token.findall(new)
    offsets = [0, *accumulate(map(len, old_tokens))]
    matcher = SequenceMatcher(None, old_tokens, new_tokens, autojunk=len(new_tokens) > _EXACT_TOKENS)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            yield Change(offsets[start], "".join(old_tokens[start:end]), "".join(new_tokens[new_start:new_end]))


def _without_shared_space(change: Change) -> Change:
    if change.removed.endswith(" ") and change.inserted.endswith(" "):
        return replace(change, removed=change.removed[:-1], inserted=change.inserted[:-1])
    return change


def _are_one_edit(first: Change, second: Change, text: str) -> bool:
    between = text[first.end : second.start]
    return not _BREAK.search(between) and len(between.split()) <= _WORDS_JOINED


def _joined(first: Change, second: Change, text: str) -> Change:
    between = text[first.end : second.start]
    return Change(first.start, text[first.start : second.end], first.inserted + between + second.inserted)
