"""The words that an embedding model wants before a query or a passage."""

from dataclasses import replace

import numpy as np
import pytest

from jarvis_core.encoders.cache import Encoder, find_encoder, model_slug
from jarvis_core.encoders.inference import Embedder, cores
from jarvis_core.encoders.original import load_original
from jarvis_core.encoders.prompts import with_prompts
from jarvis_core.settings.model import Rag
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_pipeline.store.tables.embeddings import embeddings_of
from tests.support.contents import contents
from tests.support.pdfs import FILLER
from tests.support.shelf import OTHER_MODEL, SMALL_MODEL, Shelf

E5 = OTHER_MODEL
TEXT = "My automobile would not start."


def stored_vector(shelf):
    snapshot = Snapshot.current(shelf.home)
    (vector,) = snapshot.vectors_of(snapshot.rows_of(snapshot.tables.documents("title = 'cars'")[0]))
    return vector


def closest(vector, model, texts):
    """The text whose vector, as the published model gives it, is nearest."""
    expected = load_original(model, reranker=False).encode(texts, normalize_embeddings=True)
    return texts[int(np.argmax(expected @ vector))]


def test_e5_gets_its_prompts_without_any_setting(shelf):
    shelf.note("cars.md", TEXT)
    shelf.set("embed_model", E5)
    shelf.sync()
    passages = [f"{prompt}cars\n{TEXT}" for prompt in ("", "query: ", "passage: ")]
    assert closest(stored_vector(shelf), E5, passages) == f"passage: cars\n{TEXT}"
    (query,) = Embedder(shelf.manifest.encoder, "query").embed(["cars"])
    assert closest(query, E5, ["cars", "query: cars", "passage: cars"]) == "query: cars"


def test_a_library_that_e5_embedded_without_prompts_is_stale_until_it_is_embedded_again(shelf):
    shelf.note("cars.md", TEXT)
    shelf.set("embed_model", E5)
    automatic = shelf.home.config.read_text()
    shelf.set("query_prompt", "none")
    shelf.set("document_prompt", "none")
    shelf.sync()
    assert shelf.manifest.encoder == find_encoder(E5)
    shelf.home.config.write_text(automatic)
    assert "prompts" in shelf.query("status", "--json").json["stale"]["embeddings"]
    assert shelf.sync()["embedded"] == 1
    assert shelf.query("status", "--json").json["stale"] == {}


def test_a_model_whose_prompts_are_its_own_keeps_the_released_folder_of_vectors(shelf):
    shelf.note("cars.md", TEXT)
    shelf.sync()
    encoder = shelf.manifest.encoder
    folder = shelf.stage().batches(embeddings_of(encoder)).folder
    assert folder.name == f"embeddings-{model_slug(SMALL_MODEL)}-{encoder.revision[:12]}"


def test_a_new_query_prompt_applies_and_embeds_nothing(shelf):
    shelf.note("cars.md", TEXT)
    shelf.sync()
    shelf.set("query_prompt", "question: ")
    assert shelf.sync()["embedded"] == 0
    assert shelf.manifest.encoder.prompt("query") == "question: "
    assert shelf.found("vehicle trouble") == ["cars.md"]


def test_search_keeps_the_old_vectors_until_a_new_document_prompt_has_made_them_all(shelf, tmp_path, session):
    shelf.note("cars.md", TEXT)
    shelf.note("long.md", "\n\n".join(f"## Day {number}\n\n{FILLER}" for number in range(8 * cores() + 4)))
    shelf.sync()
    before = stored_vector(shelf).copy()
    shelf.set("document_prompt", "a note says: ")
    shelf.slice(seconds=0)
    assert shelf.manifest.backlog.vectors > 0
    assert np.array_equal(stored_vector(shelf), before)
    shelf.sync()
    assert not np.array_equal(stored_vector(shelf), before)
    clean = Shelf(tmp_path / "clean", session, shelf.folder)
    clean.set("document_prompt", "a note says: ")
    clean.sync()
    assert contents(shelf.home) == contents(clean.home)


def test_a_set_prompt_also_reaches_a_model_that_runs_on_sentence_transformers(shelf):
    shelf.set("document_prompt", "a note says: ")
    shelf.note("cars.md", TEXT)
    shelf.sync()
    (vector,) = Embedder(replace(shelf.manifest.encoder, not_exported="a reason"), "document").embed([TEXT])
    assert closest(vector, SMALL_MODEL, [TEXT, f"a note says: {TEXT}"]) == f"a note says: {TEXT}"


@pytest.mark.parametrize(
    ("export", "prompt"),
    [
        (Encoder("intfloat/multilingual-e5-large", "r", 8), "passage: "),
        (Encoder("/models/e5-base-v2/", "r", 8), "passage: "),
        (Encoder("intfloat/multilingual-e5-large-instruct", "r", 8), ""),
        (Encoder("someone/e5-small", "r", 8, query_prompt="find: "), ""),
        (Encoder("someone/tree5-small", "r", 8), ""),
    ],
)
def test_e5s_prompts_go_only_to_its_family_and_never_replace_a_models_own(export, prompt):
    assert with_prompts(export, Rag()).prompt("document") == prompt
