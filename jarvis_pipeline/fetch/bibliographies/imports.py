"""Following a reference manager: its last good state is kept, and read again when its file changes."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import ValidationError

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import adapter, write_bytes
from jarvis_core.home.paths import Home
from jarvis_core.model.bibliography_formats import CSL_JSON, RIS
from jarvis_core.model.sources import Source
from jarvis_pipeline.fetch.bibliographies.fields import CUT_SHORT
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Metadata, Reference

_IMPORTER_VERSION = 5
"""Raise it when the importers give other output, and the next sync reads every bibliography again."""


@dataclass(frozen=True)
class Imported:
    source: Source
    stamp: str = ""
    references: list[Reference] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problem: str | None = None
    """Why it cannot be read now. The references are then those of the last reading."""


def cache_path(home: Home, source: Source) -> Path:
    return home.derived / "imports" / f"{key_of(source.path)}.json"


def load_import(home: Home, source: Source, *, reread: bool = True) -> Imported:
    """Read a bibliography if its file has changed and `reread` allows it, or else return its last good state."""
    cached = _read_cache(home, source)
    statuses = [os.stat(path) for path in (source.path, f"{source.path}-wal") if os.path.exists(path)]
    stamp = key_of(_IMPORTER_VERSION, [(status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in statuses])
    if stamp == cached.stamp or not reread:
        return replace(cached, stamp=stamp)
    try:
        references, warnings = read_source(source)
    except (JarvisError, OSError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else error
        return replace(cached, stamp=stamp, problem=f"Could not read {source.path}: {reason}")
    imported = Imported(source, stamp, references, warnings)
    if any(warning.endswith(CUT_SHORT) for warning in warnings):
        imported = _with_cached_entries(imported, cached)
    write_bytes(cache_path(home, source), adapter(Imported).dump_json(imported, exclude_defaults=True))
    return imported


def without_moved_entries(imports: list[Imported]) -> list[Imported]:
    """Drop from a bibliography that has gone the entries that another has now, so that a moved one shows once."""
    gone = {imported.source for imported in imports if not os.path.exists(imported.source.path)}
    if not gone:
        return imports
    live = [imported for imported in imports if imported.source not in gone]
    elsewhere = {_entry_and_title(reference) for imported in live for reference in imported.references}

    def left_behind(imported: Imported) -> Imported:
        references = [reference for reference in imported.references if _entry_and_title(reference) not in elsewhere]
        return replace(imported, references=references)

    return [left_behind(imported) if imported.source in gone else imported for imported in imports]


def _read_cache(home: Home, source: Source) -> Imported:
    """The last good state, or an empty one. Every sync reads it, so it is parsed straight into its records."""
    try:
        cached: Imported = adapter(Imported).validate_json(cache_path(home, source).read_bytes())
    except (FileNotFoundError, ValidationError):
        return Imported(source)
    return cached


def _entry_and_title(reference: Reference) -> tuple[str, str | None]:
    return reference.entry, reference.metadata.title


def _with_cached_entries(partial: Imported, cached: Imported) -> Imported:
    """An export that was cut short has not deleted the entries that it lacks."""
    read = {reference.key for reference in partial.references if reference.metadata != Metadata(origin="bibtex")}
    missing = {reference.key: reference for reference in cached.references if reference.key not in read}
    if not missing:
        return partial
    references = [reference for reference in partial.references if reference.key not in missing]
    problem = f"{partial.source.path} ends in the middle of an entry. What it held before stays until it is whole."
    return replace(partial, references=[*references, *missing.values()], problem=problem)


def read_source(source: Source) -> tuple[list[Reference], list[str]]:
    if source.kind == "zotero":
        from jarvis_pipeline.fetch.bibliographies.zotero import read_zotero

        return read_zotero(Path(source.path)), []
    if source.kind == RIS.name:
        from jarvis_pipeline.fetch.bibliographies.ris import read_ris

        return read_ris(Path(source.path))
    if source.kind == CSL_JSON.name:
        from jarvis_pipeline.fetch.bibliographies.csl_json import read_csl_json

        return read_csl_json(Path(source.path))
    from jarvis_pipeline.fetch.bibliographies.bibtex import read_bibtex

    return read_bibtex(Path(source.path))
