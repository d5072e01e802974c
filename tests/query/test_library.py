import subprocess
import sys

import numpy as np
import pytest

from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_pipeline.store.previous import RebuildLimits
from jarvis_query import JarvisError, Library
from jarvis_query.search import vectors


def test_a_search_with_no_library_says_what_to_run(tmp_path):
    with pytest.raises(JarvisError, match="jarvis-pipeline sync FOLDER"):
        Library.open(tmp_path / "nothing")
    assert not (tmp_path / "nothing").exists()


def test_an_open_library_follows_syncs_and_says_while_vectors_are_incomplete(shelf, caplog):
    shelf.note("a.md", "Bread needs yeast.")
    shelf.sync()
    library = Library.open(shelf.home.root)
    assert (len(library.search("quokka")), caplog.text) == (1, "")
    shelf.note("b.md", "A quokka smiled at us.")
    shelf.quick()
    best = library.search("smiled quokka")[0]
    assert (best.title, best.score) == ("b", 1)
    assert "Vectors are incomplete: 1 chunk of 2" in caplog.text


def test_a_snapshot_keeps_answering_after_it_is_removed(shelf):
    shelf.note("a.md", "First.")
    shelf.quick()
    snapshot = Snapshot.current(shelf.home)
    for text in ("Second.", "Third."):
        shelf.note("a.md", text)
        shelf.quick()
    assert not snapshot.folder.exists()
    assert (snapshot.passage(0).text, snapshot.tables.rows("SELECT text FROM pages")) == ("First.", [("First.",)])


def test_the_graph_agrees_with_the_scan_over_a_base_with_dead_rows_and_a_delta(shelf, monkeypatch):
    shelf.limits = RebuildLimits(small=10)
    paths = [shelf.note(f"{number}.md", f"Sample {number} weighed {number * 37} grams.") for number in range(120)]
    shelf.sync()
    for path in paths[:5]:
        path.write_text("Changed: " + path.read_text())
    shelf.sync()
    snapshot, graph = Snapshot.current(shelf.home), vectors.Graph()
    assert (len(snapshot.base), len(snapshot.delta)) == (120, 5)
    monkeypatch.setattr(vectors, "SCAN_UP_TO", 0)
    for vector in map(np.array, snapshot.base[::10]):
        exact = vectors.nearest(snapshot, vector, snapshot.live, 10, None)
        assert list(vectors.nearest(snapshot, vector, snapshot.live, 10, graph)) == list(exact)
        assert snapshot.live[list(exact)].all()
    assert graph._loaded[1].get_current_count() == 120


def test_a_search_imports_nothing_heavy(shelf):
    shelf.note("a.md", "Bread needs yeast.")
    shelf.sync()
    program = (
        f"import sys, jarvis_query;"
        f"assert jarvis_query.Library.open({str(shelf.home.root)!r}).search('baking', rerank=True);"
        "print([m for m in ('torch', 'dagster', 'pymupdf', 'pyarrow', 'hnswlib') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
