"""A snapshot's files and manifest, and the pointer that says which snapshot is current."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np

from jarvis_core.encoders.cache import Encoder
from jarvis_core.encoders.prompts import with_prompts
from jarvis_core.errors import DamagedError, JarvisError
from jarvis_core.home.files import FileRecord, adapter
from jarvis_core.home.paths import DERIVED_FORMAT, Home
from jarvis_core.settings.model import Settings
from jarvis_core.text.strings import counted

T = TypeVar("T")

POINTER = "current"
MANIFEST = "manifest.json"
BASE_TABLES = "base.duckdb"
DELTA_TABLES = "delta.duckdb"
STRUCTURE_TABLES = "structure.duckdb"
BASE_VECTORS = "base-vectors.npy"
DELTA_VECTORS = "delta-vectors.npy"
VECTOR_KEYS = "vector-keys.npy"
GRAPH = "base.hnsw"
ROWS = "rows.npy"
KEYWORDS = "keywords"

# One entry per chunk row. `document` is the first row of its document, or -1 once the row is dead.
# `slot` is the place of its vector in the base matrix followed by the delta matrix, or -1.
ROW = np.dtype([("document", "<i4"), ("role", "i1"), ("slot", "<i4"), ("vector_key", "<i8")])


@dataclass(frozen=True)
class Backlog:
    """Work that a sync can do now. Failures, and work that waits for a model or a folder, are not in it."""

    files: int = 0
    lookups: int = 0
    descriptions: int = 0
    pages: int = 0
    rechunks: int = 0
    vectors: int = 0
    structures: int = 0
    """The papers whose references or figures are still to be read."""
    links: int = 0
    """The references to link again, since the library has changed."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __str__(self) -> str:
        parts = (
            (self.files, "file", "read"),
            (self.lookups, "paper", "look up"),
            (self.descriptions, "paper", "describe"),
            (self.pages, "page", "convert"),
            (self.rechunks, "document", "chunk"),
            (self.vectors, "chunk", "embed"),
            (self.structures, "paper", "read for references and figures"),
            (self.links, "reference", "link"),
        )
        return ", ".join(f"{counted(number, noun)} to {verb}" for number, noun, verb in parts if number) or "nothing"


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format: int = DERIVED_FORMAT
    published: str
    fingerprint: str
    """A signature of everything that the snapshot was made from. An equal one means there is nothing to publish."""
    data_version: str = ""
    """A signature of its rows and vectors alone."""
    structure: str = ""
    """A signature of its references, links and figures. An older snapshot has none, and no file of them."""
    catalog: str
    """The checksum of the pipeline's catalog at the time."""
    encoder: Encoder | None
    analyser: int = 1
    """The version of the `Analyser` that wrote its keyword index."""
    base_rows: int = 0
    documents: int
    failed: int = 0
    chunks: int = 0
    vectors: int = 0
    chunks_without_vectors: int = 0
    chunkers: dict[str, int]
    """How many documents were chunked under each `chunker_id`."""
    outdated_papers: int = 0
    """How many PDFs have the text of an earlier release's conversion."""
    backlog: Backlog
    sources: list[str]
    problems: list[str]
    notices: list[str] = field(default_factory=list)
    """What the person should know of privacy, such as the documents that have lately turned public."""
    files: dict[str, FileRecord] = field(default_factory=dict)


def chunker_id(settings: Settings) -> str:
    return f"{settings.rag.chunk_size}/{settings.rag.chunk_overlap}"


def stale_stages(manifest: Manifest, settings: Settings) -> dict[str, str]:
    """The stages whose published output is of other settings or an earlier release, each with the reason."""
    stale = {}
    if manifest.outdated_papers:
        stale["pages"] = f"an earlier release converted {counted(manifest.outdated_papers, 'paper')}"
        stale["chunks"] = "the pages that change need chunks"
        stale["embeddings"] = "the chunks that change need vectors"
    old = {name: count for name, count in manifest.chunkers.items() if name != chunker_id(settings)}
    if old:
        stale["chunks"] = (
            f"{sum(old.values()):,} of {manifest.documents:,} documents have chunk size/overlap {', '.join(old)}, "
            f"and the settings say {chunker_id(settings)}"
        )
        stale["embeddings"] = "the chunks that change need vectors"
    if manifest.encoder and manifest.encoder.model != settings.rag.embed_model:
        stale["embeddings"] = f"search uses {manifest.encoder.model}, and the settings say {settings.rag.embed_model}"
    elif manifest.encoder and manifest.encoder != with_prompts(manifest.encoder, settings.rag):
        stale["embeddings"] = f"the prompts for {manifest.encoder.model} have changed"
    if stale:
        stale["index"] = "it follows the stages before it"
    return stale


def current_folder(home: Home) -> Path | None:
    """The folder of the current snapshot, or None before the first sync."""
    try:
        name = (home.snapshots / POINTER).read_text(errors="replace").strip("\0\n")
    except (FileNotFoundError, NotADirectoryError):
        return None
    # An emptied pointer leads to a folder that does not exist, so that it is reported as damage.
    return home.snapshots / (name or "unnamed")


def require_folder(home: Home) -> Path:
    if folder := current_folder(home):
        return folder
    raise JarvisError(f"There is no library in {home.root} yet. Run `jarvis sync FOLDER` to make one.")


def on_current_snapshot(home: Home, opener: Callable[[Path], T]) -> T:
    """Open the current snapshot, starting again if a sync replaces and removes it meanwhile."""
    while True:
        folder = require_folder(home)
        try:
            return opener(folder)
        except DamagedError:
            if current_folder(home) == folder:
                raise


def read_manifest(folder: Path) -> Manifest:
    """The manifest of a snapshot whose files are all there at their full size."""
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        if content["format"] > DERIVED_FORMAT:
            raise JarvisError(f"The snapshot {folder} is in a newer format than this Jarvis reads. Upgrade Jarvis.")
        manifest: Manifest = adapter(Manifest).validate_python(content)
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError) as error:
        raise damaged(f"{folder / MANIFEST} is missing or unreadable") from error
    for name, stored in manifest.files.items():
        try:
            if (folder / name).stat().st_size != stored.size:
                raise damaged(f"{folder / name} has the wrong size")
        except FileNotFoundError as error:
            raise damaged(f"{folder / name} is missing") from error
    return manifest


def intact_manifest(home: Home) -> Manifest | None:
    """The current manifest, or None where there is no snapshot or a damaged one."""
    try:
        return on_current_snapshot(home, read_manifest) if current_folder(home) else None
    except DamagedError:
        return None


def damaged(what: str) -> DamagedError:
    return DamagedError(f"The search index is damaged: {what}. Run `jarvis doctor --repair` to rebuild it.")
