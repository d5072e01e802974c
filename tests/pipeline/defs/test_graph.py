"""The graph tells the truth: what each asset writes, when its data version changes, and what is stale."""

import shutil

import dagster as dg
import pytest

from jarvis_core.errors import JarvisError
from jarvis_pipeline.context import SHARDS
from jarvis_pipeline.definitions import defs
from jarvis_pipeline.defs import resources
from tests.support.citing_papers import ENTRIES
from tests.support.pdfs import FILLER, highlight
from tests.support.providers import SPECS
from tests.support.shelf import OTHER_MODEL

# In an order in which they can run, each with what it may write in `derived/` and `user/`.
OWN_FILES = {
    "documents": {"documents.parquet", "files.json", "scan.json", "readings-1", "documents.json", "notes.json"},
    "pages": {"conversions-1"},
    "references": {"reference_lists-1"},
    "figures": {"figure_lists-1"},
    "chunks": {"chunks-1"},
    "descriptions": {"descriptions"},
    "citations": {"citations-1"},
    "annotations": {"annotations-1"},
    "rechecks": set(),
    "alerts": {"alerts.json"},
    "encoders": {"encoders.json"},
    "embeddings": {"embeddings"},
    "index": {"snapshots"},
    "literature_notes": set(),
}
REFERENCE_LIST = "<h3>References</h3>" + "".join(f"<p>[{n}] {text}</p>" for n, text in enumerate(ENTRIES.values(), 1))


@pytest.fixture
def stocked(shelf):
    shelf.note("Rye.md", "Rye flour absorbs more water than wheat.")
    highlight(shelf.pdf("dough.pdf", [f"Cold dough rises slowly. {FILLER}", FILLER * 2], title="On Dough"), "Cold")
    return shelf


@pytest.fixture
def synced(stocked):
    stocked.sync()
    return stocked


def stored_files(shelf):
    """The time of each file, under the name of the table or file that it belongs to."""
    found = {}
    for half in (shelf.home.derived, shelf.home.user):
        for path in (path for path in half.rglob("*") if path.is_file()):
            name = path.relative_to(half / "batches" if half / "batches" in path.parents else half).parts[0]
            found["embeddings" if name.startswith("embeddings-") else name, path] = path.stat().st_mtime_ns
    return found


def changed_by(action, ui):
    before = ui.data_versions(OWN_FILES)
    action()
    ui.shelf.sync()
    return {name for name, version in ui.data_versions(OWN_FILES).items() if version != before[name]}


def test_every_asset_is_described_and_has_a_code_version(ui):
    definitions = defs()
    dg.Definitions.validate_loadable(definitions)
    for spec in definitions.resolve_all_asset_specs():
        assert spec.description, spec.key
        assert spec.code_version, spec.key


def test_each_asset_writes_its_own_table_and_nothing_else(stocked, ui, providers):
    stocked.pdf("dough.pdf", [f"Cold dough rises slowly [1]. {FILLER}", REFERENCE_LIST], title="On Dough")
    highlight(stocked.folder / "dough.pdf", "Cold")
    stocked.set("provider", SPECS[0])
    stocked.set("summaries", "true")
    providers.expect("It is about cold dough.")
    for asset, own in OWN_FILES.items():
        before = stored_files(stocked)
        assert ui.materialise(asset).success
        written = {name for (name, _), _ in stored_files(stocked).items() - before.items()}
        assert written == own, asset
    assert {document.state for document in stocked.documents()} == {"complete"}
    assert [document.summary for document in stocked.documents()] == ["It is about cold dough.", None]


def test_each_asset_reports_its_rows_and_columns_and_logs(synced, ui):
    result = ui.launch("sync")
    rows = {name: ui.latest(name).metadata["dagster/row_count"].value for name in OWN_FILES}
    assert rows["documents"] == 2
    assert rows["pages"] == 2
    assert rows["annotations"] == 1
    assert rows["chunks"] + rows["annotations"] == rows["index"] == rows["embeddings"]
    logged = {entry.step_key for entry in ui.instance.all_logs(result.run_id) if "rows: " in entry.user_message}
    assert logged == {event.step_key for event in result.get_step_success_events()}
    made = {event.asset_key.path[0] for event in result.get_asset_materialization_events()}
    assert made >= set(OWN_FILES)
    for name in made:
        assert ui.latest(name).metadata["dagster/column_schema"].schema.columns, name


def test_a_data_version_changes_when_its_rows_do_and_only_then(synced, ui):
    def edit():
        synced.note("Rye.md", "Rye flour makes a dense loaf.")

    def correct_the_year():
        synced.request("set-meta", synced.documents()[0].doc_id, year=["1999"])

    def mark():
        highlight(synced.folder / "dough.pdf", "rises")

    assert changed_by(lambda: None, ui) == set()
    assert changed_by((synced.folder / "Rye.md").touch, ui) == set()
    assert changed_by(edit, ui) == {"documents", "chunks", "embeddings", "index"}
    assert changed_by(correct_the_year, ui) == {"documents", "index"}
    assert changed_by(mark, ui) == {"documents", "annotations", "embeddings", "index"}
    assert changed_by(lambda: shutil.rmtree(synced.home.derived), ui) == set()


def test_a_new_file_makes_what_reads_the_catalog_stale(synced, ui):
    assert ui.stale() == set()
    synced.note("Wheat.md", "Wheat has more gluten.")
    ui.materialise("documents")
    specs = defs().resolve_all_asset_specs()
    readers = {spec.key.path[0] for spec in specs if dg.AssetKey("documents") in [dep.asset_key for dep in spec.deps]}
    assert readers >= {"pages", "chunks", "descriptions", "annotations", "index"}
    assert ui.stale() == readers
    ui.launch("sync")
    assert ui.stale() == set()


def test_a_changed_chunk_size_shows_as_stale_until_each_asset_has_caught_up(synced, ui, monkeypatch):
    monkeypatch.setattr(resources, "SLICE_SECONDS", 0)
    synced.set("chunk_size", 200)
    assert ui.stale() == {"chunks"}
    ui.materialise("chunks")
    assert ui.stale() == {"embeddings", "index"}
    ui.materialise("embeddings", "index", "literature_notes")
    assert ui.stale() == set()
    assert synced.query("status", "--json").json["stale"] == {}
    assert not synced.manifest.backlog


def test_a_changed_model_shows_as_stale_until_it_is_backfilled(synced, ui):
    synced.set("embed_model", OTHER_MODEL)
    assert ui.stale() == {"encoders", "embeddings"}
    ui.materialise("encoders", "embeddings", "index", "literature_notes")
    assert ui.stale() == set()
    assert synced.manifest.encoder.model == OTHER_MODEL


def test_outside_a_sync_an_asset_goes_on_until_it_is_done(shelf, ui, monkeypatch):
    monkeypatch.setattr(resources, "SLICE_SECONDS", 0)
    shelf.pdf("long.pdf", [f"Page {number}. {FILLER}" for number in range(12)])
    ui.launch("sync")
    assert shelf.reported("pages", "waiting") > 0
    ui.materialise("pages")
    assert shelf.reported("pages", "waiting") == 0


def test_the_index_stays_as_it_is_while_an_edited_note_has_no_chunks(synced, ui):
    synced.note("Rye.md", "Rye flour makes a dense loaf.")
    result = ui.materialise("documents", "index")
    assert result.success
    assert result.asset_materializations_for_node("index") == []
    assert "index" in ui.stale()
    assert synced.found("absorbs")[0] == "Rye.md"


def test_a_failed_file_is_listed_by_its_check_and_counted_when_it_is_read_again(shelf, ui):
    bad = shelf.note("bad.pdf", "no")
    (failed,) = [check for check in ui.launch("sync").get_asset_check_evaluations() if not check.passed]
    assert failed.check_name == "files_are_readable"
    assert failed.metadata["offenders"].records[0].data["file"] == str(bad)
    assert shelf.quick()["read"] == 0
    assert shelf.quick(retry=True)["read"] == 1


def test_the_shards_do_all_the_work_once_and_record_it(stocked, ui):
    stocked.quick()
    converted = 0
    for shard in range(SHARDS):
        assert ui.launch("backfill_shards", partition_key=f"{shard:02}").success
        converted += stocked.reported("pages", "converted")
    assert converted == 2
    assert stocked.reported("pages", "dagster/row_count") == 2
    assert not +stocked.quick()
    assert {document.state for document in stocked.documents()} == {"complete"}


def test_broken_settings_stop_the_definitions_from_loading(shelf, ui):
    shelf.home.config.write_text("[rag\n")
    with pytest.raises(JarvisError, match=r"config\.toml"):
        defs()
