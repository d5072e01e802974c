import unicodedata
from pathlib import Path

import pytest

from tests.support.shelf import Shelf


class Vault:
    """Its names have their accents in one Unicode form, and are typed in the other."""

    def __init__(self, shelf, stored_form, typed_form):
        self.shelf, self._stored_form, self._typed_form = shelf, stored_form, typed_form

    def stored(self, text):
        return unicodedata.normalize(self._stored_form, text)

    def typed(self, text):
        return unicodedata.normalize(self._typed_form, str(text))


@pytest.fixture(scope="module", params=[("NFD", "NFC"), ("NFC", "NFD")], ids="-as-".join)
def vault(request, tmp_path_factory, session):
    vault = Vault(Shelf(tmp_path_factory.mktemp("accents"), session), *request.param)
    text = "---\ntitle: Coffee\naliases: [Caféine]\nstatus: prêt\n---\nOtters. #thé"
    vault.shelf.note(vault.stored("Été/Café.md"), vault.stored(text))
    vault.shelf.note(vault.stored("Été/.caché.md"), "Hidden.")
    vault.shelf.note("By name.md", vault.typed("Otters like [[Café]]."))
    vault.shelf.note("By path.md", vault.typed("See [[Été/Café]]."))
    vault.shelf.note(vault.stored("Été/Relative.md"), vault.typed("See [it](./Café.md)."))
    vault.shelf.quick()
    return vault


@pytest.mark.parametrize("name", ["Café", "Café.md", "Été/Café", "Caféine", "{folder}/Été/Café.md"])
def test_show_and_why_find_the_note(vault, name):
    typed = vault.typed(name.format(folder=vault.shelf.folder))
    shown = vault.shelf.query("show", typed, "--json").json
    traced = vault.shelf.query("why", typed, "--json").json
    assert shown["title"] == "Coffee"
    assert traced["doc_id"] == shown["doc_id"]
    assert "a copy" not in " ".join(traced["reasons"])


def test_why_names_the_rule_that_skipped_a_file(vault):
    traced = vault.shelf.query("why", vault.typed(vault.shelf.folder / "Été/.caché.md"), "--json").json
    assert traced["reasons"][0].endswith("is skipped: it is a hidden file.")


@pytest.mark.parametrize(
    ("name", "value"),
    [("folder", "Été"), ("folder", "{folder}/Été"), ("document", "Café.md"), ("tag", "thé"), ("status", "prêt")],
)
def test_filters_find_the_note(vault, name, value):
    hits = vault.shelf.search("otters", **{name: vault.typed(value.format(folder=vault.shelf.folder))})
    assert [Path(hit.source).name for hit in hits] == [vault.stored("Café.md")]


def test_links_to_the_note_are_its_backlinks(vault):
    backlinks = vault.shelf.query("show", "Coffee", "--json").json["backlinks"]
    assert [note["title"] for note in backlinks] == ["By name", "By path", "Relative"]
