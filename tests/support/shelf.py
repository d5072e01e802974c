"""A user's folder and the library made from it."""

import contextlib
import datetime
import io
import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from unittest import mock

import dagster as dg
from dagster._core.test_utils import freeze_time

from jarvis_cli.app import app_for
from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests
from jarvis_core.model.requests import Request, Requests
from jarvis_core.model.sources import Source
from jarvis_core.process.commands import run
from jarvis_core.settings.editing import set_setting
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import intact_manifest
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_pipeline import calendar_days
from jarvis_pipeline.cli.app import app as pipeline_app
from jarvis_pipeline.context import SLICE_SECONDS, StageContext
from jarvis_pipeline.definitions import defs
from jarvis_pipeline.defs import resources
from jarvis_pipeline.index import publish
from jarvis_pipeline.index.verification import snapshot_faults
from jarvis_pipeline.runtime.runner import Runner
from jarvis_pipeline.runtime.sessions import using_session
from jarvis_pipeline.store.choices import changing_choices
from jarvis_query import Library
from jarvis_query.cli.app import app as query_app
from tests.support.history import brief_history
from tests.support.pdfs import write_pdf

SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
OTHER_MODEL = "intfloat/e5-small-v2"
_WORK = {
    "read": ("documents", "files read"),
    "annotations": ("annotations", "extracted"),
    "converted": ("pages", "converted"),
    "chunked": ("chunks", "documents chunked"),
    "embedded": ("embeddings", "embedded"),
}
# Settings shape only the code versions and the schedule, so one load serves every shelf.
_definitions = cache(defs)


@contextlib.contextmanager
def on_day(day):
    """Dagster's clock moves too, since it has no partition for a day that is still to come."""
    noon = datetime.datetime.combine(day, datetime.time(12), datetime.UTC)
    with mock.patch.multiple(calendar_days, today=lambda: day, today_in_utc=lambda: day), freeze_time(noon):
        yield


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


class Shelf:
    def __init__(self, root, session, folder=None):
        self.home, self.session, self.limits = Home(root / "home").create(), session, publish.LIMITS
        self.folder = folder or root / "shelf"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.set("embed_model", SMALL_MODEL)
        with changing_choices(self.home) as choices:
            choices.remember(Source("folder", str(self.folder)))

    def set(self, key, value):
        set_setting(self.home, key, str(value))

    def note(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def pdf(self, name, pages, **options):
        return write_pdf(self.folder / name, pages, **options)

    def stage(self, **options):
        return StageContext(self.home, load_settings(self.home), self.session, **options)

    @contextlib.contextmanager
    def runner(self, seconds=SLICE_SECONDS):
        """The commands' own runner and Dagster's real jobs, with a history that is kept in memory."""
        with (
            mock.patch.dict(os.environ, JARVIS_HOME=str(self.home.root)),
            mock.patch.object(resources, "SLICE_SECONDS", seconds),
            mock.patch.object(publish, "LIMITS", self.limits),
            using_session(self.session),
        ):
            yield Runner(self.home, self.instance, _definitions(), lambda manifest: None)

    @cached_property
    def instance(self):
        return brief_history()

    def slice(self, *, quick=False, retry=False, settle=0, seconds=SLICE_SECONDS):
        """One run of `sync` or `quick_sync`. Counts the work done."""
        with self.runner(seconds) as runner:
            runner.slice("quick_sync" if quick else "sync", quick=quick, retry=retry, settle_seconds=settle)
        assert snapshot_faults(self.home, read_everything=True) == []
        ran = {name: source for name, source in _WORK.items() if not (quick and name == "embedded")}
        return Counter({name: self.reported(*source) for name, source in ran.items()})

    def reported(self, asset, label):
        """What the asset's latest materialisation shows under this label."""
        event = self.instance.get_latest_materialization_event(dg.AssetKey(asset))
        return event.asset_materialization.metadata[label].value

    def quick(self, **options):
        return self.slice(quick=True, **options)

    def sync(self, **options):
        self.session.failures.clear()
        self.session.postponed_descriptions.clear()
        work = self.slice(**options)
        for _ in range(100):
            if not self.manifest.backlog:
                return work
            work += self.slice()
        raise AssertionError(f"the backlog does not drain: {self.manifest.backlog}")

    def request(self, action, target, origin="person", **fields):
        requests = Requests(self.home)
        made = requests.submit(Request(action=action, target=str(target), origin=origin, fields=fields))
        self.quick()
        return requests.outcome(made)

    def digest(self, day, since=None):
        """What `jarvis digest` does on this day."""
        with self.runner() as runner, on_day(day):
            runner.digest(since)
        return Digests(self.home).latest()

    @property
    def manifest(self):
        return intact_manifest(self.home)

    def documents(self):
        return Snapshot.current(self.home).tables.documents()

    def document(self):
        (only,) = self.documents()
        return only

    def search(self, query, limit=10, **options):
        return Library.open(self.home.root).search(query, limit, **options)

    def found(self, query, **options):
        return [Path(hit.source).name for hit in self.search(query, **options)]

    def query(self, *arguments, typed=""):
        return self._in_process(query_app, arguments, typed)

    def pipeline(self, *arguments, typed=""):
        return self._in_process(pipeline_app, arguments, typed)

    def jarvis(self, *arguments, typed=""):
        return self._in_process(app_for(arguments[0] if arguments else ""), arguments, typed)

    def installed(self, *arguments, typed="", program="jarvis-query"):
        process = self.start(*arguments, program=program, stdin=subprocess.PIPE)
        out, err = process.communicate(typed, timeout=300)
        return Result(process.returncode, out, err)

    def start(self, *arguments, program="jarvis-pipeline", **options):
        """An installed command, as a process of its own."""
        command = [Path(sys.executable).with_name(program), *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=os.environ | {"JARVIS_HOME": str(self.home.root)}, **pipes | options)

    def _in_process(self, app, arguments, typed=""):
        out, err, code = io.StringIO(), io.StringIO(), 0
        with (
            mock.patch.dict(os.environ, JARVIS_HOME=str(self.home.root)),
            mock.patch.multiple(sys, argv=["jarvis", *map(str, arguments)], stdin=io.StringIO(typed)),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                run(app)
            except SystemExit as stop:
                code = stop.code
        return Result(code, out.getvalue(), err.getvalue())
