import threading
import time

import dagster as dg
import pytest

from jarvis_core.home.locks import is_held, writing
from jarvis_pipeline.definitions import defs
from jarvis_pipeline.runtime import history
from tests.support.pdfs import FILLER


@pytest.fixture
def instance(shelf, monkeypatch):
    monkeypatch.setenv("JARVIS_HOME", str(shelf.home.root))
    with history.open_instance(shelf.home) as opened:
        yield opened


def test_a_commands_runs_are_in_the_instance_that_the_ui_shows(shelf, instance):
    shelf.pdf("a.pdf", [FILLER, FILLER * 2])
    assert shelf.pipeline("sync").code == 0
    pages = instance.get_latest_materialization_event(dg.AssetKey("pages")).asset_materialization
    assert pages.metadata["converted"].value == 2
    assert not instance.telemetry_enabled


def test_a_run_is_failed_once_its_process_is_dead_and_not_before(shelf, instance):
    job, started = defs().resolve_job_def("sync"), dg.DagsterRunStatus.STARTED
    alive, dead, retry = (instance.create_run_for_job(job, status=started) for _ in range(3))
    history.claim_run(shelf.home, instance, alive)
    for run in (dead, retry):
        instance.add_run_tags(run.run_id, {history.PROCESS_TAG: f"{dead.run_id}/process-gone"})
    history.fail_dead_runs(shelf.home, instance)
    statuses = [instance.get_run_by_id(run.run_id).status.value for run in (alive, dead, retry)]
    assert statuses == ["STARTED", "FAILURE", "STARTED"]


def test_history_is_pruned_with_its_files_and_keeps_each_assets_last_run(shelf, instance, monkeypatch):
    shelf.note("a.md", "Text.")
    shelf.pipeline("sync")
    for _ in range(12):
        instance.report_run_failed(instance.create_run_for_job(defs().resolve_job_def("compaction")))
    monkeypatch.setattr(history, "RUNS_KEPT", 2)
    history.prune_history(shelf.home, instance)
    assert [run.job_name for run in instance.get_runs()] == ["compaction", "compaction", "sync"]
    assert len(list((shelf.home.dagster / "history/runs").glob("*-*.db"))) == 3


def test_a_writer_that_lets_go_yields_to_a_waiter(shelf):
    order = []

    def wait():
        with writing(shelf.home):
            order.append("waiter")

    waiter = threading.Thread(target=wait)
    with writing(shelf.home):
        waiter.start()
        while not is_held(shelf.home, "gate"):
            time.sleep(0.01)
    with writing(shelf.home):
        order.append("holder")
    waiter.join()
    assert order == ["waiter", "holder"]


def test_sync_remembers_its_folders_until_they_are_forgotten(shelf, tmp_path, monkeypatch):
    shelf.note("../second/a.md", "Second.")
    shelf.note("../vault/b.md", "Vault.")
    monkeypatch.setenv("VAULT_PATH", str(tmp_path / "vault"))
    assert shelf.pipeline("sync", "--quick", tmp_path / "typo").code == 2
    assert shelf.pipeline("sync", "--quick", tmp_path / "second", "--json").json["documents"] == 2
    assert [source["from_settings"] for source in shelf.pipeline("sources", "--json").json] == [False, False, True]
    assert shelf.pipeline("sources", "forget", tmp_path / "vault").code == 1
    assert shelf.pipeline("sources", "forget", tmp_path / "second").code == 0
    assert shelf.document().title == "b"
    assert (tmp_path / "second/a.md").exists()
