import ast
import shutil
import sys
from contextlib import closing
from dataclasses import replace
from itertools import chain, combinations
from pathlib import Path

from fastapi.testclient import TestClient

from jarvis_core.llm.transcript import ToolCall
from jarvis_core.model.digests import Digest, Digests
from jarvis_core.model.documents import Pair
from jarvis_core.privacy.gate import Gate
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text.note_blocks import PAPER_KEY
from jarvis_query import Library
from jarvis_query.mcp.server import answer_call
from jarvis_query.search.selection import select
from jarvis_web.app import create_app
from jarvis_web.workspace import Workspace
from tests.support.providers import SPECS, call
from tests.support.stored import unpack

ROOT = Path(__file__).parents[2]
FILTERS = {
    "kind": ["note", "highlight"],
    "visibility": "public",
    "folder": "vault",
    "document": "Baking log",
    "author": "Baker",
    "year": "2020-",
    "tag": "baking",
    "since": "2026-03",
    "until": "2026",
    # Those that follow make the same SQL as this one, and join it in the last combination.
    "where": "status=ongoing",
}
SAME_SQL = {"category": "experiment", "status": "ongoing"}


def statements():
    """Each place where the read side asks a snapshot's tables. The pipeline's statements run in every sync."""
    for path in (path for package in ("core", "query", "web") for path in (ROOT / f"jarvis_{package}").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            asks = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in (
                "rows",
                "documents",
                "documents_with_first_rows",
            )
            if asks and "tables" in ast.unparse(node.func.value).lower():
                yield str(path), node.func.end_lineno


def test_every_statement_of_the_read_side_runs(sample, shelf, providers, monkeypatch, tmp_path):
    ran, rows = set(), Tables.rows

    def recorded(*arguments):
        found, frame = rows(*arguments), sys._getframe()
        while frame := frame.f_back:
            ran.add((frame.f_code.co_filename, frame.f_lineno))
        return found

    shutil.copytree(sample.home.root, shelf.home.root, dirs_exist_ok=True)
    Digests(shelf.home).save(Digest(name="2026-01-05"), [])
    paper = shelf.query("show", "lichens.pdf", "--json").json
    (draft := tmp_path / "draft.md").write_text(f"They live for centuries [@{paper['citation_key']}].")
    monkeypatch.setattr(Tables, "rows", recorded)
    providers.expect(call("highlights"), call("list_documents", author="a"), "Done.")
    for command in (
        ["status"],
        ["list"],
        ["show", "Baking log"],
        ["highlights", "--markdown"],
        ["related", "lichens.pdf", "--kind", "note"],
        ["why", draft],
        ["references", "lichens.pdf"],
        ["cited-by", "lichens.pdf"],
        ["missing"],
        ["duplicates"],
        ["figures", "lichens.pdf"],
        ["check", draft],
        ["ask", "What is marked?", "--model", SPECS[1]],
    ):
        assert shelf.query(*command).code == 0, command
    assert not answer_call(Library(shelf.home), ToolCall("", "missing", {}), local=False).failed
    with closing(Workspace(shelf.home)) as workspace:
        web = TestClient(create_app(workspace, "t"), "http://127.0.0.1/api/", headers={"Authorization": "Bearer t"})
        for path in ("documents?q=a&state=complete&tag=baking", f"documents/{paper['doc_id']}", "keys?q=a", "digest"):
            assert web.get(path).status_code == 200, path
        assert Library(shelf.home).linked_document("lichens.pdf", workspace.library.find("Baking log"))
    literature_note = replace(Library(shelf.home).find("Baking log"), properties=[Pair(PAPER_KEY, paper["doc_id"])])
    Gate(shelf.home, load_settings(shelf.home)).verdict(literature_note)
    unpack(1, tmp_path / "older")
    assert Library.open(tmp_path / "older" / "home").search("lichens")
    found = set(statements())
    assert len(found) > 20
    assert sorted(found - ran) == []


def test_a_released_column_is_still_unambiguous_in_a_join(sample):
    joined = sample.query(
        "sql", "SELECT title, page, type, text FROM highlights JOIN documents USING (doc_id)", "--json"
    )
    assert joined.json[0]["type"] == "Highlight"


def test_every_combination_of_filters_runs_and_keeps_what_each_keeps(sample, shelf):
    shutil.copytree(sample.home.root, shelf.home.root, dirs_exist_ok=True)
    # No document of the sample has an author, and a filter that keeps nothing would empty every combination with it.
    log = shelf.query("show", "Baking log", "--json").json
    assert shelf.request("set-meta", log["doc_id"], authors=["Ada Baker"]).state == "done"
    snapshot, given = Snapshot.current(shelf.home), FILTERS | SAME_SQL | {"entity": "none"}
    alone = {name: select(snapshot, Filters(**{name: value})).rows for name, value in given.items()}
    assert [name for name, rows in alone.items() if not rows.any()] == ["entity"]
    assert [name for name, rows in alone.items() if (rows == snapshot.live).all()] == []
    assert select(snapshot, Filters(**FILTERS)).rows.any()
    for names in chain(*(combinations(FILTERS, size) for size in range(2, len(FILTERS) + 1)), [given]):
        expected = snapshot.live.copy()
        for name in names:
            expected &= alone[name]
        assert (select(snapshot, Filters(**{name: given[name] for name in names})).rows == expected).all(), names
