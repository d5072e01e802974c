"""What every stage works with."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jarvis_core.encoders.cache import Encoder
from jarvis_core.encoders.inference import Embedder, cores
from jarvis_core.home.paths import Home
from jarvis_core.process.workers import Workers
from jarvis_core.settings.model import Settings
from jarvis_pipeline.store.batches import Store

SLICE_SECONDS = 20.0


@dataclass
class Session:
    """What outlives a slice within one process: warm workers and models, and who is watching."""

    progress: Callable[[str, int, int], None] = lambda stage, done, left: None
    """Told of each step: the stage, the units just done, and the units left."""
    workers: Workers | None = None
    plan: tuple[object, Any] | None = None
    """The last plan, with what it was made from."""
    embedders: dict[Encoder, Embedder] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    """Models and services that have failed, so that each slice does not wait for them again."""
    put_off: set[tuple[str, str]] = field(default_factory=set)
    """The `doc_id` and task of each description that cannot be made now."""

    def close(self) -> None:
        if self.workers:
            self.workers.close()
        self.workers = None


@dataclass(frozen=True)
class StageContext:
    home: Home
    settings: Settings
    session: Session
    quick: bool = False
    retry: bool = False
    seconds: float = SLICE_SECONDS
    settle: float = 0
    """Leave alone the files that changed within this many seconds: they may still be being copied."""
    shard: tuple[int, int] = (0, 1)
    """This share of the documents, out of so many."""

    @cached_property
    def store(self) -> Store:
        return Store(self.home.derived / "batches")

    @property
    def workers(self) -> Workers:
        if self.session.workers is None:
            self.session.workers = Workers(self.settings.sync.workers or min(cores(), 8))
        return self.session.workers

    @property
    def has_ocr(self) -> bool:
        return importlib.util.find_spec("rapidocr") is not None

    @property
    def is_shard(self) -> bool:
        return self.shard[1] > 1
