"""The snapshot that the next one is built from."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from jarvis_core.encoders.cache import Encoder
from jarvis_core.home.files import read_cached
from jarvis_core.home.paths import Home
from jarvis_core.snapshot.manifest import MANIFEST, Manifest, current_folder, intact_manifest

PLACES = "places.parquet"
"""The file in a snapshot that says which chunks and rows each document has."""
CONDEMNED = "condemned"
"""The marker file that `doctor --repair` puts in a damaged snapshot, so that nothing of it is reused."""


@dataclass(frozen=True)
class PreviousSnapshot:
    folder: Path
    manifest: Manifest

    @classmethod
    def of(cls, home: Home) -> "PreviousSnapshot | None":
        """The current snapshot. None if it is missing or damaged, so that everything is rebuilt from the batches."""
        folder = current_folder(home)
        manifest = intact_manifest(home)
        return cls(folder, manifest) if folder and manifest and not (folder / CONDEMNED).exists() else None

    def share(self, name: str, target: Path) -> None:
        """Put one of its files in the new snapshot. That file must never be written to afterwards."""
        try:
            os.link(self.folder / name, target / name)
        except OSError:
            shutil.copyfile(self.folder / name, target / name)


@dataclass(frozen=True)
class RebuildLimits:
    """The thresholds at which a snapshot's base is rebuilt, instead of being shared with the previous snapshot."""

    small: int = 1_000
    """Up to this many rows, it is always rebuilt: that is fast, and keyword statistics count no deleted chunk."""
    share: float = 0.25
    """The largest share of rows that may be dead, and the largest size of the delta relative to the base."""
    delta: int = 30_000
    """The most rows that the delta may hold."""

    def delta_is_full(self, base: int, delta: int) -> bool:
        return delta > min(self.delta, max(self.small, self.share * base))

    def base_needs_rebuild(self, base: int, delta: int, dead: int) -> bool:
        return base + delta - dead <= self.small or dead > self.share * (base + delta)


def recorded_encoder(home: Home) -> Encoder | None:
    """The embedder that the current snapshot has vectors from, even if its other files are damaged."""
    folder = current_folder(home)
    manifest: Manifest | None = read_cached(folder / MANIFEST, Manifest, None) if folder else None
    return manifest.encoder if manifest and manifest.vectors else None
