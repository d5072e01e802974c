"""What every stage is given, and what it gives back."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from jarvis_core.encoders.cache import Encoder
from jarvis_core.encoders.inference import Embedder, cores
from jarvis_core.home.paths import Home
from jarvis_core.process.workers import Workers
from jarvis_core.settings.model import Settings
from jarvis_pipeline.store.batches import Records, open_table
from jarvis_pipeline.store.tables.table import Table

if TYPE_CHECKING:
    from jarvis_pipeline.store.plan import Plan

T = TypeVar("T")

SLICE_SECONDS = 20.0
SHARDS = 16


@dataclass
class Session:
    """What outlives a slice within one process: warm workers and models, and who is watching."""

    progress: Callable[[str, int, int], None] = lambda unit, done, left: None
    """Called after each step with what is counted, such as `pages`, how many were just done, and how many are left."""
    workers: Workers | None = None
    plan: "Plan | None" = None
    embedders: dict[Encoder, Embedder] = field(default_factory=dict)
    preloaded: dict[Encoder, Embedder] = field(default_factory=dict)
    """Embedders that were loaded on the CPU before it was known whether a GPU would be worth it."""
    failures: dict[str, str] = field(default_factory=dict)
    """Why each model or service has failed, by its name, so that later slices do not wait for it again."""
    postponed_descriptions: set[tuple[str, str]] = field(default_factory=set)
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
    """Whether to publish soon: no page is converted, no service is asked, and only a small edit is embedded."""
    retry: bool = False
    """Whether to forget stored failures and try them again."""
    seconds: float = SLICE_SECONDS
    """The length of a slice. A stage stops within it, and leaves the rest waiting."""
    until_done: bool = False
    """Whether this stage will be called again until it is done, with no other stage in between."""
    settle: float = 0
    """Files that changed within this many seconds are left alone, since they may still be being copied."""
    shard: int | None = None
    """Which of the `SHARDS` shares of the documents to work on, or None for all."""

    def batches(self, table: Table[T]) -> Records[T]:
        return open_table(self.home.derived / "batches", table)

    @property
    def workers(self) -> Workers:
        if self.session.workers is None:
            self.session.workers = Workers(self.settings.sync.workers or min(cores(), 8))
        return self.session.workers

    @property
    def has_ocr(self) -> bool:
        return importlib.util.find_spec("rapidocr") is not None


@dataclass(frozen=True)
class Failure:
    file: str
    reason: str
    page: int | None = None


@dataclass(frozen=True, kw_only=True)
class StageReport:
    """What one slice of a stage did."""

    done: int
    waiting: int = 0
    failures: list[Failure] = field(default_factory=list)
    """Every failure that stands in the library, and not only those of this slice."""
