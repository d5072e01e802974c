"""Where a hit in a vault's note leads."""

from urllib.parse import parse_qs, urlsplit

import pytest


def link_of(shelf, headings, name="Note.md"):
    (shelf.folder / ".obsidian").mkdir()
    shelf.note(name, f"Opening words.\n\n{headings}\n\nA quokka was seen.")
    shelf.quick()
    return shelf.search("quokka")[0].link


def opened_by(link):
    (path,) = parse_qs(urlsplit(link).query)["path"]
    return path


@pytest.mark.parametrize(
    ("headings", "anchor"),
    [
        ("# Results\n\n## Speed", "Speed"),
        ("# p > 0.05", "p > 0.05"),
        ("# Results\n\n## p > 0.05", "p > 0.05"),
        ("# p > 0.05\n\n## Speed", "Speed"),
        ("# C# tips", "C tips"),
        ("# Either | or: x^2", "Either or x 2"),
    ],
)
def test_a_link_names_the_innermost_heading_as_obsidian_spells_it(shelf, headings, anchor):
    assert opened_by(link_of(shelf, headings)) == f"{shelf.folder / 'Note.md'}#{anchor}"


def test_a_note_that_has_gone_since_the_sync_still_gets_a_link(shelf):
    link = link_of(shelf, "# Results\n\n## Speed")
    (shelf.folder / "Note.md").unlink()
    assert shelf.search("quokka")[0].link == link


def test_a_note_whose_name_obsidian_would_split_is_linked_as_a_file(shelf):
    assert link_of(shelf, "# Tips", name="C# notes.md") == (shelf.folder / "C# notes.md").as_uri()
