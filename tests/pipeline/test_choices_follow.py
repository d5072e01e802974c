"""Edits, removals, ratings and citation keys stay with a document when its file moves."""

import shutil

import pytest

from jarvis_core.model.digests import Digests
from jarvis_core.model.sources import Source
from jarvis_pipeline.store.choices import changing_choices
from tests.support.pdfs import FILLER

NOTES = {
    "Otters.md": "Otters hold hands while they sleep, so that the current does not part them.",
    "Rye.md": "Rye flour absorbs more water than wheat, and gives a denser loaf.",
    "trips/Moraine.md": "The boulders above the lake carry lichens as wide as a hand.",
}
BIB = """
@book{curie, title = {Radioactive Substances}, author = {Curie, Marie}, year = 1904}
@book{darwin, title = {The Formation of Vegetable Mould}, author = {Darwin, Charles}, year = 1881}
@book{hooke, title = {Micrographia}, author = {Hooke, Robert}, year = 1665}
"""


def ids_by_title(shelf):
    return {document.title: document.doc_id for document in shelf.documents()}


def titles(shelf):
    return [document.title for document in shelf.documents()]


def follow(shelf, kind, path):
    with changing_choices(shelf.home) as choices:
        choices.remember(Source(kind, str(path)))
    shelf.quick()


def forget(shelf, path):
    """Does what `sources forget` does, without the seconds that Dagster takes to start."""
    with changing_choices(shelf.home) as choices:
        choices.sources = [source for source in choices.sources if source.path != str(path)]
    shelf.quick()


@pytest.fixture
def vault(shelf):
    """Three notes, of which one is removed, one retitled and one rated."""
    for name, text in NOTES.items():
        shelf.note(name, text)
    shelf.quick()
    ids = ids_by_title(shelf)
    shelf.request("remove", ids["Otters"])
    shelf.request("set-meta", ids["Rye"], title=["On Rye"])
    shelf.request("rate", ids["Moraine"], rating=["up"])
    return shelf


@pytest.mark.parametrize("addition", ["", " They also keep a favourite stone."], ids=["as it was", "and edited"])
def test_a_removed_note_stays_removed_when_it_is_renamed(vault, addition):
    (vault.folder / "Otters.md").unlink()
    vault.note("Sea otters.md", NOTES["Otters.md"] + addition)
    vault.quick()
    assert titles(vault) == ["Moraine", "On Rye"]


def test_a_renamed_note_keeps_its_id_and_its_edit(vault):
    before = ids_by_title(vault)
    (vault.folder / "Rye.md").rename(vault.folder / "trips" / "Flour.md")
    vault.quick()
    assert ids_by_title(vault) == before


@pytest.mark.parametrize("derived", ["kept", "deleted"])
def test_a_moved_vault_shows_each_note_once_with_its_choices(vault, tmp_path, derived):
    before = ids_by_title(vault)
    if derived == "deleted":
        shutil.rmtree(vault.home.derived)
    follow(vault, "folder", vault.folder.rename(tmp_path / "moved"))
    assert titles(vault) == ["Moraine", "On Rye"]
    assert ids_by_title(vault) == before


def test_a_note_that_is_renamed_and_edited_as_its_vault_moves_keeps_its_edit(vault, tmp_path):
    (vault.folder / "Rye.md").unlink()
    vault.note("Flour.md", NOTES["Rye.md"] + " It also keeps longer.")
    follow(vault, "folder", vault.folder.rename(tmp_path / "moved"))
    assert titles(vault) == ["Moraine", "On Rye"]


def test_choices_outlast_forgetting_the_old_place_of_a_vault(vault, tmp_path):
    follow(vault, "folder", vault.folder.rename(tmp_path / "moved"))
    assert vault.pipeline("sources", "forget", vault.folder).code == 0
    assert titles(vault) == ["Moraine", "On Rye"]
    assert list(Digests(vault.home).ratings()) == [ids_by_title(vault)["Moraine"]]
    assert vault.manifest.problems == []


@pytest.mark.parametrize("meanwhile", ["missed", "forgotten"])
def test_a_vault_that_turns_up_again_some_syncs_later_has_its_choices(vault, tmp_path, meanwhile):
    before = ids_by_title(vault)
    moved = vault.folder.rename(tmp_path / "moved")
    vault.quick()
    if meanwhile == "forgotten":
        forget(vault, vault.folder)
    follow(vault, "folder", moved)
    assert titles(vault) == ["Moraine", "On Rye"]
    assert ids_by_title(vault) == before


def test_a_moved_vault_stays_single_in_later_syncs(vault, tmp_path):
    follow(vault, "folder", vault.folder.rename(tmp_path / "moved"))
    (tmp_path / "moved" / "Spelt.md").write_text("Spelt dough tears easily.")
    vault.quick()
    assert titles(vault) == ["Moraine", "On Rye", "Spelt"]


@pytest.mark.parametrize("old_place", ["remembered", "forgotten"])
def test_entries_with_no_pdf_or_doi_keep_their_ids_keys_and_choices_when_their_bib_moves(shelf, tmp_path, old_place):
    bib = tmp_path / "library.bib"
    bib.write_text(BIB)
    follow(shelf, "bibtex", bib)
    ids = ids_by_title(shelf)
    shelf.request("remove", ids.pop("Micrographia"))
    shelf.request("set-meta", ids["Radioactive Substances"], year=["1903"])

    follow(shelf, "bibtex", bib.rename(tmp_path / "references.bib"))
    if old_place == "forgotten":
        forget(shelf, bib)

    assert [document.citation_key for document in shelf.documents()] == ["curie", "darwin"]
    assert [document.year for document in shelf.documents()] == [1903, 1881]
    assert ids_by_title(shelf) == ids


@pytest.mark.parametrize("size", [0, 200])
def test_an_edit_of_a_half_downloaded_pdf_outlasts_the_download(shelf, size):
    path = shelf.pdf("radium.pdf", [FILLER], title="Preliminary Draft About Ore")
    whole = path.read_bytes()
    path.write_bytes(whole[:size])
    shelf.quick()
    partial = shelf.document()
    assert partial.error
    assert shelf.request("set-meta", partial.doc_id, title=["On Radium"]).state == "done"
    path.write_bytes(whole)
    shelf.quick()
    assert shelf.document().error is None
    assert shelf.document().title == "On Radium"
    assert shelf.document().doc_id == partial.doc_id


def test_a_paper_keeps_its_key_when_its_private_entry_is_cut_short_and_derived_is_lost(shelf):
    shelf.pdf("rye.pdf", [FILLER], title="On Rye")
    entry = "@article{rye, title = {On Rye}, keywords = {private}, file = {rye.pdf}}"
    follow(shelf, "bibtex", shelf.note("library.bib", entry))
    shelf.note("library.bib", entry[:-5])
    shutil.rmtree(shelf.home.derived)
    shelf.quick()
    assert [(document.title, document.citation_key) for document in shelf.documents()] == [("On Rye", "rye")]


def test_a_removed_paper_stays_removed_while_its_pdf_is_empty_and_only_its_entry_can_be_read(shelf):
    pdf = shelf.pdf("rye.pdf", [FILLER], title="On Rye")
    follow(shelf, "bibtex", shelf.note("library.bib", "@article{rye, title = {On Rye}, file = {rye.pdf}}"))
    shelf.request("remove", shelf.document().doc_id)
    pdf.write_bytes(b"")
    shutil.rmtree(shelf.home.derived)
    shelf.quick()
    assert titles(shelf) == []
