"""Following a reference manager: its last good state is kept, and read again when its file changes."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import read_cached, write_json
from jarvis_core.home.paths import Home
from jarvis_pipeline.fetch.bibliographies.fields import CUT_SHORT
from jarvis_pipeline.store.choices import Source
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Metadata, Reference

_IMPORTER_VERSION = 2
"""Raise it when the importers give other output, and the next sync reads every bibliography again."""


@dataclass(frozen=True)
class Imported:
    source: Source
    stamp: str = ""
    references: list[Reference] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problem: str | None = None
    """Why it cannot be read now. The references are then those of the last reading."""


def kept_at(home: Home, source: Source) -> Path:
    return home.derived / "imports" / f"{key_of(source.path)}.json"


def follow(home: Home, source: Source, *, reread: bool = True) -> Imported:
    kept = read_cached(kept_at(home, source), Imported, Imported(source))
    found = [os.stat(path) for path in (source.path, f"{source.path}-wal") if os.path.exists(path)]
    stamp = key_of(_IMPORTER_VERSION, [(status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in found])
    if stamp == kept.stamp or not reread:
        return replace(kept, stamp=stamp)
    try:
        references, warnings = _read(source)
    except (JarvisError, OSError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else error
        return replace(kept, stamp=stamp, problem=f"Could not read {source.path}: {reason}")
    imported = Imported(source, stamp, references, warnings)
    if any(warning.endswith(CUT_SHORT) for warning in warnings):
        imported = _with_entries_kept(imported, kept)
    write_json(kept_at(home, source), imported)
    return imported


def without_moved_entries(imports: list[Imported]) -> list[Imported]:
    """A bibliography that has gone keeps only the entries that no other has now, so that a moved one shows once."""
    gone = {imported.source for imported in imports if not os.path.exists(imported.source.path)}
    live = [imported for imported in imports if imported.source not in gone]
    elsewhere = {(one.entry, one.metadata.title) for imported in live for one in imported.references} if gone else set()

    def left_behind(imported: Imported) -> Imported:
        kept = [one for one in imported.references if (one.entry, one.metadata.title) not in elsewhere]
        return replace(imported, references=kept)

    return [left_behind(imported) if imported.source in gone else imported for imported in imports]


def _with_entries_kept(partial: Imported, kept: Imported) -> Imported:
    """An export that was cut short has not deleted the entries that it lacks."""
    read = {reference.key for reference in partial.references if reference.metadata != Metadata(origin="bibtex")}
    lacking = {reference.key: reference for reference in kept.references if reference.key not in read}
    if not lacking:
        return partial
    references = [reference for reference in partial.references if reference.key not in lacking]
    problem = f"{partial.source.path} ends in the middle of an entry. What it held before stays until it is whole."
    return replace(partial, references=[*references, *lacking.values()], problem=problem)


def _read(source: Source) -> tuple[list[Reference], list[str]]:
    if source.kind == "zotero":
        from jarvis_pipeline.fetch.bibliographies.zotero import read_zotero

        return read_zotero(Path(source.path)), []
    from jarvis_pipeline.fetch.bibliographies.bibtex import read_bibtex

    return read_bibtex(Path(source.path))
