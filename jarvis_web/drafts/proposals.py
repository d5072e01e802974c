"""Edits that a model has proposed. They change nothing until the person accepts them, change by change."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

from jarvis_core.errors import JarvisError, StaleError
from jarvis_core.home.files import checksum_of, read_json, write_json
from jarvis_web.drafts.draft import Draft, FileContent
from jarvis_web.drafts.privacy import marked_private
from jarvis_web.drafts.text_changes import Change, applied, changes_between, combined, remaining

_CONTEXT_LINES = 2


@dataclass(frozen=True)
class Hunk:
    """One change, shown as the whole lines that it touches. Two hunks can show the same line."""

    start: int
    """The first of those lines, counted from 0."""
    before: str
    old: list[str]
    new: list[str]
    after: str


@dataclass(frozen=True)
class Proposal:
    based_on: FileContent
    text: str
    reason: str
    edits: list[Change] = field(default_factory=list)
    """The changes as the model made them. Without these, they are worked out from the two texts."""

    @property
    def id(self) -> str:
        """A hash of the proposal, so that the person cannot accept changes that they have not seen."""
        return hashlib.sha256(f"{self.based_on.hash}{self.text}".encode()).hexdigest()[:16]

    @cached_property
    def changes(self) -> list[Change]:
        return self.edits or _numbered(_explained(self.based_on.text, self.text, self.reason))

    @cached_property
    def hunks(self) -> list[Hunk]:
        return [_hunk(self.based_on.text, change) for change in self.changes]

    def with_hunks(self, accepted: Collection[int]) -> str:
        return applied(self.based_on.text, (change for index, change in enumerate(self.changes) if index in accepted))

    def followed_by(self, text: str, reason: str) -> "Proposal":
        """This proposal with a further edit of its text. The two stay apart, however close together they lie."""
        changes = combined(self.changes, _explained(self.text, text, reason))
        return Proposal(self.based_on, text, reason, _numbered(changes or []))

    def without(self, accepted: Collection[int], rejected: Collection[int], saved: FileContent) -> "Proposal | None":
        """What is left to decide. `saved` is the file now, which may also have the person's own edits."""
        changes = remaining(self.changes, accepted, rejected)
        if not changes:
            return None
        text = applied(self.based_on.text, (change for change in self.changes if change.number in accepted))
        based_on = saved if saved.text == text else FileContent(text, checksum_of(text.encode()))
        return Proposal(based_on, applied(text, changes), self.reason, changes)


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
        """Apply some hunks to a file that has not changed since they were proposed, and discard the others."""
        proposal = self._waiting(name, proposal_id)
        if self._draft.read(name).hash != proposal.based_on.hash:
            raise StaleError(f"{name} has changed since this was proposed. Discard it, and ask again.")
        if accepted:
            self._save(name, FileContent(proposal.with_hunks(accepted), proposal.based_on.hash))
        self.put(name, None)

    def accept(self, name: str, proposal_id: str, numbers: Collection[int], edited: FileContent) -> None:
        """Save a text in which the editor has made some of the changes. Its hash is that of the file it began from."""
        with self._draft.lock:
            proposal = self._waiting(name, proposal_id)
            self.put(name, proposal.without(numbers, (), self._save(name, edited)))

    def reject(self, name: str, proposal_id: str, numbers: Collection[int]) -> None:
        with self._draft.lock:
            proposal = self._waiting(name, proposal_id)
            self.put(name, proposal.without((), numbers, proposal.based_on))

    def _waiting(self, name: str, proposal_id: str) -> Proposal:
        proposal = self.all().get(name)
        if not proposal or proposal.id != proposal_id:
            raise JarvisError("That proposal has been applied, discarded or replaced.")
        return proposal

    def _save(self, name: str, edited: FileContent) -> FileContent:
        text = marked_private(name, edited.text) if self._draft.metadata.private else edited.text
        return self._draft.save(name, text, edited.hash)


def _explained(old: str, new: str, reason: str) -> list[Change]:
    return [replace(change, reason=reason) for change in changes_between(old, new)]


def _numbered(changes: list[Change]) -> list[Change]:
    return [replace(change, number=number) for number, change in enumerate(changes)]


def _hunk(text: str, change: Change) -> Hunk:
    first = text.rfind("\n", 0, change.start) + 1
    is_whole_lines = first == change.start and all(part[-1:] in "\n" for part in (change.removed, change.inserted))
    last = change.end if is_whole_lines else (text.find("\n", change.end) + 1 or len(text))
    new = text[first : change.start] + change.inserted + text[change.end : last]
    return Hunk(
        start=text.count("\n", 0, first),
        before="".join(text[:first].splitlines(keepends=True)[-_CONTEXT_LINES:]),
        old=text[first:last].splitlines(keepends=True),
        new=new.splitlines(keepends=True),
        after="".join(text[last:].splitlines(keepends=True)[:_CONTEXT_LINES]),
    )
