import threading
import time

import dagster as dg
import pytest

from jarvis_core.home.locks import is_held, writing
from jarvis_core.model.requests import Request, Requests
from jarvis_pipeline.definitions import defs
from jarvis_pipeline.runtime import history, sensors
from jarvis_pipeline.runtime.versions import code_versions
from tests.support.pdfs import FILLER

ASSETS = ["documents", "annotations", "pages", "chunks", "encoders", "embeddings", "index"]


@pytest.fixture
def instance(shelf, monkeypatch):
    monkeypatch.setenv("JARVIS_HOME", str(shelf.home.root))
    with history.open_instance(shelf.home) as opened:
        yield opened


def launching(instance):
    context = dg.build_sensor_context(instance=instance)
    return [
        one.name
        for one in (sensors.folders, sensors.requests, sensors.backlog)
        if isinstance(one(context), dg.RunRequest)
    ]


def test_the_definitions_load_with_described_assets_and_running_sensors():
    definitions = defs()
    dg.Definitions.validate_loadable(definitions)
    assert {
        spec.key.path[0]: bool(spec.description) for spec in definitions.resolve_all_asset_specs()
    } == dict.fromkeys([*ASSETS, "descriptions", "preprints", "scores", "digest"], True)
    assert {sensor.default_status for sensor in definitions.sensors} == {dg.DefaultSensorStatus.RUNNING}


def test_a_commands_runs_show_counts_and_offenders_and_any_asset_reruns_alone(shelf, instance):
    shelf.pdf("a.pdf", [FILLER, FILLER * 2])
    bad = shelf.note("bad.pdf", "no")
    assert shelf.pipeline("sync").code == 0
    assert (
        instance.get_latest_materialization_event(dg.AssetKey("pages"))
        .asset_materialization.metadata["converted"]
        .value
        == 2
    )
    job = defs().resolve_job_def("sync")
    results = {name: job.execute_in_process(instance=instance, asset_selection=[dg.AssetKey(name)]) for name in ASSETS}
    (failed,) = [
        check for result in results.values() for check in result.get_asset_check_evaluations() if not check.passed
    ]
    assert (failed.check_name, failed.metadata["offenders"].records[0].data["file"]) == ("files_are_readable", str(bad))
    assert not instance.telemetry_enabled


def test_a_setting_changes_only_the_versions_of_the_assets_that_it_shapes(shelf, instance):
    for key, value, changed in (("chunk_size", 500, ["chunks"]), ("embed_model", "x/y", ["encoders", "embeddings"])):
        before = code_versions()
        shelf.set(key, value)
        assert [name for name in ASSETS if code_versions()[name] != before[name]] == changed
    assert defs().resolve_assets_def("embeddings").code_versions_by_key == {dg.AssetKey("embeddings"): "x/y"}


def test_sensors_launch_only_when_there_is_work_and_wait_for_a_copy_to_finish(shelf, instance, monkeypatch):
    shelf.note("a.md", "Text.")
    shelf.sync()
    assert launching(instance) == []
    monkeypatch.setattr(sensors, "SETTLE_SECONDS", 3600)
    shelf.pdf("b.pdf", [FILLER])
    shelf.quick(settle=3600)
    assert (launching(instance), len(shelf.documents())) == ([], 1)
    monkeypatch.setattr(sensors, "SETTLE_SECONDS", 0)
    assert launching(instance) == ["folders"]
    shelf.quick()
    assert launching(instance) == ["backlog"]
    shelf.sync()
    Requests(shelf.home).submit(Request(action="remove", target=shelf.documents()[0].doc_id, origin="person"))
    assert launching(instance) == ["requests"]
    shelf.quick()
    assert launching(instance) == []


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
        instance.report_run_failed(instance.create_run_for_job(defs().resolve_job_def("backfill_shards")))
    monkeypatch.setattr(history, "RUNS_KEPT", 2)
    history.prune_history(shelf.home, instance)
    assert [run.job_name for run in instance.get_runs()] == ["backfill_shards", "backfill_shards", "sync"]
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
    assert [one["from_settings"] for one in shelf.pipeline("sources", "--json").json] == [False, False, True]
    assert shelf.pipeline("sources", "forget", tmp_path / "vault").code == 1
    assert shelf.pipeline("sources", "forget", tmp_path / "second").code == 0
    assert (shelf.document().title, (tmp_path / "second/a.md").exists()) == ("b", True)
