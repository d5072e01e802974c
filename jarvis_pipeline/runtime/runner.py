"""Running the jobs in this process, on the instance that the UI shows."""

import datetime
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import dagster as dg

from jarvis_core.encoders.cache import find_encoder
from jarvis_core.home.locks import try_lock
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import Manifest, on_current_snapshot, read_manifest
from jarvis_pipeline.context import Session
from jarvis_pipeline.definitions import defs
from jarvis_pipeline.runtime.dagster_compat import reuse_connections
from jarvis_pipeline.runtime.digesting import digest_run, weekly_digest
from jarvis_pipeline.runtime.history import fail_dead_runs, open_instance, process_tags, prune_history
from jarvis_pipeline.runtime.resources import open_session
from jarvis_pipeline.store.encoders import load_encoder_state


class Runner:
    def __init__(self, home: Home, instance: dg.DagsterInstance, published: Callable[[Manifest], None]) -> None:
        self._home, self._instance, self._published = home, instance, published
        self._definitions = defs()

    def quick(self, *, retry: bool = False, few_vectors: bool = False) -> Manifest:
        """Returns once everything is searchable by keyword. With `few_vectors`, a small edit is embedded on the way."""
        manifest = self._run("sync" if few_vectors and self._has_models() else "quick_sync", quick=True, retry=retry)
        while manifest.backlog.files:
            manifest = self._run("quick_sync", quick=True)
        return manifest

    def drain(self, manifest: Manifest) -> Manifest:
        """Run slices until the backlog is empty, or until one changes nothing."""
        more = bool(
            manifest.backlog or load_encoder_state(self._home).failures or (manifest.chunks and not self._has_models())
        )
        while more:
            before, manifest = manifest, self._run("sync")
            more = bool(manifest.backlog) and manifest.fingerprint != before.fingerprint
        return manifest

    def digest(self, since: datetime.date | None) -> None:
        """Between two quick syncs: one for the latest notes and ratings, and one for what the digest adds."""
        self.quick()
        run = digest_run(self._home, since)
        self._execute(weekly_digest.name, run.run_config, run.tags)
        self.quick()

    def _has_models(self) -> bool:
        rag = load_settings(self._home).rag
        return all(find_encoder(model) for model in (rag.embed_model, rag.rerank_model) if model)

    def _run(self, job: str, *, quick: bool = False, retry: bool = False) -> Manifest:
        self._execute(job, {"resources": {"library": {"config": {"quick": quick, "retry": retry}}}})
        manifest = on_current_snapshot(self._home, read_manifest)
        self._published(manifest)
        return manifest

    def _execute(self, job: str, config: Mapping[str, Any], tags: Mapping[str, str] | None = None) -> None:
        run_id = str(uuid.uuid4())
        self._definitions.resolve_job_def(job).execute_in_process(
            instance=self._instance,
            run_id=run_id,
            tags={**process_tags(self._home, run_id), **(tags or {})},
            run_config={**config, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
        )


@contextmanager
def open_runner(home: Home, session: Session, published: Callable[[Manifest], None]) -> Iterator[Runner]:
    try:
        # The lock only tells the sensors to stand back. A second command goes ahead without it.
        with try_lock(home, "command"), open_instance(home) as instance, open_session(session):
            reuse_connections()
            fail_dead_runs(home, instance)
            yield Runner(home, instance, published)
            prune_history(home, instance)
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
