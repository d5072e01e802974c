"""Edits that a model has proposed. They change nothing until the person accepts them, hunk by hunk."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from jarvis_core.errors import JarvisError, StaleError
from jarvis_core.home.files import read_json, write_json
from jarvis_web.drafts.draft import Draft, FileContent
from jarvis_web.drafts.privacy import marked_private

_CONTEXT_LINES = 2


@dataclass(frozen=True)
class Hunk:
    start: int
    """The first line that it replaces, counted from 0."""
    before: str
    old: list[str]
    new: list[str]
    after: str


@dataclass(frozen=True)
class Proposal:
    based_on: FileContent
    text: str
    reason: str

    @property
    def id(self) -> str:
        """A hash of the proposal, so that the person cannot accept hunks that they have not seen."""
        return hashlib.sha256(f"{self.based_on.hash}{self.text}".encode()).hexdigest()[:16]

    @cached_property
    def hunks(self) -> list[Hunk]:
        old = self.based_on.text.splitlines(keepends=True)
        new = self.text.splitlines(keepends=True)
        hunks = []
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                before = "".join(old[max(start - _CONTEXT_LINES, 0) : start])
                after = "".join(old[end : end + _CONTEXT_LINES])
                hunks.append(Hunk(start, before, old[start:end], new[new_start:new_end], after))
        return hunks

    def with_hunks(self, accepted: Collection[int]) -> str:
        lines = self.based_on.text.splitlines(keepends=True)
        for index, hunk in reversed(list(enumerate(self.hunks))):
            if index in accepted:
                lines[hunk.start : hunk.start + len(hunk.old)] = hunk.new
        return "".join(lines)


class Proposals:
    """The proposals that wait in one draft, at most one for each file."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def all(self) -> dict[str, Proposal]:
        return read_json(self._draft.safe_path(".proposals.json"), dict[str, Proposal], {})

    def put(self, name: str, proposal: Proposal | None) -> None:
        """Replace the proposal that waits for a file. None discards it."""
        with self._draft.editing_metadata():
            waiting = dict(self.all())
            waiting.pop(name, None)
            if proposal:
                waiting[name] = proposal
            write_json(self._draft.safe_path(".proposals.json"), waiting)

    def apply(self, name: str, proposal_id: str, accepted: Collection[int]) -> None:
        proposal = self.all().get(name)
        if not proposal or proposal.id != proposal_id:
            raise JarvisError("That proposal has been applied, discarded or replaced.")
        if self._draft.read(name).hash != proposal.based_on.hash:
            raise StaleError(f"{name} has changed since this was proposed. Discard it, and ask again.")
        if accepted:
            text = proposal.with_hunks(accepted)
            if self._draft.metadata.private:
                text = marked_private(name, text)
            self._draft.save(name, text, proposal.based_on.hash)
        self.put(name, None)
