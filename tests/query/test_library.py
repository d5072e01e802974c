import subprocess
import sys

import pytest

from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query import JarvisError, Library


def test_a_search_with_no_library_says_what_to_run(tmp_path):
    with pytest.raises(JarvisError, match="jarvis sync FOLDER"):
        Library.open(tmp_path / "nothing")
    assert not (tmp_path / "nothing").exists()


def test_an_open_library_follows_syncs_and_says_while_vectors_are_incomplete(shelf, caplog):
    shelf.note("a.md", "Bread needs yeast.")
    shelf.sync()
    library = Library.open(shelf.home.root)
    assert len(library.search("quokka")) == 1
    assert caplog.text == ""
    shelf.note("b.md", "A quokka smiled at us.")
    shelf.quick()
    best = library.search("smiled quokka")[0]
    assert best.title == "b"
    assert best.score == 1
    assert "Vectors are incomplete: 1 chunk of 2" in caplog.text


def test_a_snapshot_keeps_answering_after_it_is_removed(shelf):
    shelf.note("a.md", "First.")
    shelf.quick()
    snapshot = Snapshot.current(shelf.home)
    for text in ("Second.", "Third."):
        shelf.note("a.md", text)
        shelf.quick()
    assert not snapshot.folder.exists()
    assert snapshot.passage(0).text == "First."
    assert snapshot.tables.rows("SELECT text FROM pages") == [("First.",)]


def test_a_search_imports_nothing_heavy(shelf):
    shelf.note("a.md", "Bread needs yeast.")
    shelf.sync()
    program = (
        f"import sys, jarvis_query;"
        f"assert jarvis_query.Library.open({str(shelf.home.root)!r}).search('baking', rerank=True);"
        "print([m for m in ('torch', 'dagster', 'pymupdf', 'pyarrow', 'hnswlib') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
