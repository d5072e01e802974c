"""Which `doc_id` each note had before. A file that cannot be read, and so has no text to go by, counts as a note."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field, replace
from itertools import count

from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable, write_portable
from jarvis_core.lists import distinct
from jarvis_core.text.sketches import overlap, samples, similarity
from jarvis_pipeline.calendar_days import now_in_utc
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.store.keys import key_of

_MIN_SIMILARITY_IN_PLACE = 0.8
_MIN_OVERLAP_AFTER_MOVE = 0.6
_SAME_PATH_BONUS = 0.25
# A word pair that more than this many changed notes share comes from a template, and identifies none.
_MAX_NOTES_PER_SAMPLE = 50


@dataclass(frozen=True)
class KnownNote:
    """A note as the last sync that could read it found it."""

    path: str
    content: str = ""
    sketch: str = ""
    present: bool = True
    added: float = 0
    former_ids: list[str] = field(default_factory=list)
    first_seen: str | None = None
    """When it got its id."""

    @property
    def name(self) -> str:
        return os.path.basename(self.path)


def id_of_path(resolved: str, attempt: int = 0) -> str:
    """The id of a note that is first seen at this path."""
    key = key_of("path", resolved, attempt) if attempt else key_of("path", resolved)
    return key[:12]


class NoteIds:
    """The ids given to notes so far. It is the user's data: their edits, and conversations, attach to these ids."""

    def __init__(self, home: Home) -> None:
        self._root = home.root
        self.path = home.user / "notes.json"
        self._stored = read_portable(home.root, self.path, dict[str, KnownNote], {})
        self.known = dict(self._stored)

    def unread_ids(self) -> dict[str, str]:
        """The id of each file that has never been read, by its path."""
        return {known.path: doc_id for doc_id, known in self.known.items() if not known.sketch}

    def identify(self, works: list[Work], taken: set[str], among: Collection[str] | None = None) -> None:
        """Give each work its id, which is none of `taken`. With `among`, notes at other paths are known to be there."""
        for doc_id in taken & self.known.keys():
            del self.known[doc_id]
        free = {
            doc_id: known
            for doc_id, known in self.known.items()
            if among is None or known.path in among or not known.present
        }
        notes = [_as_known(work) for work in works]
        matching = _Matching(notes, free)
        for doc_id in matching.free:
            self.known[doc_id] = replace(self.known[doc_id], present=False)
        for index, (work, note) in enumerate(zip(works, notes, strict=True)):
            work.doc_id = matching.ids.get(index, "")
            if not work.doc_id:
                work.doc_id = self._fresh_id(work, taken)
                work.split_from = matching.resembles[index]
            old = self.known.get(work.doc_id, note)
            former_ids = distinct(old.former_ids + matching.originals[index])
            work.former_ids = [doc_id for doc_id in former_ids if doc_id in matching.free]
            work.added = max(old.added, note.added)
            work.first_seen = old.first_seen if work.doc_id in self.known else now_in_utc()
            has_become_unreadable = old.sketch and not note.sketch
            last_read = replace(old, path=note.path, present=True) if has_become_unreadable else note
            self.known[work.doc_id] = replace(
                last_read, added=work.added, former_ids=work.former_ids, first_seen=work.first_seen
            )

    def save(self) -> None:
        if self.known != self._stored or not self.path.exists():
            write_portable(self._root, self.path, self.known)

    def _fresh_id(self, work: Work, taken: set[str]) -> str:
        file = work.items[0].file
        options = (id_of_path(file.resolved if file else "", attempt) for attempt in count())
        return next(doc_id for doc_id in options if doc_id not in self.known and doc_id not in taken)


class _Matching:
    """Pairs the notes that are there now with those that were, on the surest evidence first."""

    def __init__(self, notes: list[KnownNote], free: dict[str, KnownNote]) -> None:
        self._notes = notes
        self._unpaired = dict(enumerate(notes))
        self.free = dict(free)
        """The earlier notes that no present note is paired with, by id."""
        self.ids: dict[int, str] = {}
        """The id of each paired note, by its index in `notes`."""
        self.resembles: dict[int, list[str]] = defaultdict(list)
        """The ids of the earlier notes that share much of a note's text, by its index."""
        self.originals: dict[int, list[str]] = defaultdict(list)
        """The ids of the deleted notes that a note is a copy of, by its index."""

        self._pair_by(lambda note: (note.path, note.content))
        self._pair_by(lambda note: note.path, _is_lightly_edited)
        # A note without content gets an empty key here, and is not paired.
        self._pair_by(lambda note: note.content and (note.content, *note.path.split("/")[-2:]))
        self._pair_by(lambda note: note.content and (note.content, note.name))
        self._pair_by(lambda note: note.content)
        self._pair_edited()
        self._pair_by(lambda note: note.path)
        self._pair_in_moved_folders(free)
        self._find_originals()

    def _pair(self, index: int, doc_id: str) -> None:
        self.ids[index] = doc_id
        del self._unpaired[index], self.free[doc_id]

    def _pair_by(
        self, key: Callable[[KnownNote], Hashable], agree: Callable[[KnownNote, KnownNote], bool] = lambda *_: True
    ) -> None:
        """Pair notes with the same key, unless it is empty. A note that was there last time goes first."""
        if not self._unpaired:
            return
        by_key: dict[Hashable, list[str]] = defaultdict(list)
        for doc_id in sorted(self.free, key=lambda doc_id: self.free[doc_id].present):
            by_key[key(self.free[doc_id])].append(doc_id)
        for index, note in list(self._unpaired.items()):
            options = by_key.get(key(note)) if key(note) else None
            if options and agree(note, self.free[options[-1]]):
                self._pair(index, options.pop())

    def _pair_edited(self) -> None:
        """A note that was both changed and moved since the last sync is known by the words that it has kept."""
        ids_by_sample: dict[str, list[str]] = defaultdict(list)
        for doc_id, known in self.free.items():
            if known.present:
                for sample in samples(known.sketch):
                    ids_by_sample[sample].append(doc_id)
        scored = []
        for index, note in self._unpaired.items():
            groups = [ids_by_sample[sample] for sample in samples(note.sketch)]
            candidates = {doc_id for group in groups if len(group) <= _MAX_NOTES_PER_SAMPLE for doc_id in group}
            for doc_id in sorted(candidates):
                old = self.free[doc_id]
                if overlap(note.sketch, old.sketch) >= _MIN_OVERLAP_AFTER_MOVE:
                    bonus = _SAME_PATH_BONUS if note.path == old.path else 0
                    scored.append((similarity(note.sketch, old.sketch) + bonus, index, doc_id))
                    self.resembles[index].append(doc_id)
        for _, index, doc_id in sorted(scored, reverse=True):
            if index in self._unpaired and doc_id in self.free:
                self._pair(index, doc_id)

    def _pair_in_moved_folders(self, before: dict[str, KnownNote]) -> None:
        """A note that was rewritten or emptied has gone where the others of its folder went."""
        moves = {
            os.path.dirname(before[doc_id].path): os.path.dirname(self._notes[index].path)
            for index, doc_id in self.ids.items()
            if before[doc_id].path != self._notes[index].path
        }
        moved = {old: new for old, new in moves.items() if not os.path.isdir(old)}

        def place_after_move(note: KnownNote) -> tuple[str, str]:
            folder = os.path.dirname(note.path)
            return moved.get(folder, folder), note.name

        self._pair_by(place_after_move)

    def _find_originals(self) -> None:
        """Where a folder was copied, synced and then deleted, each copy takes over from its original."""
        copies = {(note.content, note.name): index for index, note in enumerate(self._notes) if note.content}
        for doc_id, known in self.free.items():
            index = copies.get((known.content, known.name))
            if index is not None and known.present and not os.path.isdir(os.path.dirname(known.path)):
                self.originals[index].append(doc_id)


def _is_lightly_edited(note: KnownNote, old: KnownNote) -> bool:
    return similarity(note.sketch, old.sketch) >= _MIN_SIMILARITY_IN_PLACE


def _as_known(work: Work) -> KnownNote:
    item = min(work.items, key=lambda item: item.source)
    note = item.reading.note if item.reading else None
    return KnownNote(
        path=item.file.path if item.file else item.source,
        content=next(iter(item.contents), ""),
        sketch=note.sketch if note else "",
        added=max(item.added for item in work.items),
    )
