"""A library whose papers an earlier release converted keeps them until a backfill, and is searchable throughout."""

import shutil

import pytest

from jarvis_pipeline.convert.pages import begin_backfill
from jarvis_pipeline.store.tables.chunks import CHUNKS
from jarvis_pipeline.store.tables.conversions import CONVERSIONS, REVISION_MASK, Conversion
from jarvis_pipeline.store.tables.embeddings import embeddings_of
from tests.support.pdfs import FILLER, highlight, rasterise

PAGES = [f"Cold dough rises slowly. {FILLER}", f"Rye needs acid. {FILLER}", f"Salt slows yeast. {FILLER}"]


def convert_as_revision_1(shelf, misread):
    """Leave the library with the pages of revision 1 alone, which reads a page's text as `misread` does."""
    shelf.sync()
    stage = shelf.stage()
    conversions = stage.batches(CONVERSIONS)
    pages = list(conversions.stream(conversions.keys()))
    for table in (CONVERSIONS, CHUNKS, embeddings_of(shelf.manifest.encoder)):
        shutil.rmtree(stage.batches(table).folder)
    shutil.rmtree(shelf.home.snapshots)
    with conversions.adding() as earlier:
        earlier += [Conversion(page.key ^ REVISION_MASK, misread(page.text)) for page in pages]
    assert shelf.sync()["converted"] == 0


@pytest.fixture
def earlier(shelf):
    highlight(shelf.pdf("dough.pdf", PAGES, title="On Dough"), "Cold")
    convert_as_revision_1(shelf, lambda text: text.replace("needs acid", "needs 17 acid"))
    return shelf


def stale(shelf):
    return shelf.query("status", "--json").json["stale"]


def test_it_says_what_a_backfill_would_redo(earlier):
    assert stale(earlier)["pages"] == "an earlier release converted 1 paper"
    assert "3 pages to convert" in earlier.pipeline("backfill", "--dry-run").out
    assert earlier.sync()["converted"] == 0


def test_a_new_paper_is_converted_and_the_earlier_ones_stay(earlier):
    earlier.pdf("oats.pdf", [f"Oats have no gluten. {FILLER}"])
    assert earlier.sync()["converted"] == 1
    assert earlier.found('"needs 17 acid"') == ["dough.pdf"]


def test_every_snapshot_of_a_backfill_has_the_paper_whole_and_only_changed_text_is_embedded(earlier):
    before = earlier.document()
    begin_backfill(earlier.home)
    work = earlier.quick()
    while earlier.manifest.backlog:
        assert earlier.found('"needs 17 acid"') == ["dough.pdf"]
        assert earlier.manifest.chunks_without_vectors == 0
        work += earlier.slice(seconds=0)
    assert work["converted"] == 3
    assert work["embedded"] == 1
    assert earlier.found('"needs acid"') == ["dough.pdf"]
    assert earlier.document() == before
    assert len(earlier.query("highlights", "--json").json) == 1
    assert stale(earlier) == {}


def test_the_command_does_it(earlier):
    assert earlier.installed("backfill", program="jarvis-pipeline").code == 0
    assert earlier.found('"needs acid"') == ["dough.pdf"]
    assert stale(earlier) == {}


def test_the_ui_names_the_papers_and_materialising_converts_them(earlier, ui):
    (failed,) = [check for check in ui.launch("sync").get_asset_check_evaluations() if not check.passed]
    assert failed.check_name == "pages_are_current"
    assert failed.metadata["offenders"].records[0].data["file"].endswith("dough.pdf")
    ui.materialise("pages", "chunks", "embeddings", "index")
    assert earlier.found('"needs acid"') == ["dough.pdf"]


def test_a_paper_whose_folder_is_away_keeps_its_text(earlier, tmp_path):
    earlier.folder.rename(tmp_path / "away")
    begin_backfill(earlier.home)
    earlier.sync()
    assert earlier.found('"needs 17 acid"') == ["dough.pdf"]


def test_a_scan_is_not_read_again(shelf):
    rasterise(shelf.pdf("../original.pdf", PAGES[:1]), shelf.folder / "scan.pdf")
    convert_as_revision_1(shelf, lambda text: f"{text} Read before.")
    begin_backfill(shelf.home)
    shelf.sync()
    assert shelf.found('"read before"') == ["scan.pdf"]
    assert stale(shelf) == {}
