"""Adding and dropping sources through the routes of the Settings view."""

import pytest

from jarvis_core.model.requests import Requests
from jarvis_core.settings.loading import load_settings

BIB = "@article{otter2020, title={Otters at Sea}, author={Ada Baker}, year={2020}}"


@pytest.fixture
def notes(tmp_path):
    folder = tmp_path / "My notes"
    (folder / ".obsidian").mkdir(parents=True)
    (folder / "Otters.md").write_text("Otters hold hands.")
    return folder


def source_at(web, path):
    return next((source for source in web.get("sources").json() if source["path"] == str(path)), None)


def test_a_vault_and_a_bibliography_are_added_and_dropped(shelf, web, notes, tmp_path):
    bib = tmp_path / "refs.bib"
    bib.write_text(BIB)
    web.post("sources", json={"path": f'"{notes}" '})
    web.post("sources", json={"path": bib.as_uri()})
    assert source_at(web, notes)["state"] == "adding"
    shelf.quick()
    assert source_at(web, notes) == {"kind": "vault", "path": str(notes), "state": "read", "private": False}
    assert source_at(web, bib)["kind"] == "bibtex"
    assert sorted(document.title for document in shelf.documents()) == ["Otters", "Otters at Sea"]
    web.delete("sources", params={"path": str(notes)})
    shelf.quick()
    assert source_at(web, notes) is None
    assert shelf.document().title == "Otters at Sea"
    assert (notes / "Otters.md").exists()


def test_a_folder_that_is_added_as_private_is_never_public(shelf, web, notes):
    web.post("sources", json={"path": str(notes), "private": True})
    shelf.quick()
    assert shelf.document().visibility == "private"
    assert "private" in load_settings(shelf.home).chat.private_vault_dirs


def test_a_folder_that_a_setting_names_is_dropped_from_the_setting(shelf, web, notes):
    shelf.set("vault_path", notes)
    web.delete("sources", params={"path": str(notes)})
    assert load_settings(shelf.home).chat.vault_path is None


def test_a_zotero_library_that_is_absent_or_unreadable_does_not_become_a_source(shelf, web, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "zotero.sqlite").write_text("Not a database.")
    web.post("sources", json={"path": str(tmp_path)})
    web.post("sources", json={"path": "zotero"})
    shelf.quick()
    absent, unreadable = Requests(shelf.home).recent(2)
    assert "No Zotero library was found" in absent.message
    assert "not a database of Zotero" in unreadable.message
    assert len(web.get("sources").json()) == 1


def test_what_cannot_be_a_source_is_refused_with_the_reason(shelf, web, notes):
    refusals = {
        "papers": "full path",
        notes / "absent": "There is nothing at",
        notes / "Otters.md": "neither a folder nor a .bib, .ris or .json file",
        shelf.folder: "a source already",
        shelf.home.user: "library's own folder",
    }
    for path, words in refusals.items():
        assert words in web.post("sources", json={"path": str(path)}).json()["error"]
    assert Requests(shelf.home).pending() == []


def test_the_picker_lists_folders_and_bibliographies_alone(web, notes):
    (notes / "refs.bib").write_text(BIB)
    (notes / "Zoo").mkdir()
    listing = web.get("folders", params={"path": str(notes)}).json()
    assert [entry["name"] for entry in listing["entries"]] == ["Zoo", "refs.bib"]
    assert listing["parent"] == str(notes.parent)
