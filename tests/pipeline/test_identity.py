import shutil

import pytest

from jarvis_core.text.names import titles_agree
from jarvis_pipeline.convert import quick_read
from tests.support.pdfs import FILLER, highlight

TITLE = "Attention Is All You Need"


def version(shelf, name, number, title=TITLE):
    stamp = f"arXiv:1706.03762v{number}  [cs.CL]  12 Jun 2017"
    return shelf.pdf(
        name, [f"{FILLER * 3} This is revision{number}."], title=title, byline="Ashish Vaswani", stamp=stamp
    )


def test_renaming_moving_copying_and_highlighting_keep_the_id_and_redo_nothing(shelf):
    path = shelf.pdf("a.pdf", [f"Lichens grow slowly. {FILLER}", FILLER * 2])
    assert shelf.sync()["converted"] == 2
    doc_id = shelf.document().doc_id
    (shelf.folder / "deep").mkdir()
    path = path.rename(shelf.folder / "deep" / "renamed.pdf")
    copy = shutil.copy(path, shelf.folder / "deep" / "renamed copy.pdf")
    assert +shelf.sync() == {}
    assert shelf.document().source == str(path)
    assert sorted(shelf.document().files) == [str(copy), str(path)]
    highlight(path, "grow slowly")
    assert +shelf.sync() == {"read": 1, "annotations": 1, "embedded": 1}
    assert shelf.document().doc_id == doc_id
    assert shelf.document().state == "complete"


def test_an_edit_embeds_only_the_changed_chunk(shelf):
    sections = [f"## Part {number}\n\n{FILLER} Number {number}." for number in range(5)]
    shelf.note("a.md", "\n\n".join(sections))
    assert shelf.sync()["embedded"] == 5
    shelf.note("a.md", "\n\n".join(sections).replace("Number 2.", "Quokka."))
    assert shelf.sync()["embedded"] == 1
    assert shelf.search("quokka")[0].section == "Part 2"


def test_a_deleted_file_leaves_every_index_in_one_sync(shelf):
    gone = shelf.note("gone.md", "Quokkas are small marsupials.")
    shelf.note("kept.md", "Bread needs yeast.")
    shelf.sync()
    gone.unlink()
    shelf.quick()
    assert shelf.found("quokkas marsupials") == ["kept.md"]
    assert shelf.query("sql", "SELECT text FROM chunks", "--json").json == [{"text": "Bread needs yeast."}]
    assert shelf.manifest.vectors == 1


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unmounted_folder_is_not_a_deletion(shelf, mount_point_stays):
    shelf.note("sub/a.md", "Quokkas.")
    shelf.pdf("b.pdf", [FILLER])
    shelf.quick()
    away = shelf.folder.rename(shelf.folder.with_name("away"))
    if mount_point_stays:
        shelf.folder.mkdir()
    for _ in range(2):
        shelf.sync()
        assert len(shelf.documents()) == 2
        assert "stays in the library" in shelf.manifest.problems[0]
    away.replace(shelf.folder)
    assert shelf.sync()["converted"] == 1
    assert shelf.manifest.problems == []


def test_emptying_a_folder_is_a_deletion(shelf):
    path = shelf.note("a.md", "Quokkas.")
    shelf.quick()
    path.unlink()
    shelf.quick()
    assert shelf.documents() == []
    assert shelf.search("quokkas") == []


@pytest.mark.parametrize("fault", ["truncated", "denied"])
def test_a_file_that_becomes_unreadable_keeps_its_text_and_id(shelf, monkeypatch, fault):
    path = shelf.pdf("a.pdf", [f"Quokkas. {FILLER}"])
    shelf.quick()
    doc_id, whole = shelf.document().doc_id, path.read_bytes()
    with monkeypatch.context() as patch:
        path.write_bytes(whole[:900] if fault == "truncated" else whole)
        if fault == "denied":
            # Permissions do not stop root, which CI runs as.
            patch.setattr(quick_read, "open", lambda *_: open(shelf.folder, "rb"), raising=False)  # noqa: SIM115
        shelf.sync()
    assert shelf.document().doc_id == doc_id
    assert shelf.document().state == "failed"
    assert shelf.found("quokkas") == ["a.pdf"]
    path.write_bytes(whole)
    shelf.sync()
    assert shelf.document().doc_id == doc_id
    assert shelf.document().state == "complete"


def test_arxiv_versions_are_one_entry_with_the_latest_text_and_the_users_edits(shelf):
    first = version(shelf, "v1.pdf", 1)
    shelf.quick()
    doc_id = shelf.document().doc_id
    shelf.request("set-meta", doc_id, year=["1999"])
    version(shelf, "v2.pdf", 2)
    shelf.quick()
    assert shelf.found("revision2") == ["v2.pdf"]
    assert shelf.found("revision1") == []
    first.unlink()
    shelf.quick()
    assert shelf.document().doc_id == doc_id
    assert shelf.document().arxiv_id == "1706.03762v2"
    assert shelf.document().year == 1999


def test_an_identifier_never_merges_public_with_private(shelf):
    version(shelf, "v1.pdf", 1)
    version(shelf, "private/v2.pdf", 2)
    shelf.quick()
    assert sorted(document.visibility for document in shelf.documents()) == ["private", "public"]


def test_a_note_that_carries_a_papers_identifier_stays_apart_and_does_not_hide_it(shelf):
    version(shelf, "v1.pdf", 1)
    shelf.note("notes.md", f"---\ntitle: {TITLE}\narxiv: 1706.03762\n---\nMy thoughts.")
    shelf.quick()
    assert len(shelf.documents()) == 2
    assert shelf.query("show", "1706.03762", "--json").json["kind"] == "paper"


def test_different_works_stay_apart(shelf):
    shelf.pdf("a.pdf", [f"On bees. {FILLER}"], title="An Editorial Note")
    shelf.pdf("b.pdf", [f"On wasps. {FILLER}"], title="An Editorial Note")
    version(shelf, "c.pdf", 1)
    version(shelf, "d.pdf", 2, title="Something Else Entirely About Soil")
    shelf.quick()
    assert len({document.citation_key for document in shelf.documents()}) == 4


def test_identical_content_is_private_if_any_copy_is(shelf, tmp_path):
    paper = shelf.pdf("a.pdf", [FILLER])
    shelf.note("a.md", "Same words.")
    shelf.note("Private/b.md", "---\nprivate: false\n---\nSame words.")
    highlight(shutil.copy(paper, shelf.folder / "Private" / "a.pdf") and shelf.folder / "Private" / "a.pdf", "mean")
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "c.md").write_text("Linked.")
    (shelf.folder / "c.md").symlink_to(tmp_path / "private" / "c.md")
    shelf.note("open.md", "Other words.")
    shelf.quick()
    assert [document.title for document in shelf.documents() if document.visibility == "public"] == ["open"]
    assert shelf.found("words linked mean", visibility="public") == ["open.md"]


def test_a_note_turns_private_and_back_with_its_copy(shelf):
    shelf.note("a.md", "Same words.")
    shelf.note("b.md", "Other words.")
    for text, private in (("Other words, edited.", 0), ("---\nprivate: true\n---\nSame words.", 2), ("Same words.", 0)):
        shelf.quick()
        shelf.note("b.md", text)
        shelf.quick()
        assert sum(document.visibility == "private" for document in shelf.documents()) == private


def test_a_new_private_folder_setting_applies_at_the_next_sync(shelf):
    shelf.note("Work/HR/a.md", "Salaries.")
    shelf.sync()
    shelf.set("private_vault_dirs", "work/hr")
    assert +shelf.sync() == {}
    assert shelf.document().visibility == "private"


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("CML: Evolution and design", "CML – evolution and Design.", True),
        ("Deep learning", "Deep Learning: a review of the field", True),
        ("RETRACTED: Ileal hyperplasia in children", "Ileal hyperplasia in children", True),
        ("Gravitational waves, part I", "Gravitational waves, part II", False),
        ("Supplementary information: A long study of the soils of Peru", "A long study of the soils of Peru", False),
        ("Deep learning", "Deep learning for protein folding", False),
    ],
)
def test_titles_agree(one, other, agree):
    assert titles_agree(one, other) is agree
