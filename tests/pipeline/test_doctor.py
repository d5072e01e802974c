import os
import shutil

import pytest

from jarvis_core.snapshot.manifest import current_folder
from jarvis_pipeline.fetch.services import europepmc, openalex, pubmed
from tests.support.contents import contents
from tests.support.pdfs import FILLER
from tests.support.server import Answer, arxiv_feed


@pytest.fixture
def stocked(shelf):
    shelf.note("a.md", "Quokkas smile.")
    shelf.pdf("b.pdf", [FILLER])
    shelf.sync()
    shelf.request("set-meta", shelf.search("calibrated")[0].doc_id, title=["My Title"])
    return shelf


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)


def test_any_snapshot_file_cut_short_or_deleted_gives_a_clear_message_and_the_next_sync_mends_it(stocked):
    before = contents(stocked.home)
    names = [name for name in stocked.manifest.files if "/" not in name] + [
        "manifest.json",
        "keywords/meta.json",
        "../current",
    ]
    for number, name in enumerate(names):
        path = current_folder(stocked.home) / name
        path.unlink() if number % 2 and name != "../current" else os.truncate(path, 10)
        result = stocked.query("search", "quokkas")
        assert result.code == 1, name
        assert "doctor --repair" in result.err, name
        assert +stocked.sync() == {}
        assert contents(stocked.home) == before


@pytest.mark.parametrize(
    "pattern",
    [
        "snapshots/*/base-vectors.npy",
        "snapshots/*/base.duckdb",
        "batches/embeddings*/*",
        "batches/readings*/*",
        "batches/chunks*/*",
        "documents.parquet",
    ],
)
def test_doctor_finds_a_changed_byte_and_repair_loses_nothing(stocked, pattern):
    before, ids = contents(stocked.home), [document.doc_id for document in stocked.documents()]
    flip_a_byte(max(stocked.home.derived.glob(pattern)))
    result = stocked.pipeline("doctor")
    assert result.code == 1
    assert "has changed since it was written" in result.out
    assert "doctor --repair" in result.out
    assert stocked.pipeline("doctor", "--repair").code == 0
    assert contents(stocked.home) == before
    assert [document.doc_id for document in stocked.documents()] == ids


def test_the_users_half_is_all_that_needs_a_backup(stocked):
    before, documents = contents(stocked.home), stocked.documents()
    shutil.rmtree(stocked.home.derived)
    assert stocked.pipeline("doctor", "--repair").code == 0
    assert contents(stocked.home) == before
    assert stocked.documents() == documents


def test_a_torn_batch_is_computed_again(stocked):
    for path in stocked.home.derived.glob("batches/*/*"):
        os.truncate(path, 100)
    stocked.note("c.md", "New.")
    assert stocked.sync()["converted"] == 1
    assert {document.state for document in stocked.documents()} == {"complete"}


def test_damaged_run_history_is_named_and_replaced(stocked):
    stocked.pipeline("sync", "--quick")
    (stocked.home.dagster / "history/runs.db").write_bytes(b"x" * 5000)
    assert "jarvis doctor" in stocked.start("sync").communicate()[1]
    assert stocked.start("doctor", "--repair").wait() == 0


def test_damaged_user_data_is_never_overwritten(stocked):
    (stocked.home.user / "library.json").write_text("{")
    for command in (("sync",), ("doctor", "--repair")):
        result = stocked.pipeline(*command)
        assert result.code == 1
        assert "Restore it from a backup" in result.err + result.out
    assert (stocked.home.user / "library.json").read_text() == "{"


def test_faults_name_their_remedy(shelf):
    assert shelf.pipeline("doctor").code == 0
    shelf.folder.rmdir()
    shelf.set("provider", "anthropic")
    result = shelf.pipeline("doctor")
    assert result.code == 1
    assert "Mount it" in result.out
    assert "Set ANTHROPIC_API_KEY" in result.out


def test_online_tries_each_configured_service_and_shows_no_key(shelf, server, monkeypatch):
    for name in ("OLLAMA_HOST", "ANTHROPIC_BASE_URL", "OPENROUTER_BASE_URL"):
        monkeypatch.setenv(name, server.url)
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "canary-right")
    monkeypatch.setenv("OPENROUTER_API_KEY", "canary-wrong")
    shelf.set("ollama_model", "absent")
    server.expect("/api/tags", Answer('{"models": [{"name": "present:latest"}]}'))
    server.expect(
        "/v1/models", Answer(requires={"Authorization": "Bearer canary-right", "anthropic-version": "2026-10-21"})
    )
    server.expect("/key", Answer(requires={"Authorization": "Bearer canary-right"}))
    server.expect("/api/query?id_list=1706.03762", arxiv_feed())
    server.expect("/details/biorxiv/10.1101/172627/na/json", Answer("{}"))
    server.expect("/works/10.7554/eLife.00353", Answer(status=503))
    for service in (pubmed, openalex, europepmc):
        server.expect(service.SERVICE.probe_path, Answer("{}"))
    result = shelf.pipeline("doctor", "--online")
    assert result.code == 1
    assert "canary" not in result.out + result.err
    assert [line.split(maxsplit=2)[2] for line in result.out.splitlines() if line.startswith("fault")] == [
        "Ollama does not have absent. Run `ollama pull absent`.",
        "OpenRouter answered 401. Check its key.",
        "Crossref answered 503. Try later, or check `services.crossref_url`.",
    ]
