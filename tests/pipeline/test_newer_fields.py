"""A library that this code wrote, opened by a copy of the code in which every stored record has more fields."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from jarvis_core.model.sources import Source
from jarvis_core.snapshot.tables import Tables
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.choices import changing_choices
from jarvis_pipeline.store.previous import RebuildLimits
from jarvis_pipeline.store.tables.chunks import CHUNKS
from jarvis_pipeline.store.tables.readings import READINGS
from tests.support.pdfs import FILLER, highlight
from tests.support.shelf import Shelf

ROOT = Path(__file__).parents[2]
PACKAGES = ("jarvis_core", "jarvis_pipeline", "jarvis_query")
NEW_FIELDS = {
    "Pair": ['weight: str = "it\'s even"'],
    "Document": [
        'shelf_mark: str = "unshelved"',
        "group: int | None = None",
        "lenders: list[Pair] = field(default_factory=list)",
        "patron: Pair | None = None",
    ],
    "LookupFields": ["nicknames: list[str] = field(default_factory=list)"],
    "CatalogEntry": ["nicknames: list[str] = field(default_factory=list)"],
    "Metadata": ["edition: int = 1"],
    "Reading": ['script: str = "Latin"'],
    "Chunk": ["depth: int = 3"],
    "Annotation": ["pressure: float = 0.5"],
}
SYNC = """
import json, sys
from contextlib import closing
from pathlib import Path
from jarvis_pipeline.context import Session
from jarvis_pipeline.store.previous import RebuildLimits
from jarvis_pipeline.store import compaction
from tests.support.shelf import Shelf

with closing(Session()) as session:
    shelf = Shelf(Path(sys.argv[1]), session)
    shelf.limits, compaction.MAX_FILES = RebuildLimits(small=2, share=0.9), int(sys.argv[2])
    print(json.dumps(+shelf.sync()))
"""


@pytest.fixture(scope="module")
def later_code(tmp_path_factory):
    folder = tmp_path_factory.mktemp("later-code")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package)
    for name, lines in NEW_FIELDS.items():
        record = re.compile(rf"^class {name}\b.*\n(?:(?:    .*)?\n)+", re.M)
        (module,) = (path for path in folder.glob("*/**/*.py") if record.search(path.read_text()))
        added = "".join(f"    {line}\n" for line in lines)
        module.write_text(record.sub(rf"\g<0>{added}\n", module.read_text()))
    return folder


@pytest.fixture(scope="module")
def _older(tmp_path_factory, session):
    """Its snapshot has rows in both its base and its delta."""
    shelf = Shelf(tmp_path_factory.mktemp("older"), session)
    shelf.limits = RebuildLimits(small=2, share=0.9)
    highlight(shelf.pdf("dough.pdf", [f"Cold dough rises slowly. {FILLER}"], title="On Dough"), "Cold dough")
    for number in range(4):
        shelf.note(f"{number}.md", f"Note {number}.")
    shelf.sync()
    shelf.note("Ovens.md", "---\nstatus: tried\n---\nA stone oven holds its heat.")
    shelf.sync()
    assert 0 < shelf.manifest.base_rows < shelf.manifest.chunks
    return shelf


@pytest.fixture
def later(_older, later_code, shelf):
    shutil.copytree(_older.home.root, shelf.home.root, dirs_exist_ok=True)
    with changing_choices(shelf.home) as choices:
        choices.remember(Source("folder", str(shelf.folder)))
    shelf.quick()
    return LaterRelease(later_code, shelf)


class LaterRelease:
    def __init__(self, code, shelf):
        self._code, self._home = code, shelf.home

    def query(self, *arguments):
        return self._run("from jarvis_query.cli.entry import main; main()", *arguments, "--json")

    def sync(self, max_files=200):
        """Returns the work done."""
        return self._run(SYNC, self._home.root.parent, max_files)

    def _run(self, program, *arguments):
        path = os.pathsep.join([str(self._code), str(ROOT), os.environ["PYTHONPATH"]])
        environment = os.environ | {"PYTHONPATH": path, "JARVIS_HOME": str(self._home.root)}
        command = [sys.executable, "-c", program, *map(str, arguments)]
        done = subprocess.run(command, cwd=self._code, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


def test_an_older_snapshot_answers_searches_and_filters(later):
    assert [hit["title"] for hit in later.query("search", "stone", "--where", "status=tried")] == ["Ovens"]
    assert [document["title"] for document in later.query("list", "--kind", "paper")] == ["On Dough"]
    assert [mark["text"] for mark in later.query("highlights")] == ["Cold dough"]


def test_an_older_snapshot_shows_newer_columns_with_their_defaults(later):
    query = """
        SELECT DISTINCT shelf_mark, d."group", lenders, patron.key AS patron, nicknames, depth,
            properties[1].weight AS weight
        FROM delta.documents d JOIN live USING (doc_id) WHERE title = 'Ovens'
    """
    (row,) = later.query("sql", query)
    assert row["shelf_mark"] == "unshelved"
    assert row["group"] is None
    assert row["lenders"] == []
    assert row["patron"] is None
    assert row["nicknames"] == []
    assert row["weight"] == "it's even"
    assert row["depth"] == 3


def test_a_sync_with_no_changed_file_rewrites_the_catalog_and_snapshot_and_redoes_no_work(later, shelf):
    assert later.sync() == {}
    assert "shelf_mark" in pq.read_schema(Catalog(shelf.home).path).names
    assert Tables.current(shelf.home).rows("SELECT DISTINCT depth FROM base.chunks") == [(3,)]
    assert Tables.current(shelf.home).rows("SELECT DISTINCT shelf_mark FROM delta.documents") == [("unshelved",)]


def test_older_and_newer_batches_are_read_together_and_merged(later, shelf):
    shelf.note("Rye.md", "Rye absorbs water.")
    assert later.sync() == {"read": 1, "chunked": 1, "embedded": 1}
    shelf.note("Spelt.md", "Spelt tears easily.")
    assert later.sync(max_files=1) == {"read": 1, "chunked": 1, "embedded": 1}
    (readings,) = shelf.stage().batches(READINGS).files()
    assert set(pq.read_table(readings)["script"].to_pylist()) == {"Latin"}
    assert len(shelf.stage().batches(CHUNKS).files()) == 1
    assert [hit["title"] for hit in later.query("search", '"stone oven"')] == ["Ovens"]


def test_the_library_of_format_1_answers_before_any_sync(later_code, shelf, tmp_path):
    with tarfile.open(ROOT / "tests" / "gates" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    later = LaterRelease(later_code, shelf)
    assert [hit["page"] for hit in later.query("search", '"minimum age"', "--kind", "highlight")] == [2]
    assert later.query("sql", "SELECT DISTINCT shelf_mark FROM documents") == [{"shelf_mark": "unshelved"}]
