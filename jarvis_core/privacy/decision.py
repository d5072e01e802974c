"""The one decision on which documents are private, from their marks now and from what is remembered.

A sync stores the result. The gate starts from it, and can only tighten it until the next sync.
"""

import os
import time
from collections import defaultdict
from dataclasses import dataclass, replace

from jarvis_core.lists import distinct
from jarvis_core.privacy.store import Mark, PrivacyRecord, private_contents
from jarvis_core.privacy.subjects import MarkSources, Subject
from jarvis_core.privacy.unmarking import was_taken_off

_HOW_TO_RELEASE = "If it need not be, run `jarvis set-meta {doc_id} --no-private`."
MERGED_REASON = "it is merged with a private paper"
_REASONS = {
    "flag": "you made it private",
    "tag": "you tagged it `{entry}`",
    "folder": "it is in {place}",
    "note": "the note is marked private",
    "entry": "its entry {entry} in {place} is private",
}
_LOST_REASONS = {
    "tag": "it was tagged `{entry}`",
    "folder": "it was in {place}",
    "note": "it was marked private before it was cut short or replaced",
    "entry": "its entry {entry} in {place} was private",
    "merge": "it was merged with a private paper",
    "earlier": "it was private before",
}


@dataclass(frozen=True)
class PrivacyReason:
    """Why a document is private."""

    reason: str
    warning: str | None = None
    """A warning for the person, if the document stays private although no mark says so any longer."""


@dataclass(frozen=True)
class Decision:
    private: dict[str, PrivacyReason]
    """Why each private document is private, by `doc_id`."""
    records: dict[str, PrivacyRecord]
    """What to remember for the next decision, by `doc_id`."""


def decide(subjects: list[Subject], remembered: dict[str, PrivacyRecord], sources: MarkSources) -> Decision:
    """Decide which of `subjects`, which must be all the library's documents, are private.

    The record of a document that has gone stays, and keeps its copies private.
    """
    records = _with_inherited(subjects, remembered)
    records = _with_absent_marks_lost(subjects, records)
    marked_now = {key for subject in subjects if _marks_now(subject) for key in subject.contents}
    released: set[str] = set()
    for subject in subjects:
        before = records.get(subject.doc_id)
        if before or subject.marks or subject.flag:
            record = _with_current_marks(subject, before or PrivacyRecord(private=False), sources, marked_now)
            records[subject.doc_id] = record
            if before and _asks_for_release(subject, before) and not record.marks:
                released.update(before.contents, subject.contents, subject.draws_on)
    if released:
        records = _without_contents(records, released, subjects)

    private = _private_ids(subjects, records)
    why_private = {}
    for subject in subjects:
        reviewed = records.get(subject.doc_id)
        if subject.doc_id in private:
            records[subject.doc_id] = _private_record(subject, reviewed or PrivacyRecord())
            why_private[subject.doc_id] = _why_private(subject, records[subject.doc_id], marked_now)
        elif reviewed and reviewed.private:
            records[subject.doc_id] = PrivacyRecord(
                private=False,
                earlier_contents=reviewed.earlier_contents,
                flag_seen=reviewed.flag_seen,
                turned_public=time.time(),
            )
    return Decision(why_private, records)


def is_plainly_public(subjects: list[Subject], records: dict[str, PrivacyRecord]) -> bool:
    """Whether these documents are public and have no bearing on any other, so that `decide` need not run."""
    private_ids = {doc_id for doc_id, record in records.items() if record.private}
    private = private_contents(records.values()) | private_ids
    for subject in subjects:
        keys = [subject.doc_id, *subject.inherits_from, *subject.contents]
        if _marks_now(subject) or subject.draws_on or not private.isdisjoint(keys):
            return False
    return True


def _with_inherited(subjects: list[Subject], remembered: dict[str, PrivacyRecord]) -> dict[str, PrivacyRecord]:
    """The remembered records, passed on to the documents that now hold their files.

    A document that takes over another's files takes over its record. One that splits off starts with a copy.
    """
    records = dict(remembered)
    present = {subject.doc_id for subject in subjects}
    for subject in subjects:
        for other_id in subject.inherits_from:
            other = remembered.get(other_id)
            if not (other and other.private):
                continue
            own = records.get(subject.doc_id, other)
            marks = distinct(own.marks + other.marks)
            contents = distinct(own.contents + other.contents)
            records[subject.doc_id] = replace(own, private=True, marks=marks, contents=contents)
            if other_id not in present:
                records[other_id] = PrivacyRecord(private=False, earlier_contents=other.earlier_contents)
    return records


def _with_absent_marks_lost(subjects: list[Subject], records: dict[str, PrivacyRecord]) -> dict[str, PrivacyRecord]:
    """The records, with the marks of every document that has gone set to lost.

    A file that is deleted and later turns up elsewhere then does not count as moved out of its private folder.
    """
    absent = records.keys() - {subject.doc_id for subject in subjects}
    return records | {doc_id: _with_marks_lost(records[doc_id]) for doc_id in absent}


def _with_marks_lost(record: PrivacyRecord) -> PrivacyRecord:
    return replace(record, marks=[replace(mark, lost=True) for mark in record.marks])


def _marks_now(subject: Subject) -> list[Mark]:
    is_flagged = subject.flag is not None and subject.flag.private
    return [Mark(kind="flag"), *subject.marks] if is_flagged else subject.marks


def _asks_for_release(subject: Subject, record: PrivacyRecord) -> bool:
    """Whether the person has given a `--no-private` that has not been acted on yet."""
    return subject.flag is not None and not subject.flag.private and subject.flag.at > record.flag_seen


def _with_current_marks(
    subject: Subject, record: PrivacyRecord, sources: MarkSources, marked_now: set[str]
) -> PrivacyRecord:
    """The record with the document's present marks, and with those that have gone without being taken off."""
    now = _marks_now(subject)
    is_explained = bool(now) or not marked_now.isdisjoint(subject.contents)
    lost = []
    for mark in record.marks:
        if any(_supersedes(present, mark) for present in now) or (mark.kind == "earlier" and is_explained):
            continue
        if _asks_for_release(subject, record) and not _entry_may_be_marked(mark, sources):
            continue
        if not was_taken_off(mark, subject, record, sources):
            lost.append(replace(mark, lost=True))
    if not now and _was_parted(subject, record):
        lost.append(Mark(kind="merge", lost=True))
    flag_seen = subject.flag.at if subject.flag else record.flag_seen
    reviewed = replace(record, marks=distinct(now + lost), flag_seen=flag_seen)
    if record.marks and not reviewed.marks:
        # The person has made public what the document says now, and not what they took out of it.
        earlier = [key for key in distinct(record.earlier_contents + record.contents) if key not in subject.contents]
        return replace(reviewed, contents=[], earlier_contents=earlier)
    return reviewed


def _was_parted(subject: Subject, record: PrivacyRecord) -> bool:
    """Whether a private document has just been parted from another, from which it may have had its privacy."""
    return record.private and not set(record.merged_with) <= {*subject.merged_with, *subject.inherits_from}


def _supersedes(present: Mark, old: Mark) -> bool:
    """Whether a mark that a document has now takes the place of a remembered one."""
    if present.kind != old.kind:
        return False
    # An entry gets a new key when its metadata changes, and a new place when its bibliography is moved.
    return old.kind != "entry" or present.place == old.place or present.entry == old.entry


def _entry_may_be_marked(mark: Mark, sources: MarkSources) -> bool:
    """Whether a bibliography's entry is still marked, or cannot be read just now.

    `--no-private` never loosens such a mark.
    """
    if mark.kind != "entry":
        return False
    is_unreadable = mark.place in sources.unreadable
    return sources.entries.get((mark.place, mark.entry), is_unreadable)


def _without_contents(
    records: dict[str, PrivacyRecord], released: set[str], subjects: list[Subject]
) -> dict[str, PrivacyRecord]:
    """The records without the contents that `--no-private` has released.

    A content stays private only if a marked document has it now.
    """
    still_marked = {key for subject in subjects if _has_marks(subject, records) for key in subject.contents}
    present = {key for subject in subjects for key in subject.contents}
    freed = released - still_marked
    freed_and_present = freed & present

    def without(keys: list[str], dropped: set[str]) -> list[str]:
        return [key for key in keys if key not in dropped]

    return {
        doc_id: replace(
            record,
            contents=without(record.contents, freed),
            known_as=without(record.known_as, freed),
            earlier_contents=without(record.earlier_contents, freed_and_present),
        )
        for doc_id, record in records.items()
    }


def _has_marks(subject: Subject, records: dict[str, PrivacyRecord]) -> bool:
    return subject.doc_id in records and bool(records[subject.doc_id].marks)


def _private_ids(subjects: list[Subject], records: dict[str, PrivacyRecord]) -> set[str]:
    """The ids of all private documents.

    Privacy spreads from the marked ones to each document that holds or has held their contents, or names them, and on
    from there.
    """
    contents_by_id: dict[str, list[str]] = defaultdict(list)
    for doc_id, record in records.items():
        contents_by_id[doc_id] += record.contents
    known_as = {doc_id: record.known_as for doc_id, record in records.items()}
    ids_by_key: dict[str, list[str]] = defaultdict(list)
    for subject in subjects:
        contents_by_id[subject.doc_id] += subject.contents
        known_as[subject.doc_id] = known_as.get(subject.doc_id, []) + subject.known_as
        for key in (*subject.draws_on, *subject.merged_with):
            ids_by_key[key].append(subject.doc_id)
    for doc_id, keys in contents_by_id.items():
        for key in keys:
            ids_by_key[key].append(doc_id)

    private: set[str] = set()
    waiting = [doc_id for doc_id, record in records.items() if record.marks]
    for record in records.values():
        waiting += [doc_id for key in record.earlier_contents for doc_id in ids_by_key.pop(key, [])]
    while waiting:
        doc_id = waiting.pop()
        if doc_id not in private:
            private.add(doc_id)
            keys = [doc_id, *contents_by_id[doc_id], *known_as[doc_id]]
            waiting += [other for key in keys for other in ids_by_key.pop(key, [])]
    return private


def _private_record(subject: Subject, record: PrivacyRecord) -> PrivacyRecord:
    """The record of a private document, with its present contents, paths and names added."""
    return replace(
        record,
        private=True,
        contents=distinct(record.contents + subject.contents),
        paths=subject.paths or record.paths,
        known_as=distinct(record.known_as + subject.known_as),
        merged_with=subject.merged_with,
        turned_public=0,
    )


def _why_private(subject: Subject, record: PrivacyRecord, marked_now: set[str]) -> PrivacyReason:
    for mark in record.marks:
        if mark.kind == "folder" and not mark.lost and not os.path.lexists(mark.entry):
            return PrivacyReason(f"its file was last known to be {mark.entry}")
        if not mark.lost or mark.kind == "flag":
            return PrivacyReason(_REASONS[mark.kind].format(place=mark.place, entry=mark.entry))
    if not marked_now.isdisjoint(subject.contents):
        return PrivacyReason("it is a copy of a private document")
    if subject.merged_with and not record.marks:
        return PrivacyReason(MERGED_REASON)
    if subject.draws_on and not record.marks:
        return PrivacyReason("it tells of a private document")
    reasons = [_LOST_REASONS[mark.kind].format(place=mark.place, entry=mark.entry) for mark in record.marks]
    reason = reasons[0] if reasons else "it has held the text of a private document"
    how_to_release = _HOW_TO_RELEASE.format(doc_id=subject.doc_id)
    return PrivacyReason(reason, warning=f"it stays private, because {reason}. {how_to_release}")
