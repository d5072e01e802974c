import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from jarvis_pipeline.context import SHARDS
from jarvis_pipeline.runtime import history
from tests.support.contents import contents
from tests.support.pdfs import FILLER
from tests.support.processes import eventually, free_port, processes_of, require, running_up, skip_outside_ci
from tests.support.shelf import Shelf

CONFIG = Path(__file__).parents[2] / "cluster" / "dagster.yaml"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), **QUIET | options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def services(monkeypatch):
    """A real Postgres and a real Redis on loopback."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    if programs is None:
        skip_outside_ci("needs Postgres")
    require("redis-server")
    postgres, redis = free_port(), free_port()
    monkeypatch.setenv("JARVIS_POSTGRES_URL", f"postgresql+psycopg2://jarvis@127.0.0.1:{postgres}/postgres")
    monkeypatch.setenv("JARVIS_REDIS_URL", f"redis://127.0.0.1:{redis}/0")
    with (
        tempfile.TemporaryDirectory() as data,
        running(["redis-server", "--bind", "127.0.0.1", "--port", redis, "--save", ""]),
    ):
        # Postgres refuses to run as root.
        user = {"user": "postgres", "cwd": "/"} if os.geteuid() == 0 else {}
        if user:
            shutil.chown(data, "postgres")
        subprocess.run(
            [programs / "initdb", "-U", "jarvis", "-E", "UTF8", "-A", "trust", data], check=True, **QUIET, **user
        )
        control = [programs / "pg_ctl", "-D", data, "-w"]
        subprocess.run([*control, "-o", f"-h 127.0.0.1 -p {postgres} -k {data}", "start"], check=True, **QUIET, **user)
        yield
        subprocess.run([*control, "-m", "immediate", "stop"], check=True, **QUIET, **user)


def test_two_celery_workers_give_the_local_library_though_one_is_killed(shelf, services, tmp_path, session):
    for number in range(10):
        shelf.pdf(f"{number}.pdf", [f"Paper {number}, page {page}. {FILLER * 4}" for page in range(2)])
        shelf.note(f"{number}.md", f"Note {number}. {FILLER}")
    local = Shelf(tmp_path / "local", session, shelf.folder)
    local.sync()
    shelf.home.dagster.mkdir()
    shutil.copy(CONFIG, shelf.home.dagster)
    broker = os.environ["JARVIS_REDIS_URL"]
    command = [
        sys.executable,
        "-m",
        "celery",
        "-A",
        "dagster_celery.app",
        "-b",
        broker,
        "--result-backend",
        broker,
        "worker",
    ]
    environment = os.environ | {"JARVIS_HOME": str(shelf.home.root), "DAGSTER_HOME": str(shelf.home.dagster)}
    with ExitStack() as stack:
        instance = stack.enter_context(history.open_instance(shelf.home))
        options = ["--pool", "solo", "--prefetch-multiplier", "1"]
        workers = [stack.enter_context(running([*command, *options, "-n", name], env=environment)) for name in "ab"]
        # Stands in for a library that has been read, so that the sensors leave the rest to the backfill.
        with history.lock(shelf.home, "command"):
            shelf.quick()
            stack.enter_context(running_up(shelf))
            backfill = shelf.start("backfill", "--shards")

            def shards():
                return [run for run in instance.get_runs() if run.job_name == "backfill_shards"]

            def held_by(worker):
                mine = f"process-{worker.pid}-"
                return [
                    run for run in shards() if not run.is_finished and mine in run.tags.get(history.PROCESS_TAG, "")
                ]

            # Once it has started its converters, it has seconds of work ahead.
            eventually(
                lambda: (
                    any(process.ppid() == workers[0].pid for process in processes_of(shelf.home))
                    and held_by(workers[0])
                )
            )
            workers[0].kill()
            error = backfill.communicate(timeout=600)[1]
        assert backfill.returncode == 0, error
        assert f"{SHARDS} of {SHARDS} shards" in error, error
        (killed,) = [run for run in shards() if run.is_failure]
        assert [run.is_success for run in shards() if run.parent_run_id == killed.run_id] == [True]
        assert [run for run in instance.get_runs() if run.job_name == "sync"] == []
    assert contents(shelf.home) == contents(local.home)
