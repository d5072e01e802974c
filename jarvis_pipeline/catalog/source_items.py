"""Holdings: each file, and each reference without one, with what is known about it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from jarvis_core.model.documents import BibEntry
from jarvis_core.model.formats import NOTE_SUFFIXES
from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.model.sources import Source
from jarvis_core.privacy.folders import inode_of, private_folder
from jarvis_core.privacy.marks import is_private_label
from jarvis_core.privacy.store import Mark
from jarvis_core.text.names import titles_agree
from jarvis_pipeline.catalog.inputs import CatalogInputs, added_file
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.formats.notes import EMPTY
from jarvis_pipeline.store.catalog import ScannedFile
from jarvis_pipeline.store.choices import Addition
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Metadata, Reference
from jarvis_pipeline.store.tables.readings import READINGS, Reading

NO_TEXT_LAYER = "it has no text layer. Install the `ocr` extra and run `jarvis sync` again."


@dataclass(frozen=True, kw_only=True)
class SourceItem:
    source: str
    file: ScannedFile | None = None
    reading: Reading | None = None
    error: str | None = None
    """With a reading, that is of the last content that could be indexed."""
    marks: list[Mark] = field(default_factory=list)
    copies_private: bool = False
    """Whether another holding with the same content is marked."""
    references: list[Reference] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    added: float = 0
    addition: Addition | None = None
    bibliographies: list[str] = field(default_factory=list)
    bib_entries: list[BibEntry] = field(default_factory=list)
    missing_files: list[str] = field(default_factory=list)
    """The attachments that its entry lists, where none of them is there."""

    @property
    def private(self) -> bool:
        return bool(self.marks) or self.copies_private

    @property
    def is_note(self) -> bool:
        return self.file is not None and self.file.path.lower().endswith(NOTE_SUFFIXES)

    @property
    def is_supplement(self) -> bool:
        """Whether its text says so. A file that an entry describes is that entry's work, whatever it looks like."""
        is_described = any(reference.key for reference in self.references)
        return self.reading is not None and self.reading.is_supplement and not is_described

    @property
    def readable_path(self) -> str | None:
        """Where the bytes of its reading are now. A paper that only waits for a newer reader still has them."""
        if not self.file or not self.reading or self.file.offline:
            return None
        has_same_bytes = self.file.sha256 == self.reading.sha256
        waits_for_reader = has_same_bytes and not self.is_note and not self.error
        return self.file.path if self.file.key == self.reading.key or waits_for_reader else None

    @property
    def metadata(self) -> list[Metadata]:
        own = self.reading.metadata if self.reading and self.file else []
        return [*(reference.metadata for reference in self.references), *own]

    @cached_property
    def identifiers(self) -> list[str]:
        return canonical_ids(*(value for found in self.metadata for value in (found.doi, found.arxiv_id)))

    @property
    def titles(self) -> list[str]:
        return [found.title for found in self.metadata if found.title]

    @property
    def text_key(self) -> str | None:
        """None without a text, since all such would count as copies of each other."""
        return self.reading.text_key if self.reading and self.reading.text_key != key_of("") else None

    @property
    def contents(self) -> list[str]:
        """The keys by which a copy of its file is known. All empty files are alike, and are no copies."""
        if not self.file:
            return []
        if self.is_note and self.reading:
            return [self.text_key or self.reading.key.partition(".")[0]]
        is_empty = (self.error or "").startswith(EMPTY)
        return [key for key in (self.text_key, None if is_empty else self.file.sha256) if key]

    @property
    def proofs(self) -> list[str]:
        """Holdings that share one are the same paper."""
        text = [self.reading.text_key] if self.reading and self.file else []
        return text + [reference.key for reference in self.references if reference.key]

    @property
    def file_name(self) -> str:
        return os.path.splitext(os.path.basename(self.source))[0]


def collect_items(stage: StageContext, inputs: CatalogInputs, files: list[ScannedFile]) -> list[SourceItem]:
    keys = {key for file in files for key in (file.key, file.sound_key) if key}
    readings = stage.batches(READINGS).get(keys, without=("texts", "mended", "margins"))
    by_path = {file.path: item for file in files if (item := _of_file(stage, file, readings))}
    records = []
    for record, paths in _references(stage, inputs):
        if not _attach(by_path, record, paths):
            records.append(_without_a_file(stage, record, by_path))
    for addition in inputs.choices.additions.values():
        if held := by_path.get(path := added_file(stage.home, addition) or ""):
            source = addition.url if addition.url and path.endswith(".html") else held.source
            urls = [addition.url] if addition.url else []
            by_path[path] = replace(held, source=source, added=addition.at, addition=addition, urls=urls)
    stored = stage.batches(READINGS).keys() if records else set()
    with stage.batches(READINGS).adding() as new:
        new += {r.reading.key: r.reading for r in records if r.reading and r.reading.key not in stored}.values()
    return _with_private_copies([*by_path.values(), *records])


def is_marked(reference: Reference) -> bool:
    labels = (*reference.tags, *reference.part_tags, *reference.collections)
    return reference.private or any(map(is_private_label, labels))


def _of_file(stage: StageContext, file: ScannedFile, readings: dict[str, Reading]) -> SourceItem | None:
    item = SourceItem(source=file.path, file=file)
    reading = readings.get(file.key or "")
    error = file.error or (reading.error if reading else None)
    emptied = error == EMPTY and item.is_note
    if not reading or error:
        reading = None if emptied else readings.get(file.sound_key or "")
    if not (reading or error):
        return None
    marks = _folder_marks(stage, file.path, file.resolved)
    if reading and reading.private:
        marks.append(Mark(kind="note", note=reading.note))
    return replace(item, reading=reading, error=error, marks=marks)


def _folder_marks(stage: StageContext, path: str, resolved: str | None = None) -> list[Mark]:
    folder = private_folder(path, stage.settings.chat.private_vault_dirs, resolved)
    return [Mark(kind="folder", place=folder, entry=path, inode=inode_of(folder))] if folder else []


def _of_reference(stage: StageContext, source: Source, reference: Reference, source_marks: list[Mark]) -> SourceItem:
    """An entry is as private as the work itself, which is its first attachment, even where that is not there."""
    marks = source_marks + [mark for path in reference.attachments[:1] for mark in _folder_marks(stage, path)]
    if is_marked(reference):
        marks.append(Mark(kind="entry", place=source.path, entry=reference.entry))
    written = [] if reference.checksum is None else [BibEntry(source.path, reference.entry, reference.checksum)]
    return SourceItem(
        source=reference.source, references=[reference], marks=marks, bibliographies=[source.path], bib_entries=written
    )


def _without_a_file(stage: StageContext, record: SourceItem, by_path: dict[str, SourceItem]) -> SourceItem:
    (reference,) = record.references
    is_stranded = not any(path in by_path for path in reference.attachments)
    others = [mark for path in reference.attachments[1:] for mark in _folder_marks(stage, path)]
    return replace(
        record,
        reading=_reading_of(reference),
        marks=record.marks + others,
        missing_files=reference.attachments if is_stranded else [],
    )


def _references(stage: StageContext, inputs: CatalogInputs) -> Iterator[tuple[SourceItem, list[str]]]:
    """Each as a holding of its own, with the files that it may describe instead."""
    for imported in inputs.imports:
        source_marks = _folder_marks(stage, imported.source.path)
        for reference in imported.references:
            yield _of_reference(stage, imported.source, reference, source_marks), reference.attachments
    for addition in inputs.choices.additions.values():
        if added := addition.reference:
            record = SourceItem(source=added.source, references=[added], added=addition.at, addition=addition)
            yield record, [added_file(stage.home, addition) or ""]


def _attach(by_path: dict[str, SourceItem], record: SourceItem, paths: list[str]) -> bool:
    """Describe the first readable attachment by the reference, a supplement last. Others stay works of their own."""
    described, (reference,) = False, record.references
    held_paths = [path for path in paths if path in by_path]
    for path in sorted(held_paths, key=lambda path: by_path[path].is_supplement):
        held = by_path[path]
        # Several chapters may point to one book.
        claims = [other.metadata.title for other in held.references if other.metadata.title]
        is_free = all(titles_agree(title, reference.metadata.title) for title in claims)
        own = replace(reference, annotations=[one for one in reference.annotations if one.file == path])
        if held.reading and is_free and not described:
            described = True
        else:
            own = replace(own, key="", hints=[], citation_key=None, metadata=Metadata(origin=reference.metadata.origin))
        by_path[path] = replace(
            held,
            references=[*held.references, own],
            marks=held.marks + record.marks,
            added=record.added,
            bibliographies=held.bibliographies + record.bibliographies,
            bib_entries=held.bib_entries + record.bib_entries,
        )
    return described


def _reading_of(reference: Reference) -> Reading:
    title, abstract = reference.metadata.title or reference.citation_key, reference.metadata.abstract
    key = key_of(title, abstract)
    return Reading(key=key, text_key=key, metadata=[Metadata(title=title)], texts=[abstract or ""])


def _with_private_copies(items: list[SourceItem]) -> list[SourceItem]:
    private = {key for item in items if item.marks for key in item.contents}
    if not private:
        return items
    return [one if private.isdisjoint(one.contents) else replace(one, copies_private=True) for one in items]
