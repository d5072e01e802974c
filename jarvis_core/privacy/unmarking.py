"""Telling a mark that the person took off from one that was lost."""

import os
from pathlib import Path

from jarvis_core.privacy.folders import in_private_folder, inode_of
from jarvis_core.privacy.marks import NoteMark
from jarvis_core.privacy.store import Mark, PrivacyRecord
from jarvis_core.privacy.subjects import MarkSources, Subject
from jarvis_core.text.sketches import overlap

SAME_NOTE = 0.5
"""A note is an edited version of another if this much of the shorter is in the longer."""


def was_taken_off(mark: Mark, subject: Subject, record: PrivacyRecord, sources: MarkSources) -> bool:
    """Whether the person has removed a remembered mark on purpose, so that the document may turn public."""
    if mark.kind == "entry":
        return sources.entries.get((mark.place, mark.entry)) is False
    if mark.kind == "tag":
        return mark.entry in subject.removed_tags
    if mark.kind == "note":
        return _note_was_unmarked(mark, subject.note)
    if mark.kind == "folder":
        return _left_its_folder(mark, subject, record, sources)
    return False


def _note_was_unmarked(mark: Mark, now: NoteMark | None) -> bool:
    """Whether the person took the mark out of a note.

    Either only the mark has gone, or the note was edited in a way that no truncation or replacement explains.
    """
    if not (mark.note and now) or now.broken:
        return False
    if now.unmarked_key == mark.note.unmarked_key:
        return True
    return not mark.lost and now.length >= mark.note.mark_end and overlap(now.sketch, mark.note.sketch) >= SAME_NOTE


def _left_its_folder(mark: Mark, subject: Subject, record: PrivacyRecord, sources: MarkSources) -> bool:
    """Whether the person took a document out of its private folder.

    Either they moved the file out of a folder that is still there, or they took the folder out of the setting.
    """
    if not subject.paths:
        return False
    if not in_private_folder(mark.place, sources.private_dirs):
        return sources.dirs_are_set and any(path in record.paths for path in subject.paths)
    suffix = os.path.splitext(mark.entry)[1].lower()
    arrived = [path for path in subject.paths if path.lower().endswith(suffix) and path not in record.paths]
    was_renamed = any(inode_of(folder) == mark.inode for path in arrived for folder in Path(path).parents)
    has_left = not os.path.lexists(mark.entry) and mark.entry not in sources.unreadable
    return bool(arrived) and has_left and os.path.isdir(mark.place) and not (was_renamed or mark.lost)
