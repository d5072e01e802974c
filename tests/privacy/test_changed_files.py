"""What the gate withholds between a change to a file and the next sync."""

import pytest

from tests.support.pdfs import FILLER, highlight
from tests.support.privacy import GRANT, RECIPE, move, review

NAMED_IN = {
    "title": "---\ntitle: Grant of {name}\n---\n{text}",
    "author": "---\nauthor: Ann {name}\n---\n{text}",
    "tags": "---\ntags: [{name}]\n---\n{text}",
    "inline tag": "{text} #{name}",
    "status": "---\nstatus: with {name}\n---\n{text}",
    "field name": "---\n{name}: agreed\n---\n{text}",
    "alias": "---\naliases: [{name}]\n---\n{text}",
    "first heading": "# Grant of {name}\n\n{text}",
    "later heading": "{other}\n\n## Call with {name}\n\n{text}",
    "body": "{text} Ask {name}.",
}


def rename_in_note(shelf, place):
    """Syncs a note that has a name in this place, and then replaces the name."""
    texts = {"text": f"{GRANT} {FILLER * 15}", "other": RECIPE * 5}
    note = shelf.note("Grant.md", NAMED_IN[place].format(name="Zqname", **texts))
    shelf.quick()
    note.write_text(NAMED_IN[place].format(name="Somebody", **texts))


@pytest.mark.parametrize("place", NAMED_IN)
def test_a_name_taken_out_of_a_note_is_withheld_at_once(shelf, cloud, local, place):
    rename_in_note(shelf, place)
    assert "zqname" in local.everything()
    assert "zqname" not in cloud.everything()
    assert "zqname" not in cloud.call("search", query="technician").lower()
    assert "1 document." in cloud.call("list_documents").splitlines()


@pytest.mark.parametrize(
    ("place", "tool", "arguments"),
    [
        ("title", "read_note", {"note": "Grant of Zqname"}),
        ("alias", "read_note", {"note": "Zqname"}),
        ("author", "list_documents", {"author": "Zqname"}),
        ("tags", "list_documents", {"tag": "zqname"}),
        ("author", "search", {"query": "technician", "author": "Zqname"}),
        ("tags", "search", {"query": "technician", "tag": "zqname"}),
        ("status", "search", {"query": "technician", "status": "with Zqname"}),
    ],
)
def test_a_name_taken_out_of_a_note_no_longer_finds_it(shelf, cloud, local, place, tool, arguments):
    rename_in_note(shelf, place)
    assert shelf.document().doc_id in local.call(tool, **arguments)
    assert shelf.document().doc_id not in cloud.call(tool, **arguments)


def test_a_filter_still_finds_a_note_whose_body_was_edited(shelf, cloud):
    note = shelf.note("Grant.md", f"{GRANT} #funding")
    shelf.quick()
    note.write_text(f"{note.read_text()}\n\nIt was funded.")
    assert "zqbody" in cloud.call("search", query="technician", tag="funding")
    assert "1 document." in cloud.call("list_documents", tag="funding").splitlines()


def test_a_backlink_shows_no_title_that_its_note_has_lost(shelf, cloud):
    shelf.note("Lentils.md", RECIPE)
    note = shelf.note("Grant.md", f"# Grant of Zqname\n\n{GRANT} [[Lentils]]")
    shelf.quick()
    assert "Linked from: Grant of Zqname" in cloud.call("read_note", note="Lentils")
    note.write_text(f"# Grant of Somebody\n\n{GRANT} [[Lentils]]")
    assert "Zqname" not in cloud.call("read_note", note="Lentils")


def test_a_pdf_is_withheld_when_another_takes_its_name(shelf, cloud, local):
    scan = review(shelf, "scan.pdf")
    shelf.quick()
    assert "zqbody" in cloud.everything()
    move(scan, shelf.folder / "private" / "scan.pdf")
    shelf.pdf("scan.pdf", [RECIPE], title="On Lentils")
    assert "zq" not in cloud.everything()
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zq" not in cloud.everything()
    assert "on lentils" in cloud.everything()


def test_a_note_is_withheld_when_another_takes_its_name(shelf, cloud, local):
    note = shelf.note("Untitled.md", f"# Zqtitle\n\n{GRANT}")
    shelf.quick()
    assert "zqtitle" in cloud.everything()
    move(note, shelf.folder / "private" / "Grant.md")
    shelf.note("Untitled.md", RECIPE)
    assert "0 documents." in cloud.call("list_documents").splitlines()
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zq" not in cloud.everything()
    assert "lentils" in cloud.everything()


@pytest.mark.parametrize(
    "content", [None, b"", b"\x89PNG\0\0\0\0", RECIPE.encode()], ids=["missing", "empty", "unreadable", "rewritten"]
)
def test_a_note_that_is_not_what_was_indexed_is_withheld_with_its_name(shelf, cloud, content):
    note = shelf.note("Zqname.md", GRANT)
    shelf.quick()
    assert "zqname" in cloud.everything()
    if content is None:
        note.unlink()
    else:
        note.write_bytes(content)
    assert "zq" not in cloud.everything()


def test_a_note_that_has_lost_over_half_of_its_text_is_withheld_until_the_sync(shelf, cloud):
    note = shelf.note("Zqname.md", f"{GRANT}\n\n{RECIPE}\n\n{FILLER}")
    shelf.quick()
    assert "zqname" in cloud.everything()
    note.write_text(GRANT[:100])
    assert "zq" not in cloud.everything()
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_a_damaged_pdf_is_withheld_until_a_sync_finds_it_whole(shelf, cloud, local):
    paper = review(shelf)
    shelf.quick()
    whole = paper.read_bytes()
    paper.write_bytes(b"not a PDF")
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zq" not in cloud.everything()
    paper.write_bytes(whole)
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_the_name_of_a_file_that_was_never_readable_is_withheld(shelf, cloud, local):
    shelf.note("Zqname.md", b"")
    shelf.quick()
    assert "zqname" in local.everything()
    assert "zqname" not in cloud.everything()


def test_a_changed_pdf_is_withheld_until_the_sync(shelf, cloud):
    paper = review(shelf)
    shelf.quick()
    assert "zqbody" in cloud.everything()
    highlight(paper, "figures")
    assert "zq" not in cloud.everything()
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_a_file_that_is_only_touched_stays_public(shelf, cloud):
    paths = [review(shelf), shelf.note("Lentils.md", RECIPE)]
    shelf.quick()
    for path in paths:
        path.write_bytes(path.read_bytes())
    assert "2 documents." in cloud.call("list_documents").splitlines()
