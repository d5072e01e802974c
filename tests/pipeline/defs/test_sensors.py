import os

import dagster as dg

from jarvis_core.model.requests import Request, Requests
from jarvis_pipeline.definitions import defs
from jarvis_pipeline.defs.sync import sensors
from tests.support.pdfs import FILLER


def launched(ui):
    """The job that each of our own sensors would start now."""
    context = dg.build_sensor_context(instance=ui.instance)
    decisions = {sensor.name: sensor(context) for sensor in (sensors.folders, sensors.requests, sensors.backlog)}
    return {name: decision.job_name for name, decision in decisions.items() if isinstance(decision, dg.RunRequest)}


class Automation:
    """Dagster's evaluation of the automation conditions, tick after tick."""

    def __init__(self, ui):
        self.ui, self.cursor = ui, None

    def tick(self):
        result = dg.evaluate_automation_conditions(defs(), self.ui.instance, cursor=self.cursor)
        self.cursor = result.cursor
        return result.get_num_requested(dg.AssetKey("index"))


def test_the_sensors_run_from_the_start(ui):
    assert {sensor.default_status for sensor in defs().sensors} == {dg.DefaultSensorStatus.RUNNING}


def test_sensors_launch_only_when_there_is_work_and_wait_for_a_copy_to_finish(shelf, ui, monkeypatch):
    shelf.note("a.md", "Text.")
    shelf.sync()
    assert launched(ui) == {}
    monkeypatch.setattr(sensors, "SETTLE_SECONDS", 3600)
    shelf.pdf("b.pdf", [FILLER])
    shelf.quick(settle=3600)
    assert launched(ui) == {}
    assert len(shelf.documents()) == 1
    monkeypatch.setattr(sensors, "SETTLE_SECONDS", 0)
    assert launched(ui) == {"folders": "quick_sync"}
    shelf.quick()
    assert launched(ui) == {"backlog": "sync"}
    shelf.sync()
    Requests(shelf.home).submit(Request(action="remove", target=shelf.documents()[0].doc_id, origin="person"))
    assert launched(ui) == {"requests": "quick_sync"}
    shelf.quick()
    assert launched(ui) == {}


def test_compaction_starts_once_after_a_change_and_never_in_an_idle_library(shelf, ui):
    shelf.note("a.md", "Text.")
    shelf.sync()
    os.utime(shelf.home.derived / "tidied", (100, 100))
    assert launched(ui) == {"backlog": "compaction"}
    assert ui.launch("compaction").success
    assert launched(ui) == {}
    os.utime(shelf.home.derived / "tidied", (100, 100))
    os.utime(shelf.home.snapshots / "current", (0, 0))
    assert launched(ui) == {}


def test_chunks_materialised_alone_are_published_and_then_embedded(shelf, ui):
    shelf.note("long.md", FILLER * 4)
    shelf.sync()
    automation = Automation(ui)
    assert automation.tick() == 0
    shelf.set("chunk_size", 200)
    ui.materialise("chunks")
    assert automation.tick() == 1
    ui.materialise("index")
    assert automation.tick() == 0
    assert launched(ui) == {"backlog": "sync"}


def test_a_sync_needs_no_second_publication(shelf, ui):
    shelf.note("a.md", "Text.")
    shelf.sync()
    automation = Automation(ui)
    automation.tick()
    shelf.note("a.md", "Other text.")
    shelf.sync()
    assert automation.tick() == 0
