"""A user's folder and the library made from it."""

import contextlib
import io
import json
import os
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from unittest import mock

from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Request, Requests
from jarvis_core.process.commands import run
from jarvis_core.settings.editing import set_setting
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import intact_manifest
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_pipeline.catalog.lookups import look_up
from jarvis_pipeline.catalog.update import update_documents
from jarvis_pipeline.chunk.annotations import extract_annotations
from jarvis_pipeline.chunk.chunks import chunk_missing
from jarvis_pipeline.cli.app import app as pipeline_app
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.pages import convert_pages
from jarvis_pipeline.describe.descriptions import describe_missing
from jarvis_pipeline.digest.write import write_digest
from jarvis_pipeline.embed.embeddings import embed_missing
from jarvis_pipeline.embed.encoders import prepare_encoders
from jarvis_pipeline.fetch.preprints import fetch_preprints
from jarvis_pipeline.index.previous import LIMITS
from jarvis_pipeline.index.publish import publish
from jarvis_pipeline.index.verification import snapshot_faults
from jarvis_pipeline.requests.apply import apply_requests
from jarvis_pipeline.score.scores import score_preprints
from jarvis_pipeline.store.choices import Source, changing_choices
from jarvis_pipeline.store.plan import Plan
from jarvis_query import Library
from jarvis_query.cli.app import app as query_app
from tests.support.pdfs import write_pdf

SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
OTHER_MODEL = "intfloat/e5-small-v2"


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
        self.home, self.session, self.limits = Home(root / "home").create(), session, LIMITS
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

    def slice(self, **options):
        """The stages in the order of the Dagster job, without its second or so of overhead. Counts the work done."""
        stage = self.stage(**options)
        apply_requests(stage)
        if not stage.quick:
            prepare_encoders(stage)
        work = Counter(read=update_documents(stage).read)
        if not stage.quick and look_up(stage):
            update_documents(replace(stage, retry=False))
        if describe_missing(stage).tried or stage.retry:
            update_documents(replace(stage, retry=False))
        work["annotations"] = extract_annotations(stage).extracted
        work["converted"] = convert_pages(stage).converted
        work["chunked"] = chunk_missing(stage, Plan.current(stage)).documents
        work["embedded"] = 0 if stage.quick else embed_missing(stage).embedded
        publish(stage, self.limits)
        assert snapshot_faults(self.home, read_everything=True) == []
        return work

    def quick(self, **options):
        return self.slice(quick=True, **options)

    def sync(self, **options):
        self.session.failures.clear()
        self.session.put_off.clear()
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
        """The digest's stages on this day. `work` counts what the last one did."""
        self.quick()
        fetch_preprints(self.stage(), day, since)
        self.work = score_preprints(self.stage(), day, since)
        written = write_digest(self.stage())
        self.quick()
        return written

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

    def installed(self, *arguments, typed="", program="jarvis-query"):
        process = self.start(*arguments, program=program, stdin=subprocess.PIPE)
        out, err = process.communicate(typed, timeout=300)
        return Result(process.returncode, out, err)

    def start(self, *arguments, program="jarvis-pipeline", **options):
        """An installed command, as a process of its own."""
        command = [Path(sys.executable).with_name(program), *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        # A shell starts a background job with SIGINT ignored, and children inherit that.
        pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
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
