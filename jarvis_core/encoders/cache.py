"""Exported models in the user's cache folder, one folder per model revision."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from jarvis_core.home.files import FileRecord, checksum_of, read_cached

EXPORT_VERSION = 2
ENCODER_FILE = "encoder.json"
FILES = "files.json"
TOKENIZER = "tokenizer.json"
GRAPH = "model.onnx"


@dataclass(frozen=True)
class Encoder:
    """An embedder or a reranker at one revision."""

    model: str
    revision: str
    dimension: int
    query_prompt: str = ""
    document_prompt: str = ""
    """`query_prompt` and `document_prompt` are what the model's own files name. `prompt()` gives those in use."""
    not_exported: str | None = None
    """Why the model runs on sentence-transformers instead of ONNX Runtime."""
    query_override: str | None = None
    document_override: str | None = None
    """The prompts that a library uses, where they differ from the model's own."""

    @property
    def id(self) -> str:
        """The name under which this encoder's vectors are stored. Two encoders with one id embed a passage alike."""
        if self.document_override is None:
            return self._export_name
        return f"{self._export_name}-{checksum_of(self.document_override.encode())[:8]}"

    @property
    def folder(self) -> Path:
        return cache_folder() / self._export_name

    @property
    def _export_name(self) -> str:
        return f"{model_slug(self.model)}-{self.revision[:12]}"

    @property
    def notice(self) -> str | None:
        """A warning for the person, if the model has to run on the slower runtime."""
        if not self.not_exported:
            return self.not_exported
        slower = f"{self.model} could not be exported to ONNX, so it runs on sentence-transformers, which is slower"
        return f"{slower} ({self.not_exported})."

    def prompt(self, task: str) -> str:
        """The words that are embedded before a text. `task` is `query` or `document`."""
        if task == "query":
            return self.query_prompt if self.query_override is None else self.query_override
        return self.document_prompt if self.document_override is None else self.document_override

    def stored_files(self) -> dict[str, FileRecord]:
        return read_cached(self.folder / FILES, dict[str, FileRecord], {})

    def is_cached(self) -> bool:
        """Whether every file is there at the size that the export wrote."""
        files = {self.folder / name: stored.size for name, stored in self.stored_files().items()}
        if not files:
            return False
        return all(path.exists() and path.stat().st_size == size for path, size in files.items())


def cache_folder() -> Path:
    return platformdirs.user_cache_path("jarvis") / f"encoders-{EXPORT_VERSION}"


def model_slug(model: str) -> str:
    name = re.sub(r"[^\w.-]", "_", model.rstrip("/").rpartition("/")[2])[:60]
    return f"{name}-{hashlib.sha256(model.encode()).hexdigest()[:6]}"


def local_revision(model: str) -> str | None:
    """For a model in a folder, a fingerprint that changes when its files do."""
    folder = Path(os.path.expanduser(model))
    if not folder.is_dir():
        return None
    files = sorted(path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    stamps = [(path.name, path.stat().st_size, int(path.stat().st_mtime)) for path in files]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()


def find_encoder(model: str) -> Encoder | None:
    """The latest export of `model`, without asking the hub."""
    cards = sorted(cache_folder().glob(f"{model_slug(model)}-*/{ENCODER_FILE}"), key=os.path.getmtime, reverse=True)
    revision = local_revision(model) if cards else None
    for card in cards:
        encoder = read_cached(card, Encoder, Encoder("", "", 0))
        if encoder.model == model and revision in (None, encoder.revision) and encoder.is_cached():
            return encoder
    return None
