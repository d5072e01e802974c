"""The `literature_notes` stage: write the notes that were asked for, and keep our part of the others current."""

import os
from dataclasses import replace
from pathlib import Path

from jarvis_core.errors import UnreadableError
from jarvis_core.home.files import stamp_at, write_json
from jarvis_core.model.literature_notes import NotesSummary, notes_summary, summary_file
from jarvis_core.snapshot.manifest import Manifest, intact_manifest
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.note_blocks import line_keys
from jarvis_pipeline.context import StageContext, StageReport
from jarvis_pipeline.notes.content import NoteContent
from jarvis_pipeline.notes.files import create_file, recover, replace_file
from jarvis_pipeline.notes.frontmatter import field_keys
from jarvis_pipeline.notes.merging import is_note_of, new_note, updated_note
from jarvis_pipeline.notes.papers import NotedPapers, are_links_pending
from jarvis_pipeline.notes.places import NotePlaces
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.literature_notes import LiteratureNote, changing_notes, notes_file, save_notes

VERSION = 1
"""Raise it when notes are to read otherwise, and the next sync brings them all up to date."""
_TRIES = 3


def write_notes(stage: StageContext) -> StageReport:
    """`done` counts the files that were written. What could not be is in the `NotesSummary`."""
    home = stage.home
    is_wanted = stage.settings.notes.output_dir and notes_file(home).exists()
    manifest = intact_manifest(home) if is_wanted else None
    if not manifest:
        summary_file(home).unlink(missing_ok=True)
        return StageReport(done=0)
    with changing_notes(home) as notes:
        summary = notes_summary(home)
        if summary.basis == _basis(manifest, notes) and not summary.problems:
            return StageReport(done=0)
        snapshot = Snapshot.current(home)
        writer = _Writer(stage, NotedPapers(snapshot, list(notes)), notes)
        writer.write_all()
        present = {doc_id: note.content for doc_id, note in notes.items() if note.path and not note.gone}
        basis = _basis(snapshot.manifest, notes, writer.stamps)
        write_json(summary_file(home), NotesSummary(basis, signature_of(present), len(present), writer.problems))
    return StageReport(done=writer.written)


def _basis(manifest: Manifest, notes: dict[str, LiteratureNote], stamps: dict[str, str] | None = None) -> str:
    """`stamps` are those of the files as a pass saw them. Without them, the files are looked at now."""
    stamps = stamps or {doc_id: stamp_at(note.path) for doc_id, note in notes.items()}
    states = [(doc_id, note.asked, note.content, stamps[doc_id]) for doc_id, note in notes.items()]
    return signature_of(VERSION, manifest.data_version, are_links_pending(manifest), states)


def _checksum_of(content: NoteContent) -> str:
    return signature_of(VERSION, content.fields, content.lines)


class _Writer:
    """One pass over the notes, which brings their records up to date as it goes."""

    def __init__(self, stage: StageContext, papers: NotedPapers, notes: dict[str, LiteratureNote]) -> None:
        self._stage = stage
        self._papers = papers
        self._notes = notes
        self._recovered: set[Path] = set()
        self.stamps = {doc_id: stamp_at(note.path) for doc_id, note in notes.items()}
        self.problems: dict[str, str] = {}
        self.written = 0

    def write_all(self) -> None:
        """Every note is found or given its name first, since notes link to each other by name."""
        paths = self._paths()
        names = {self._papers.by_id[doc_id].doc_id: Path(path).stem for doc_id, path in paths.items()}
        contents = {doc_id: self._papers.content(doc_id, names) for doc_id in paths}
        self._announce(contents)
        for done, (doc_id, path) in enumerate(paths.items(), 1):
            try:
                self._write(Path(path), contents[doc_id])
            except UnreadableError as error:
                self.problems[doc_id] = f"Left {path} as it is: {error}"
            except OSError as error:
                self.problems[doc_id] = f"Could not write {path}: {error.strerror}. The next sync tries again."
            if self.written:
                self._stage.session.progress("notes", 1, len(paths) - done)

    def _announce(self, contents: dict[str, NoteContent]) -> None:
        """Record the new keys before any file has them, or a crash in between would make them seem the person's."""
        announced = {
            doc_id: self._notes[doc_id].announcing(field_keys(content.fields))
            for doc_id, content in contents.items()
            if self._notes[doc_id].content != _checksum_of(content)
        }
        if announced:
            self._notes.update(announced)
            save_notes(self._stage.home, self._notes)

    def _paths(self) -> dict[str, str]:
        """Where each note is or will be. The note of a paper that has left the library is left alone."""
        held = {doc_id: note for doc_id, note in self._notes.items() if doc_id in self._papers.by_id}
        changed = [doc_id for doc_id, note in held.items() if not note.stamp or note.stamp != self.stamps[doc_id]]
        places = NotePlaces(self._stage.settings, self._papers.indexed_notes(changed))
        paths = {}
        for doc_id, recorded in held.items():
            note = self._notes[doc_id] = places.located(doc_id, recorded, self.stamps[doc_id])
            if note.path and not note.gone:
                paths[doc_id] = note.path
            elif note.asked:
                paths[doc_id] = places.free_path(self._papers.by_id[doc_id])
        return paths

    def _write(self, path: Path, content: NoteContent) -> None:
        doc_id = content.doc_id
        note = self._notes[doc_id]
        checksum = _checksum_of(content)
        if note.content == checksum and note.stamp and note.stamp == self.stamps[doc_id]:
            self._notes[doc_id] = replace(note, asked=False)
            return
        if self._papers.links_pending and not note.gone and note.links > content.links:
            # The links will come back, and what the person wrote under each must then still be there.
            self._notes[doc_id] = replace(note, asked=False)
            return
        # A link to a note stays a link.
        real_path = path.resolve()
        if real_path.parent not in self._recovered:
            recover(real_path.parent)
            self._recovered.add(real_path.parent)
        if note.gone:
            data = new_note(content)
            create_file(path, data)
            self.written += 1
        else:
            self._notes[doc_id] = replace(note, asked=False)
            data = self._update(real_path, content, note)
        # The stamp is taken first, so that it is never that of a later edit than the one that is checked.
        stamp = stamp_at(str(path))
        self.stamps[doc_id] = stamp if path.read_bytes() == data else ""
        self._notes[doc_id] = LiteratureNote(
            path=str(path),
            stamp=self.stamps[doc_id],
            content=checksum,
            links=content.links,
            lines=line_keys(content.lines),
            fields=field_keys(content.fields),
        )

    def _update(self, path: Path, content: NoteContent, note: LiteratureNote) -> bytes:
        """Bring the file up to date, starting again if the person saves it meanwhile. Returns what it then holds."""
        for _ in range(_TRIES):
            old = path.read_bytes()
            if not is_note_of(old, content.doc_id):
                continue
            new = updated_note(old, content, note)
            if new == old:
                return old
            if not os.access(path, os.W_OK):
                raise UnreadableError("it is read-only. Make it writable to have it kept current.")
            if replace_file(path, old, new):
                self.written += 1
                return new
        raise UnreadableError("another program is writing to it. The next sync tries again.")
