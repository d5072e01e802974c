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
CONDEMNED = "condemned"
"""Put in a snapshot by `doctor --repair`, so that nothing of it is used again."""


@dataclass(frozen=True)
class PreviousSnapshot:
    folder: Path
    manifest: Manifest

    @classmethod
    def of(cls, home: Home) -> "PreviousSnapshot | None":
        """None also where it is damaged, so that everything is rebuilt from the batches."""
        folder, manifest = current_folder(home), intact_manifest(home)
        return cls(folder, manifest) if folder and manifest and not (folder / CONDEMNED).exists() else None

    def share(self, name: str, target: Path) -> None:
        """Put one of its files in the new snapshot. That file must never be written to afterwards."""
        try:
            os.link(self.folder / name, target / name)
        except OSError:
            shutil.copyfile(self.folder / name, target / name)


@dataclass(frozen=True)
class RebuildLimits:
    """When a base is rebuilt instead of shared."""

    small: int = 1_000
    """Up to this size, always: it takes no time, and keyword statistics then never count a deleted chunk."""
    share: float = 0.25
    delta: int = 30_000

    def delta_is_full(self, base: int, delta: int) -> bool:
        return delta > min(self.delta, max(self.small, self.share * base))

    def base_is_spent(self, base: int, delta: int, dead: int) -> bool:
        return base + delta - dead <= self.small or dead > self.share * (base + delta)


def recorded_encoder(home: Home) -> Encoder | None:
    """The embedder that the current snapshot has vectors from, even if its other files are damaged."""
    folder = current_folder(home)
    manifest: Manifest | None = read_cached(folder / MANIFEST, Manifest, None) if folder else None
    return manifest.encoder if manifest and manifest.vectors else None
