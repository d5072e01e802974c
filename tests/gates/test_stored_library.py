import shutil
import tarfile
from pathlib import Path

import pytest

from jarvis_core.digests import Digests
from jarvis_web.drafts.proposals import Proposals
from jarvis_web.drafts.store import Drafts
from scripts.make_stored_library import ROOT


@pytest.mark.parametrize("since", ["untouched", "synced", "rebuilt"])
def test_a_library_of_format_1_opens_whole(shelf, tmp_path, providers, since):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    if since == "rebuilt":
        shutil.rmtree(shelf.home.derived)
    if since != "untouched":
        for path in shelf.home.user.rglob("*.json"):
            path.write_text(path.read_text().replace(str(ROOT), str(tmp_path)))
        shelf.sync()
    papers = {one.title: (one.year, bool(one.summary)) for one in shelf.documents() if one.kind == "paper"}
    assert (papers.pop("Dating Stone Surfaces by the Growth of Lichens"), list(papers)) == (
        (1999, True),
        ["Lichens on gravestones"],
    )
    assert [hit.page for hit in shelf.search("minimum age", 1, kind="highlight")] == [2]
    talks = {one["title"]: one["private"] for one in shelf.query("conversations", "--json").json}
    assert talks == {"How long do lichens live?": False, "What are my plans?": True}
    assert "They live for centuries [P2]." in shelf.query("conversations", "export", "lichens").out
    (pick,) = shelf.query("digest", "--json").json["papers"]
    assert (pick["score"], Digests(shelf.home).ratings()[pick["id"]].up) == (8, True)
    (draft,) = Drafts(shelf.home).all()
    texts = (
        draft.version("main.md", *draft.versions("main.md")),
        draft.read("main.md"),
        Proposals(draft).all()["main.md"],
    )
    assert [one.text for one in texts] == ["First.\n", "Second.\n", "Third.\n"]
    assert (shelf.query("prompts", "show", "system").out, len(shelf.query("ledger", "--json").json)) == (
        "Be brief.\n",
        6,
    )
    if since != "untouched":
        providers.expect("Yes [P2].")
        assert "Yes [P2]." in shelf.query("chat", "--resume", "lichens", typed="Really?\n").out
