"""Running the jobs in this process, on the instance that the UI shows."""

import datetime
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import dagster as dg

from jarvis_core.encoders.cache import find_encoder
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import Manifest, on_current_snapshot, read_manifest
from jarvis_pipeline.alerts.due import due_services
from jarvis_pipeline.context import Session
from jarvis_pipeline.definitions import defs
from jarvis_pipeline.defs.alerts.jobs import recheck
from jarvis_pipeline.defs.digest.jobs import digest_run, weekly_digest
from jarvis_pipeline.defs.sync.jobs import compaction, library_config, quick_sync, sync
from jarvis_pipeline.runtime.dagster_compat import DagsterAssetCheckFailedError, reuse_connections, reuse_migrations
from jarvis_pipeline.runtime.history import fail_dead_runs, open_instance, process_tags, prune_history
from jarvis_pipeline.runtime.sessions import using_session
from jarvis_pipeline.store.compaction import is_due
from jarvis_pipeline.store.encoders import model_failures

_TRIES = 3
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


class Runner:
    def __init__(
        self,
        home: Home,
        instance: dg.DagsterInstance,
        definitions: dg.Definitions,
        on_published: Callable[[Manifest], None],
    ) -> None:
        self._home = home
        self.instance = instance
        self._definitions = definitions
        self._on_published = on_published

    def quick(self, *, retry: bool = False, few_vectors: bool = False) -> Manifest:
        """Returns once everything is searchable by keyword. With `few_vectors`, a small edit is embedded on the way."""
        job = sync if few_vectors and self._has_models() else quick_sync
        manifest = self.slice(job.name, quick=True, retry=retry)
        while manifest.backlog.files:
            manifest = self.slice(quick_sync.name, quick=True)
        return manifest

    def drain(self, manifest: Manifest) -> Manifest:
        """Run slices until the backlog is empty, or until one changes nothing. A due check gets one slice."""
        lacks_models = model_failures(self._home) or (manifest.chunks and not self._has_models())
        has_more = bool(manifest.backlog or lacks_models or due_services(self._home, load_settings(self._home)))
        while has_more:
            before = manifest
            manifest = self.slice(sync.name)
            has_more = bool(manifest.backlog) and manifest.fingerprint != before.fingerprint
        return manifest

    def slice(self, job: str, **config: object) -> Manifest:
        """One run of a sync job that publishes, with these fields of `LibraryResource`."""
        # `index` stands back where another sync has changed the catalog under this one.
        for _ in range(_TRIES):
            result = self.execute(job, library_config(**config))
            if result.asset_materializations_for_node("index"):
                break
        # Literature notes are written after the scan, and may be in a folder that the library reads.
        if any(made.metadata["written"].value for made in result.asset_materializations_for_node("literature_notes")):
            self.execute(quick_sync.name, library_config(quick=True))
        if is_due(self._home):
            self.execute(compaction.name, {})
        manifest = on_current_snapshot(self._home, read_manifest)
        self._on_published(manifest)
        return manifest

    def recheck(self) -> None:
        """Check every paper now. The quick sync before it learns which have turned private."""
        self.quick()
        self.slice(recheck.name)

    def digest(self, since: datetime.date | None) -> None:
        """It runs between two quick syncs: one for the latest notes and ratings, and one for what the digest adds."""
        manifest = self.quick()
        if manifest.backlog.lookups or due_services(self._home, load_settings(self._home)):
            self.slice(sync.name)
        run = digest_run(self._home, since)
        # A feed that failed makes the run fail once the digest, which names that feed, is written.
        with suppress(DagsterAssetCheckFailedError):
            self.execute(weekly_digest.name, run.run_config, run.tags, run.asset_selection)
        self.quick()

    def launch(self, job: str, request: dg.RunRequest) -> None:
        """Run what a sensor asks for, as Dagster's daemon would."""
        tags = {**request.tags, **self.key_tag(request)}
        self.execute(job, request.run_config, tags, request.asset_selection, request.partition_key)

    @staticmethod
    def key_tag(request: dg.RunRequest) -> dict[str, str]:
        """The tag by which a request with a run key is known to have been run."""
        return {"dagster/run_key": request.run_key} if request.run_key else {}

    def execute(
        self,
        job: str,
        config: Mapping[str, Any],
        tags: Mapping[str, str] | None = None,
        assets: Sequence[dg.AssetKey] | None = None,
        partition: str | None = None,
    ) -> dg.ExecuteInProcessResult:
        run_id = str(uuid.uuid4())
        return self._definitions.resolve_job_def(job).execute_in_process(
            instance=self.instance,
            run_id=run_id,
            asset_selection=assets,
            partition_key=partition,
            tags={**process_tags(self._home, run_id), **(tags or {})},
            run_config={**config, **_QUIET},
        )

    def _has_models(self) -> bool:
        rag = load_settings(self._home).rag
        return all(find_encoder(model) for model in (rag.embed_model, rag.rerank_model) if model)


@contextmanager
def open_runner(home: Home, session: Session, on_published: Callable[[Manifest], None]) -> Iterator[Runner]:
    try:
        reuse_migrations()
        with open_instance(home) as instance, using_session(session):
            reuse_connections()
            fail_dead_runs(home, instance)
            yield Runner(home, instance, defs(), on_published)
            prune_history(home, instance)
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
