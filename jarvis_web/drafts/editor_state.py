"""What an open editor needs to know about its file, which other tabs, programs and models can change."""

from dataclasses import dataclass, replace

from jarvis_core.home.files import checksum_of
from jarvis_web.drafts.draft import Draft, FileContent
from jarvis_web.drafts.proposals import Proposal, Proposals
from jarvis_web.drafts.text_changes import Change
from jarvis_web.drafts.unsaved import UnsavedCopies, UnsavedCopy


@dataclass(frozen=True)
class ShownProposal:
    id: str
    original: str
    """The text that the changes are placed in."""
    changes: list[Change]


@dataclass(frozen=True)
class EditorState:
    stamp: str
    """It changes whenever the rest does."""
    content: FileContent | None
    """None if there is no such file, which may still have unsaved text."""
    proposal: ShownProposal | None
    unsaved: list[UnsavedCopy]
    """What other tabs have left unsaved, latest first."""


def editor_state(draft: Draft, name: str, tab: str = "") -> EditorState:
    content = draft.read(name) if draft.path(name).exists() else None
    proposal = Proposals(draft).all().get(name)
    unsaved = [copy for copy in UnsavedCopies(draft).of(name) if copy.tab != tab]
    parts = [content.hash if content else "", proposal.id if proposal else "", *(str(copy.at) for copy in unsaved)]
    stamp = checksum_of(" ".join(parts).encode())
    return EditorState(stamp, content, _shown(proposal) if proposal else None, unsaved)


def browser_offsets(text: str, offsets: list[int]) -> dict[int, int]:
    """Each offset as JavaScript counts it, for which an emoji or a letter such as 𝑥 has a length of two."""
    converted = {}
    position = 0
    units = 0
    for offset in sorted(offsets):
        units += len(text[position:offset].encode("utf-16-le", "surrogatepass")) // 2
        position = offset
        converted[offset] = units
    return converted


def _shown(proposal: Proposal) -> ShownProposal:
    original = proposal.based_on.text
    offsets = browser_offsets(original, [change.start for change in proposal.changes])
    changes = [replace(change, start=offsets[change.start]) for change in proposal.changes]
    return ShownProposal(proposal.id, original, changes)
