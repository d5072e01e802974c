import dagster as dg
import pytest

from jarvis_pipeline.definitions import defs
from jarvis_pipeline.runtime.sessions import using_session
from tests.support.history import whole_history


class Ui:
    """What a person can do and see in the Dagster UI, on a shelf's instance."""

    def __init__(self, shelf):
        self.shelf, self.instance = shelf, shelf.instance

    def materialise(self, *assets, **options):
        job = defs().resolve_implicit_global_asset_job_def()
        return self._run(job, asset_selection=[dg.AssetKey(name) for name in assets], **options)

    def launch(self, job, **options):
        return self._run(defs().resolve_job_def(job), **options)

    def latest(self, asset):
        return self.instance.get_latest_materialization_event(dg.AssetKey(asset)).asset_materialization

    def data_versions(self, assets):
        return {name: self.latest(name).tags["dagster/data_version"] for name in assets}

    def stale(self):
        from dagster._core.definitions.data_version import CachingStaleStatusResolver, StaleStatus
        from dagster._core.loader import LoadingContextForTest

        graph = defs().resolve_asset_graph()
        resolver = CachingStaleStatusResolver(self.instance, graph, LoadingContextForTest(self.instance))
        keys = [key for key in graph.get_all_asset_keys() if not graph.get(key).is_partitioned]
        return {key.path[0] for key in keys if resolver.get_status(key) == StaleStatus.STALE}

    def day(self, day, asset="preprints"):
        """`MATERIALIZED` for a green day of a feed's asset, `FAILED` for a red one, and None for one never tried."""
        partitions = defs().resolve_assets_def(asset).partitions_def
        statuses = self.instance.get_status_by_partition(dg.AssetKey(asset), [str(day)], partitions)
        status = statuses and statuses[str(day)]
        return status and status.name

    def _run(self, job, **options):
        with using_session(self.shelf.session):
            return job.execute_in_process(instance=self.instance, raise_on_error=False, **options)


@pytest.fixture
def shelf(shelf):
    shelf.instance = whole_history()
    return shelf


@pytest.fixture
def ui(shelf, monkeypatch):
    monkeypatch.setenv("JARVIS_HOME", str(shelf.home.root))
    return Ui(shelf)
