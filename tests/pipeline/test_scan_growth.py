"""The work of a scan grows with the files that have gone, and no faster. It is counted, and never timed."""

import shutil

from jarvis_core.model.sources import Source
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.catalog.inputs import gather_inputs
from jarvis_pipeline.store.choices import changing_choices
from tests.support.counting import lines_run
from tests.support.shelf import Shelf
from tests.support.zotero import Zotero


def without_storage_folders(shelf, number):
    """Syncs a Zotero library of so many attachments, and deletes the folder of each."""
    zotero = Zotero(shelf.folder.with_name("Zotero"))
    first = zotero.pdf(zotero.article("Radium"), "paper.pdf")
    storage = zotero.folder / "storage"
    for _ in range(number - 1):
        item = zotero.attachment(None, "storage:paper.pdf")
        shutil.copytree(storage / f"{first:08}", storage / f"{item:08}")
    with changing_choices(shelf.home) as choices:
        choices.remember(Source("zotero", str(zotero.database)))
    shelf.quick()
    assert len(shelf.document().files) == number
    for folder in storage.iterdir():
        shutil.rmtree(folder)
    return shelf


def work_of_a_scan(shelf):
    settings = load_settings(shelf.home)
    return lines_run(lambda: gather_inputs(shelf.home, settings))


def test_four_times_the_deleted_storage_folders_take_at_most_four_times_the_work(tmp_path, session):
    few = work_of_a_scan(without_storage_folders(Shelf(tmp_path / "few", session), 25))
    many = work_of_a_scan(without_storage_folders(Shelf(tmp_path / "many", session), 100))
    assert many < 4 * few


def test_deleted_storage_folders_are_one_problem_and_their_paper_stays(shelf):
    without_storage_folders(shelf, 3).quick()
    assert len(shelf.manifest.problems) == 1
    assert shelf.document().holds == "full text"
