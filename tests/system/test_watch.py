import signal
from contextlib import contextmanager

import dagster as dg
import psutil
import pytest
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteJobOrigin, RemoteRepositoryOrigin

from jarvis_core.home.locks import lock
from jarvis_core.model.digests import Digests
from jarvis_core.model.requests import Request
from jarvis_core.process.background import last_failures
from jarvis_core.snapshot.manifest import current_folder
from jarvis_pipeline.runtime.history import open_instance
from jarvis_pipeline.watch.rounds import Round
from jarvis_pipeline.watch.watcher import PERIOD_SECONDS, Watcher
from jarvis_query.requests import file_request
from tests.support.pdfs import FILLER
from tests.support.processes import eventually, processes_of
from tests.support.works import rss


@contextmanager
def running_watch(shelf):
    watch = shelf.start("watch", program="jarvis")
    try:
        assert "Watching" in watch.stderr.readline()
        yield watch
    finally:
        watch.send_signal(signal.SIGINT)
        error = watch.communicate(timeout=90)[1]
    assert watch.returncode == 0
    assert "Traceback" not in error
    eventually(lambda: not processes_of(shelf.home), 30)


def runs(shelf):
    with open_instance(shelf.home) as instance:
        return instance.get_runs()


class Polled:
    """A watcher whose clock and polls are the test's, and whose rounds are real."""

    def __init__(self, shelf, monkeypatch):
        self.now, self.told, self.rounds = 0, [], []
        self.watcher = Watcher(shelf.home, self.told.append, lambda: self.now)
        start = Round.start

        def counted_start(started):
            self.rounds.append(started)
            start(started)

        monkeypatch.setattr(Round, "start", counted_start)

    def rest(self):
        """Poll until nothing is left to do, and return how many rounds that took."""
        before = len(self.rounds)
        self.watcher.poll()
        while self._is_busy():
            eventually(lambda: not self._is_busy())
            self.watcher.poll()
        return len(self.rounds) - before

    def _is_busy(self):
        return any(started.is_running() for started in self.rounds)


@pytest.fixture
def polled(shelf, monkeypatch):
    watching = Polled(shelf, monkeypatch)
    yield watching
    watching.watcher.stop()


def test_watch_takes_up_new_files_and_requests_as_dagster_runs_and_stays_small(shelf):
    shelf.note("a.md", "Bread needs yeast.")
    shelf.sync()
    with running_watch(shelf) as watch:
        second = shelf.installed("watch", program="jarvis")
        assert second.code == 1
        assert "already running" in second.err
        shelf.pdf("new/dropped.pdf", [f"Quokkas. {FILLER}"])
        eventually(lambda: [document.state for document in shelf.documents()] == ["complete"] * 2)
        assert shelf.found("quokkas")[0] == "dropped.pdf"
        file_request(shelf.home, Request(action="remove", target=shelf.documents()[0].doc_id, origin="person"))
        eventually(lambda: len(shelf.documents()) == 1)
        eventually(lambda: len(processes_of(shelf.home)) == 1)
        mapped = " ".join(part.path for part in psutil.Process(watch.pid).memory_maps())
        assert [name for name in ("duckdb", "pyarrow", "onnxruntime", "numpy") if name in mapped] == []
    assert {run.job_name for run in runs(shelf)} == {"quick_sync", "sync"}


def test_an_idle_library_starts_nothing_until_an_edit_or_a_waking(shelf, polled):
    note = shelf.note("a.md", "Bread needs yeast.")
    (shelf.folder / "empty").mkdir()
    shelf.sync()
    assert polled.rest() == 1
    assert polled.rest() == 0
    assert runs(shelf) == []
    note.write_text("Wombats dig.")
    shelf.note("empty/b.md", "Quokkas smile.")
    assert polled.rest() == 1
    assert shelf.found("wombats")[0] == "a.md"
    assert shelf.found("quokkas")[0] == "b.md"
    polled.now += 40 * PERIOD_SECONDS
    assert polled.rest() == 1


def test_a_missed_digest_is_written_once_and_can_be_searched(shelf, polled, feeds):
    shelf.note("a.md", "Lichens grow slowly.")
    shelf.sync()
    feeds.post("Lichens on gravestones")
    shelf.set("arxiv_categories", "cs.LG")
    shelf.set("digest.enabled", "true")
    polled.rest()
    polled.now += PERIOD_SECONDS
    polled.rest()
    assert len(Digests(shelf.home).names()) == 1
    assert [run.is_success for run in runs(shelf) if run.job_name == "weekly_digest"] == [True]
    assert "digest" in {document.kind for document in shelf.documents()}


def test_rss_feeds_are_read_once_in_a_quarter_of_a_day(shelf, polled, literature):
    shelf.set("feeds", literature.host("/toc.xml", rss([{"title": "News", "guid": "1"}])))
    shelf.digest(literature.today)
    shelf.set("digest.enabled", "true")
    for _ in range(2):
        polled.now += PERIOD_SECONDS
        polled.rest()
    polls = [run for run in runs(shelf) if run.job_name == "poll_rss"]
    assert {run.is_success for run in polls} == {True}
    # The real clock may have entered the next quarter meanwhile.
    assert len(polls) == len({run.tags["dagster/run_key"] for run in polls})


def test_it_stands_by_while_up_runs_and_then_takes_over_what_up_left_queued(shelf, polled):
    shelf.note("a.md", "Bread needs yeast.")
    with lock(shelf.home, "up"), open_instance(shelf.home) as instance:
        queued = queue_a_run(instance)
        assert polled.rest() == 0
        assert current_folder(shelf.home) is None
    polled.rest()
    assert shelf.found("yeast") == ["a.md"]
    assert next(run for run in runs(shelf) if run.run_id == queued.run_id).status == dg.DagsterRunStatus.CANCELED
    assert polled.told == ["`jarvis up` is running, and does this work until it stops.", "Watching again."]


def queue_a_run(instance):
    location = RegisteredCodeLocationOrigin("jarvis")
    origin = RemoteJobOrigin(RemoteRepositoryOrigin(location, "repository"), "quick_sync")
    return instance.add_run(dg.DagsterRun("quick_sync", status=dg.DagsterRunStatus.QUEUED, remote_job_origin=origin))


def test_broken_settings_are_reported_once_and_mending_them_resumes(shelf, polled):
    shelf.note("a.md", "Bread needs yeast.")
    sound = shelf.home.config.read_text()
    shelf.home.config.write_text("[rag")
    assert polled.rest() == 1
    assert "not valid TOML" in last_failures(shelf.home)[0].message
    assert polled.rest() == 0
    shelf.home.config.write_text(sound)
    polled.rest()
    assert shelf.found("yeast") == ["a.md"]
    assert last_failures(shelf.home) == []
