import json
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import snapshot_download

from jarvis_core.encoders.cache import find_encoder
from jarvis_core.encoders.original import load_original
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query import Library
from tests.support.contents import contents
from tests.support.pdfs import FILLER
from tests.support.shelf import OTHER_MODEL, SMALL_MODEL, Shelf


def stock(shelf):
    shelf.note("cars.md", "My automobile would not start, so a mechanic replaced the battery.")
    shelf.note("long.md", "\n\n".join(f"## Day {number}\n\n{FILLER * 2}" for number in range(40)))
    shelf.pdf("a.pdf", [FILLER * 5, FILLER * 4])


def test_a_chunk_size_change_converts_nothing_and_never_leaves_a_chunk_without_a_vector(shelf):
    stock(shelf)
    shelf.sync()
    shelf.set("chunk_size", 200)
    before = shelf.manifest
    assert list(shelf.query("status", "--json").json["stale"]) == ["chunks", "embeddings", "index"]
    assert "3 documents to chunk" in shelf.pipeline("backfill", "--dry-run").out
    assert shelf.manifest == before
    work = shelf.quick()
    assert shelf.manifest.backlog
    while shelf.manifest.backlog:
        assert shelf.manifest.chunks_without_vectors == 0
        work += shelf.slice(seconds=0)
    assert work["converted"] == 0
    assert work["read"] == 0
    assert work["chunked"] == 3
    assert shelf.query("sql", "SELECT max(len(text)) <= 200 AS fits FROM chunks", "--json").json == [{"fits": True}]
    assert shelf.query("status", "--json").json["stale"] == {}


def test_readers_get_the_old_model_until_the_new_one_is_complete(shelf, tmp_path, session):
    stock(shelf)
    shelf.sync()
    library, stop, answers = Library.open(shelf.home.root), threading.Event(), []

    def read():
        while not stop.wait(0.02):
            try:
                answers.append(library.search("car trouble", folder=shelf.folder)[0].title)
            except Exception as error:
                answers.append(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        shelf.set("embed_model", OTHER_MODEL)
        shelf.note("new.md", "A quokka arrived meanwhile.")
        shelf.quick()
        assert shelf.manifest.encoder.model == SMALL_MODEL
        assert shelf.found("quokka")[0] == "new.md"
        assert OTHER_MODEL in shelf.query("status").out
        models = []
        while shelf.manifest.backlog:
            assert set(+shelf.slice(seconds=0)) == {"embedded"}
            models.append(shelf.manifest.encoder.model)
    finally:
        stop.set()
        reader.join()
    assert set(models[:-1]) == {SMALL_MODEL}
    assert models[-1] == OTHER_MODEL
    assert set(answers) == {"cars"}
    clean = Shelf(tmp_path / "clean", session, shelf.folder)
    clean.set("embed_model", OTHER_MODEL)
    clean.sync()
    assert contents(shelf.home) == contents(clean.home)


def test_a_missing_model_says_so_and_leaves_search_working(shelf, tmp_path):
    stock(shelf)
    shelf.set("embed_model", tmp_path / "no-such-model")
    result = shelf.pipeline("sync")
    assert result.code == 0
    assert result.err.count("no-such-model is not available") == 1
    assert shelf.found("mechanic") == ["cars.md"]
    assert not shelf.manifest.backlog
    assert shelf.pipeline("doctor").code == 1
    shelf.set("embed_model", SMALL_MODEL)
    assert shelf.pipeline("backfill").code == 0
    assert shelf.found("car trouble")[0] == "cars.md"


def test_a_query_falls_back_to_keywords_when_the_cache_is_gone(shelf, tmp_path, monkeypatch):
    stock(shelf)
    shelf.sync()
    monkeypatch.setattr("jarvis_core.encoders.cache.cache_folder", lambda: tmp_path / "empty")
    result = shelf.query("search", "mechanic", "--rerank", "--json")
    assert [hit["title"] for hit in result.json] == ["cars"]
    assert "by keyword only" in result.err


@pytest.mark.parametrize("exportable", [True, False])
def test_any_model_works_with_its_own_prompts_and_dimension(shelf, tmp_path, exportable):
    shelf.note("cars.md", text := "My automobile would not start.")
    shelf.note("bread.md", "Bread needs yeast.")
    shelf.sync()
    source = snapshot_download(SMALL_MODEL, local_files_only=True, allow_patterns=["config.json"])
    model = Path(shutil.copytree(source, tmp_path / "model"))
    prompts = {"query": "question: ", "document": "passage: "}
    (model / "config_sentence_transformers.json").write_text(json.dumps({"prompts": prompts}))
    # Leaving the prompt out of the pooling happens outside the graph, so that model's export fails its check.
    pooling = {"word_embedding_dimension": 384, "pooling_mode_mean_tokens": True, "pooling_mode_max_tokens": True}
    (model / "1_Pooling/config.json").write_text(json.dumps(pooling | {"include_prompt": exportable}))
    shelf.set("embed_model", model)
    try:
        result = shelf.pipeline("backfill")
        assert result.code == 0
        assert ("slower" in result.err) == (not exportable)
        snapshot = Snapshot.current(shelf.home)
        (stored,) = snapshot.vectors_of(snapshot.rows_of(snapshot.tables.documents("title = 'cars'")[0]))
        expected = load_original(str(model), reranker=False).encode_document(f"cars\n{text}")
        assert len(stored) == 768
        assert np.allclose(stored, expected, atol=1e-4)
        assert shelf.found("vehicle trouble")[0] == "cars.md"
    finally:
        shutil.rmtree(find_encoder(str(model)).folder)
