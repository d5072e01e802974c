"""One test for each use of Dagster's internals, so that an upgrade that breaks one says which."""

import subprocess
import sys

import alembic.util
import dagster as dg
import pytest
import sqlalchemy

from jarvis_pipeline.runtime import dagster_compat, history

PARTITIONS = dg.StaticPartitionsDefinition(["a", "b"])


@pytest.fixture
def instance(shelf):
    with history.open_instance(shelf.home) as opened:
        yield opened


@dg.asset
def plain():
    return dg.MaterializeResult()


@dg.asset(partitions_def=PARTITIONS, code_version="7")
def only_b(context):
    yield dagster_compat.partition_materialisation(context, "b", "version of b", {})
    yield dagster_compat.output_without_materialisation()


@dg.asset(deps=[only_b])
def after():
    return dg.MaterializeResult()


@dg.asset(check_specs=[dg.AssetCheckSpec("never", asset="blocked", blocking=True)])
def blocked():
    return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=False)])


def test_the_event_log_makes_no_engine_for_each_event(instance, monkeypatch):
    made, create = [], sqlalchemy.create_engine
    monkeypatch.setattr(sqlalchemy, "create_engine", lambda url, **options: made.append(url) or create(url, **options))
    dagster_compat.reuse_connections()
    result = dg.materialize([plain], instance=instance)
    assert 0 < len([url for url in made if result.run_id in url]) <= 2


def test_a_run_loads_no_migration_script_again(instance, monkeypatch):
    dagster_compat.reuse_migrations()
    dg.materialize([plain], instance=instance)
    loaded, load = [], alembic.util.load_python_file
    monkeypatch.setattr(alembic.util, "load_python_file", lambda *place: loaded.append(place[1]) or load(*place))
    assert dg.materialize([plain], instance=instance).success
    assert loaded == ["env.py"]


def test_no_step_has_its_output_captured(instance):
    assert isinstance(instance.compute_log_manager, dagster_compat.NoOpComputeLogManager)


def test_the_databases_are_where_doctor_looks(shelf, instance):
    for name in dagster_compat.DATABASES:
        assert (shelf.home.dagster / name).is_file(), name


def test_a_deleted_run_leaves_no_file(shelf, instance):
    run_id = dg.materialize([plain], instance=instance).run_id
    instance.delete_run(run_id)
    assert list(shelf.home.dagster.rglob(f"{run_id}*"))
    dagster_compat.delete_run_files(shelf.home.dagster, run_id)
    assert list(shelf.home.dagster.rglob(f"{run_id}*")) == []


def test_a_partition_is_recorded_with_its_own_versions():
    (recorded,) = dg.materialize([only_b], partition_key="a").asset_materializations_for_node("only_b")
    assert recorded.partition == "b"
    assert recorded.tags["dagster/data_version"] == "version of b"
    assert recorded.tags["dagster/code_version"] == "7"


def test_an_output_without_a_materialisation_lets_the_next_step_run():
    result = dg.materialize([only_b, after], partition_key="a")
    assert [found.partition for found in result.asset_materializations_for_node("only_b")] == ["b"]
    assert len(result.asset_materializations_for_node("after")) == 1


def test_a_blocking_check_raises_the_error_that_the_runner_expects():
    with pytest.raises(dagster_compat.DagsterAssetCheckFailedError):
        dg.materialize([blocked])


def test_a_frugal_program_keeps_its_engines_polls_rarely_and_starts_the_others_likewise(shelf, instance, tmp_path):
    (tmp_path / "probe.py").write_text(
        """
import sys, dagster, sqlalchemy
from dagster._cli import dev
from dagster._grpc import client, server, server_watcher

if sys.argv[1:] == ["child"]:
    sys.exit(server_watcher.WATCH_INTERVAL)
instance = dagster.DagsterInstance.from_config(sys.argv[1])
engines = []
sqlalchemy.event.listen(sqlalchemy.Engine, "engine_connect", lambda connection: engines.append(connection.engine))
for _ in range(3):
    instance.get_runs(), instance.all_instigator_state()
child = [sys.executable, "-m", "probe", "child"]
intervals = [module.open_ipc_subprocess(child).wait() for module in (dev, server)]
print(len(set(engines)), client.CLIENT_HEARTBEAT_INTERVAL, *intervals)
"""
    )
    command = [sys.executable, "-m", "jarvis_pipeline.runtime.frugal", "probe", shelf.home.dagster]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).split() == ["2", "5", "5", "5"]
