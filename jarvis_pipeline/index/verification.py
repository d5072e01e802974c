"""Checking the current snapshot."""

import numpy as np

from jarvis_core.errors import DamagedError
from jarvis_core.home.files import checksum
from jarvis_core.home.paths import Home
from jarvis_core.snapshot.keywords import open_searcher
from jarvis_core.snapshot.manifest import KEYWORDS, ROWS, read_manifest, require_folder
from jarvis_core.snapshot.tables import Tables


def snapshot_faults(home: Home, *, read_everything: bool = False) -> list[str]:
    """A line for each fault of the current snapshot. With `read_everything`, every file's checksum is checked too."""
    folder = require_folder(home)
    try:
        manifest = read_manifest(folder)
        changed = [
            name
            for name, stored in manifest.files.items()
            if read_everything and checksum(folder / name) != stored.checksum
        ]
        if changed:
            return [f"{folder / name} has changed since it was written." for name in changed]
        counts = {
            "the manifest": manifest.chunks,
            "the row mask": int((np.load(folder / ROWS, mmap_mode="r")["document"] >= 0).sum()),
            "the keyword index": open_searcher(folder / KEYWORDS).num_docs,
            "the tables": Tables(folder).rows("SELECT count(*) FROM live")[0][0],
        }
    except (DamagedError, ValueError) as error:
        return [str(error)]
    if len(set(counts.values())) == 1:
        return []
    listed = ", ".join(f"{part} {count}" for part, count in counts.items())
    return [f"The snapshot's parts count different chunks: {listed}."]
