"""A sync as the person at the terminal sees it: progress, and each new failure once."""

import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, redirect_stderr
from typing import TYPE_CHECKING, Any, TextIO, cast

from jarvis_core.errors import DamagedError, JarvisError
from jarvis_core.home.locks import try_lock, writing
from jarvis_core.home.paths import Home
from jarvis_core.model.alerts import Alerts
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.process.background import SYNCS, forget_failures
from jarvis_core.process.commands import DISK_FULL, causes_of, explain, warn
from jarvis_core.process.interrupts import failures_after_ctrl_c_as_interrupts
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import Manifest, current_folder, intact_manifest
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text.strings import one_line
from jarvis_pipeline.cli.progress import ProgressBars

if TYPE_CHECKING:
    from jarvis_pipeline.context import Session
    from jarvis_pipeline.runtime.runner import Runner

_ALERTS_SHOWN = 5
_DISK_FULL_PHRASES = ("No space left", "disk is full", "disk I/O error", "File too large", "quota exceeded")


class Notices:
    """Failures, warnings, alerts and changes of privacy that the previous snapshot did not have."""

    def __init__(self, home: Home, *, repeat: bool) -> None:
        self._home = home
        previous = intact_manifest(home)
        self._shown: set[str] = set()
        self._alert_ids = set(Alerts(home).raised())
        if not repeat:
            self._shown.update(self._document_notices())
            self._shown.update(previous.notices if previous else ())

    def show_new(self, manifest: Manifest) -> None:
        notices = self._document_notices() + manifest.notices + self._new_alerts()
        if manifest.encoder and manifest.encoder.notice:
            notices.append(manifest.encoder.notice)
        for notice in notices:
            if notice not in self._shown:
                self._shown.add(notice)
                warn(notice)

    def _new_alerts(self) -> list[str]:
        new = [alert for alert in Alerts(self._home).table().alerts if alert.id not in self._alert_ids]
        self._alert_ids.update(alert.id for alert in new)
        if len(new) > _ALERTS_SHOWN:
            return [f"{len(new):,} new alerts: see `jarvis alerts`."]
        return [one_line(f"Alert on “{alert.title}”: {alert.message}") for alert in new]

    def _document_notices(self) -> list[str]:
        query = """
            SELECT if(error NOT NULL, 'Skipped ' || source || ': ' || error, source || ': ' || warning)
            FROM documents WHERE error NOT NULL OR warning NOT NULL ORDER BY source
        """
        try:
            rows = Tables.current(self._home).rows(query) if current_folder(self._home) else []
        except DamagedError:
            return []
        return [notice for (notice,) in rows]


@contextmanager
def runner_with_progress(home: Home, *, repeat_failures: bool = False, embeds: bool = False) -> Iterator["Runner"]:
    """Yield a runner that shows its progress and new failures on the terminal, and explains its errors."""
    from jarvis_pipeline.context import Session

    bars = ProgressBars()
    try:
        with (
            failures_after_ctrl_c_as_interrupts(),
            bars.display,
            _without_event_log_errors(),
            closing(Session(progress=bars.advance)) as session,
        ):
            if not current_folder(home):
                _read_while_dagster_loads(home, session)
            # Opening DuckDB and a model is native code, which runs on another core while Dagster is imported.
            with ThreadPoolExecutor(2) as background:
                notices = background.submit(Notices, home, repeat=repeat_failures)
                if embeds:
                    background.submit(_preload_embedder, home, session)
                from jarvis_pipeline.runtime.runner import open_runner

            # The lock only tells the sensors to stand back. A second command goes ahead without it.
            with try_lock(home, "command"), open_runner(home, session, notices.result().show_new) as runner:
                yield runner
        forget_failures(home, *SYNCS)
    except KeyboardInterrupt:
        warn("Stopped. What is done is kept; `jarvis sync` goes on from there.")
        raise
    except JarvisError:
        raise
    except Exception as error:
        raise as_user_error(home, error) from error


class _FilteredStream:
    def __init__(self, stream: TextIO, unwanted_start: str) -> None:
        self._stream = stream
        self._unwanted_start = unwanted_start

    def write(self, text: str) -> int:
        return len(text) if text.startswith(self._unwanted_start) else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def _without_event_log_errors() -> Iterator[None]:
    """Hide the SQL that Dagster prints when it cannot store an event, before it raises the error that we explain."""
    filtered = _FilteredStream(sys.stderr, "Exception while writing logger call to event log")
    with redirect_stderr(cast(TextIO, filtered)):
        yield


def _read_while_dagster_loads(home: Home, session: "Session") -> None:
    """Start reading a first sync's files on the other cores, while loading Dagster keeps one busy for seconds."""
    from jarvis_pipeline.catalog.inputs import gather_inputs
    from jarvis_pipeline.context import StageContext
    from jarvis_pipeline.convert.quick_read import read_ahead

    def load() -> None:
        from jarvis_pipeline.runtime.history import open_instance

        open_instance(home).dispose()

    stage = StageContext(home.create(), load_settings(home), session)
    with ThreadPoolExecutor(1) as background:
        loading = background.submit(load)
        with writing(home):
            read_ahead(stage, list(gather_inputs(home, stage.settings, reimport=False).scan.files.values()))
        loading.result()


def _preload_embedder(home: Home, session: "Session") -> None:
    """Load the snapshot's embedder. If that fails, `embeddings` tries again and says why."""
    from jarvis_core.encoders.inference import Embedder

    manifest = intact_manifest(home)
    if manifest and manifest.encoder and not manifest.encoder.not_exported:
        session.preloaded[manifest.encoder] = Embedder(manifest.encoder, "document")


def as_user_error(home: Home, error: Exception) -> JarvisError:
    """Turn any error into one for the user. A full disk is known by the words of each storage library."""
    if isinstance(error, JarvisError):
        return error
    text = " ".join(map(str, causes_of(error)))
    if any(words in text for words in _DISK_FULL_PHRASES) or shutil.disk_usage(home.root).free < 2**20:
        return JarvisError(DISK_FULL)
    redactor = Redactor.for_errors(home)
    if isinstance(error, OSError):
        return JarvisError(f"The sync failed. {redactor.error(explain(error))} Run `jarvis doctor`.")
    return JarvisError(f"{redactor.log('The sync', error)} Run `jarvis doctor`.")
