import numpy as np
import pytest

from jarvis_core.snapshot.snapshot import Snapshot
from tests.support.processes import imported_by, processes_of


@pytest.mark.parametrize("query", ["why is cold dough slow", "temprature of dough", "unicorn tax law", "10.1234/none"])
def test_a_process_of_its_own_finds_what_a_warm_library_finds_and_leaves_nothing_behind(bakery, query):
    cold, warm = bakery.installed("search", query, "--json").json, bakery.search(query)
    assert [(hit["text"], hit["weak"]) for hit in cold] == [(hit.text, hit.weak) for hit in warm]
    assert np.allclose([hit["score"] for hit in cold], [hit.score for hit in warm], atol=1e-4)
    assert processes_of(bakery.home) == []


def test_only_a_filter_starts_duckdb(bakery):
    assert "duckdb" not in imported_by(bakery, "jarvis-query", "search", "dough")
    assert "duckdb" in imported_by(bakery, "jarvis-query", "search", "dough", "--kind", "note")


def test_the_stored_records_are_those_of_the_tables(bakery):
    snapshot = Snapshot.current(bakery.home)
    every_row = list(range(len(snapshot.rows) + 1))
    assert snapshot.documents_at(every_row) == dict(snapshot.tables.documents_with_first_rows("first_row NOT NULL"))


def test_a_missing_model_is_explained_once_and_keywords_still_answer(bakery, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    monkeypatch.setenv("HOME", str(tmp_path / "empty"))
    result = bakery.installed("search", "rye flour", "--json")
    assert result.json[0]["title"] == "Flour"
    assert result.err.count("is missing") == 1
