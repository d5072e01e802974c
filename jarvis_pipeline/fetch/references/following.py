"""Following a reference manager: its last good state is kept, and read again when its file changes."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.files import read_cached, write_json
from jarvis_core.home import Home
from jarvis_pipeline.keys import key_of
from jarvis_pipeline.records import Reference
from jarvis_pipeline.store.batches import READER_VERSION
from jarvis_pipeline.store.choices import Source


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
    stamp = key_of(READER_VERSION, [(status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in found])
    if stamp == kept.stamp or not reread:
        return replace(kept, stamp=stamp)
    try:
        references, warnings = _read(source)
    except (JarvisError, OSError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else error
        return replace(kept, stamp=stamp, problem=f"Could not read {source.path}: {reason}")
    imported = Imported(source, stamp, references, warnings)
    write_json(kept_at(home, source), imported)
    return imported


def _read(source: Source) -> tuple[list[Reference], list[str]]:
    if source.kind == "zotero":
        from jarvis_pipeline.fetch.references.zotero import read_zotero

        return read_zotero(Path(source.path)), []
    from jarvis_pipeline.fetch.references.bibtex import read_bibtex

    return read_bibtex(Path(source.path))
