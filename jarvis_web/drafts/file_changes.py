"""Renaming and deleting a draft's file, together with all that is kept about it."""

import unicodedata
from contextlib import suppress
from pathlib import Path

from jarvis_core.errors import UnreadableError, UsageError
from jarvis_web.drafts.draft import IMAGE_SUFFIXES, Draft
from jarvis_web.drafts.privacy import says_private
from jarvis_web.drafts.proposals import Proposals
from jarvis_web.drafts.unsaved import UnsavedCopies


def rename_file(draft: Draft, name: str, typed: str) -> str:
    """Rename a file, and give its new name. That keeps the old suffix if none was typed."""
    new_name = unicodedata.normalize("NFC", typed.strip())
    if not Path(new_name).suffix[1:].isalpha():
        new_name += Path(name).suffix
    if new_name == name:
        return name
    with draft.lock:
        if new_name.casefold() != name.casefold() and draft.has(new_name):
            raise UsageError(f"The draft already has {new_name}. Choose another name.")
        if name.lower().endswith(IMAGE_SUFFIXES):
            _rename_image(draft, name, new_name)
        else:
            _rename_text(draft, name, new_name)
    return new_name


def delete_file(draft: Draft, name: str) -> None:
    """Delete a file. A text, saved or not, stays in the history that a new file of that name will have."""
    with draft.editing_metadata():
        if name.lower().endswith(IMAGE_SUFFIXES):
            draft.existing_image(name).unlink()
            return
        if draft.names() == [name]:
            raise UsageError(f"{name} is the draft's only text. Delete the draft instead.")
        draft.delete(name)
        unsaved = UnsavedCopies(draft)
        for copy in reversed(unsaved.of(name)):
            draft.keep_version(name, copy.text)
        unsaved.drop_all(name)
        Proposals(draft).put(name, None)
        _drop_pdf(draft, name)


def _rename_image(draft: Draft, name: str, new_name: str) -> None:
    if Path(new_name).suffix.lower() != Path(name).suffix.lower():
        raise UsageError(f"The name must still end in {Path(name).suffix}, since that is the image's format.")
    draft.existing_image(name).rename(draft.image_path(new_name))


def _rename_text(draft: Draft, name: str, new_name: str) -> None:
    draft.path(new_name)  # Raises if a draft's file cannot have that name.
    proposals = Proposals(draft)
    proposal = proposals.all().get(name)
    with draft.editing_metadata() as metadata, suppress(UnreadableError):
        # Each format has a mark of its own, so another suffix could make a private file public.
        text = draft.read(name).text
        metadata.private |= says_private(name, text) and not says_private(new_name, text)
    draft.rename(name, new_name)
    UnsavedCopies(draft).move(name, new_name)
    if proposal:
        proposals.put(new_name, proposal)
        proposals.put(name, None)
    _drop_pdf(draft, name)


def _drop_pdf(draft: Draft, name: str) -> None:
    draft.safe_path(".pdf", f"{name}.pdf").unlink(missing_ok=True)
