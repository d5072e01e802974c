"""Holdings: each file, and each reference without one, with what is known about it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from jarvis_core.digests import Digests
from jarvis_core.documents import DIGEST_MARK, NOTE_SUFFIXES
from jarvis_core.identifiers import canonical_ids
from jarvis_core.names import titles_agree
from jarvis_core.privacy import in_private_folder
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.convert.notes import EMPTY
from jarvis_pipeline.fetch.survey import Survey, added_file
from jarvis_pipeline.keys import key_of
from jarvis_pipeline.records import Metadata, Reading, Reference
from jarvis_pipeline.store.catalog import File
from jarvis_pipeline.store.choices import Addition

NO_TEXT_LAYER = "it has no text layer. Install the `ocr` extra and run `jarvis-pipeline sync` again."


@dataclass(frozen=True, kw_only=True)
class Holding:
    source: str
    file: File | None = None
    reading: Reading | None = None
    error: str | None = None
    """With a reading, that is of the last content that could be indexed."""
    private: bool = False
    references: list[Reference] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    added: float = 0
    addition: Addition | None = None
    draws_on: list[str] = field(default_factory=list)
    """The files that it draws on: the bibliographies that describe it, or the reader's files that a digest names."""

    @property
    def is_note(self) -> bool:
        return self.file is not None and self.file.path.lower().endswith((*NOTE_SUFFIXES, ".docx"))

    @property
    def readable_path(self) -> str | None:
        current = self.file and self.reading and not self.file.offline and self.file.key == self.reading.key
        return self.file.path if self.file and current else None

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
    def file_name(self) -> str:
        return os.path.splitext(os.path.basename(self.source))[0]


def collect_holdings(bench: Bench, survey: Survey, files: list[File]) -> list[Holding]:
    keys = {key for file in files for key in (file.key, file.sound_key) if key}
    readings = bench.store.readings.get(keys, without=("texts", "margins"))
    by_path = {file.path: holding for file in files if (holding := _of_file(bench, file, readings))}
    records = []
    for record, paths in _references(bench, survey):
        if not _attach(by_path, record, paths):
            records.append(replace(record, reading=_reading_of(record.references[0])))
    for addition in survey.choices.additions.values():
        if held := by_path.get(path := added_file(bench.home, addition) or ""):
            source = addition.url if addition.url and path.endswith(".html") else held.source
            urls = [addition.url] if addition.url else []
            by_path[path] = replace(held, source=source, added=addition.at, addition=addition, urls=urls)
    stored = bench.store.readings.keys() if records else set()
    with bench.store.readings.adding() as new:
        new += {r.reading.key: r.reading for r in records if r.reading and r.reading.key not in stored}.values()
    return _with_private_copies([*by_path.values(), *records])


def _of_file(bench: Bench, file: File, readings: dict[str, Reading]) -> Holding | None:
    private = in_private_folder(file.path, bench.settings.chat.private_vault_dirs, file.resolved)
    holding = Holding(source=file.path, file=file, private=private)
    reading = readings.get(file.key or "")
    error = file.error or (reading.error if reading else None)
    emptied = error == EMPTY and holding.is_note
    if not reading or error:
        reading = None if emptied else readings.get(file.sound_key or "")
    if not (reading or error):
        return None
    if reading and DIGEST_MARK in reading.properties:
        named = (pair.value for pair in reading.properties if pair.key == "digest")
        holding = replace(holding, draws_on=Digests(bench.home).files_named_in(next(named, "")))
    return replace(holding, reading=reading, error=error, private=private or bool(reading and reading.private))


def _references(bench: Bench, survey: Survey) -> Iterator[tuple[Holding, list[str]]]:
    """Each as a holding of its own, with the files that it may describe instead."""
    for imported in survey.imports:
        private = in_private_folder(imported.source.path, bench.settings.chat.private_vault_dirs)
        for reference in imported.references:
            record = Holding(source=reference.source, references=[reference], draws_on=[imported.source.path])
            yield replace(record, private=private or "private" in reference.tags), reference.attachments
    for addition in survey.choices.additions.values():
        if added := addition.reference:
            record = Holding(source=added.source, references=[added], added=addition.at, addition=addition)
            yield record, [added_file(bench.home, addition) or ""]


def _attach(by_path: dict[str, Holding], record: Holding, paths: list[str]) -> bool:
    """Describe the first readable attachment by the reference. Others, such as supplements, stay works of their own."""
    described, (reference,) = False, record.references
    for path in paths:
        if not (held := by_path.get(path)):
            continue
        # Several chapters may point to one book.
        claims = [other.metadata.title for other in held.references if other.metadata.title]
        is_free = all(titles_agree(title, reference.metadata.title) for title in claims)
        own = replace(reference, annotations=[one for one in reference.annotations if one.file == path])
        if held.reading and is_free and not described:
            described = True
        else:
            own = replace(own, key="", citation_key=None, metadata=Metadata(origin=reference.metadata.origin))
        by_path[path] = replace(
            held,
            references=[*held.references, own],
            private=held.private or record.private,
            added=record.added,
            draws_on=held.draws_on + record.draws_on,
        )
    return described


def _reading_of(reference: Reference) -> Reading:
    title, abstract = reference.metadata.title or reference.citation_key, reference.metadata.abstract
    key = key_of(title, abstract)
    return Reading(key=key, text_key=key, metadata=[Metadata(title=title)], texts=[abstract or ""])


def _with_private_copies(holdings: list[Holding]) -> list[Holding]:
    def contents(holding: Holding) -> set[str]:
        return holding.file.traits(holding.text_key) if holding.file else set()

    private = {key for holding in holdings if holding.private for key in contents(holding)}
    if not private:
        return holdings
    return [replace(one, private=True) if not private.isdisjoint(contents(one)) else one for one in holdings]
