"""Finding damage in what Jarvis can rebuild."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from jarvis_core.encoders.cache import find_encoder
from jarvis_core.home.files import checksum, stored_files
from jarvis_core.home.locks import writing
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import current_folder, intact_manifest
from jarvis_pipeline.index.verification import snapshot_faults
from jarvis_pipeline.store.catalog import Catalog


@dataclass(frozen=True)
class Damage:
    subject: str
    description: str
    discard: Path | None = None
    """What has to go before a sync can make it again."""


def find_damage(home: Home, settings: Settings) -> list[Damage]:
    if not home.derived.exists() and not home.user.exists():
        return []
    with writing(home):
        return [*_snapshot_damage(home), *_batch_damage(home), *_model_damage(home, settings), *_history_damage(home)]


def _snapshot_damage(home: Home) -> Iterator[Damage]:
    if current_folder(home):
        for fault in snapshot_faults(home, read_everything=True):
            yield Damage("snapshot", fault.partition(" Run `")[0])
    elif Catalog(home).path.exists() or (home.user / "documents.json").exists():
        yield Damage("snapshot", "The library has documents but no snapshot.")


def _batch_damage(home: Home) -> Iterator[Damage]:
    """Check the catalog, and every file named `time-size-checksum.parquet`, whichever table it belongs to."""
    for path in stored_files(home.derived, "**/[0-9]*-*-*.parquet"):
        if not path.stem.endswith(f"-{checksum(path)}"):
            yield Damage("batches", f"{path} has changed since it was written.", path)
    catalog = Catalog(home)
    if catalog.summary().catalog not in ("", catalog.checksum()):
        yield Damage("batches", f"{catalog.path} is missing or has changed since it was written.", catalog.path)


def _model_damage(home: Home, settings: Settings) -> Iterator[Damage]:
    manifest = intact_manifest(home)
    serving = manifest.encoder if manifest and manifest.vectors else None
    if serving and not serving.is_cached():
        yield Damage("models", f"{serving.model}, which search uses, is missing from {serving.folder}.")
    encoders = [serving, find_encoder(settings.rag.embed_model), find_encoder(settings.rag.rerank_model)]
    for encoder in distinct(encoders):
        if encoder and encoder.is_cached():
            for name, stored in encoder.stored_files().items():
                if checksum(encoder.folder / name) != stored.checksum:
                    yield Damage("models", f"{encoder.folder / name} has changed since it was written.", encoder.folder)


def _history_damage(home: Home) -> Iterator[Damage]:
    from jarvis_pipeline.runtime.dagster_compat import DATABASES

    for name in DATABASES:
        path = home.dagster / name
        if path.exists() and _is_damaged_database(path):
            top_level = home.dagster / Path(name).parts[0]
            yield Damage("history", f"Dagster's {path} is damaged.", top_level)


def _is_damaged_database(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            return bool(database.execute("PRAGMA quick_check").fetchone() != ("ok",))
    except sqlite3.OperationalError:
        return False  # Busy, or short of disk: neither is damage.
    except sqlite3.DatabaseError:
        return True
