"""A mark that the person takes off a note makes it public. One that is only lost does not."""

import shutil

import pytest

from tests.support.privacy import GRANT, MARK, RECIPE, move, review, set_private, visibilities


@pytest.mark.parametrize(
    "marked",
    [MARK + GRANT, f"{GRANT} #private", f"{GRANT}\n\nprivate:: true", f"---\ntags: [private]\n---\n{GRANT}"],
    ids=["frontmatter", "tag", "field", "listed tag"],
)
def test_deleting_the_mark_makes_a_note_public_at_the_next_sync(shelf, cloud, marked):
    note = shelf.note("Grant.md", marked)
    shelf.quick()
    note.write_text(GRANT)
    assert "zqbody" not in cloud.everything()
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_a_note_can_be_edited_as_its_mark_is_deleted(shelf, cloud):
    note = shelf.note("Grant.md", MARK + GRANT)
    shelf.quick()
    note.write_text(f"{GRANT} It was funded.")
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_a_note_stays_private_until_every_mark_is_taken_off(shelf):
    note = shelf.note("private/Grant.md", MARK + GRANT)
    shelf.quick()
    note.write_text(GRANT)
    shelf.quick()
    assert shelf.document().visibility == "private"
    move(note, shelf.folder / "Grant.md")
    shelf.quick()
    assert shelf.document().visibility == "public"


def test_turning_public_is_printed_once_and_stays_in_the_status(shelf, web):
    note = shelf.note("Grant.md", MARK + GRANT)
    shelf.quick()
    note.write_text(GRANT)
    assert shelf.pipeline("sync", "--quick").err.count(f"Now public: {note}") == 1
    shelf.note("Lentils.md", RECIPE)
    assert "Now public" not in shelf.pipeline("sync", "--quick").err
    assert "Now public" in shelf.query("status").out
    assert f"Now public: {note}" in web.get("status").text


def test_a_note_that_is_marked_again_is_no_longer_listed_as_public(shelf):
    for text in (MARK + GRANT, GRANT):
        shelf.note("Grant.md", text)
        shelf.quick()
    assert "Now public" in shelf.query("status").out
    shelf.note("Grant.md", MARK + GRANT)
    shelf.quick()
    assert "Now public" not in shelf.query("status").out


def test_the_name_of_an_emptied_private_note_is_withheld(shelf, cloud, local):
    note = shelf.note("Zqname.md", MARK + GRANT)
    shelf.quick()
    note.write_bytes(b"")
    shelf.quick()
    assert "zqname" in local.everything()
    assert "zqname" not in cloud.everything()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{GRANT} #private", GRANT[:-20]),
        (f"{GRANT} #private", f"{GRANT} #priv"),
        (MARK + GRANT, MARK[:8]),
        (f"---\ntitle: Zqbody grant\nstatus: sent\nprivate: true\n---\n{GRANT}", "---\ntitle: Zqbody grant\nstatus: s"),
        (MARK + GRANT, RECIPE),
    ],
    ids=["cut before its tag", "cut inside its tag", "cut inside its mark", "cut above its mark", "replaced"],
)
def test_a_note_that_is_cut_short_or_replaced_stays_private_until_it_is_released(shelf, before, after):
    note = shelf.note("Grant.md", before)
    shelf.quick()
    note.write_text(after)
    shelf.quick()
    assert shelf.document().visibility == "private"
    assert "--no-private" in shelf.document().warning
    set_private(shelf, shelf.document(), False)
    assert shelf.document().visibility == "public"


@pytest.mark.parametrize(("after", "visibility"), [("It is due.", "public"), ("It is due", "private")])
def test_a_note_that_lost_its_last_full_stop_with_its_tag_was_cut_short(shelf, after, visibility):
    for ending in ("It is due.\n\n#private\n", after):
        shelf.note("Grant.md", f"{GRANT} {ending}")
        shelf.quick()
    assert shelf.document().visibility == visibility


def test_writing_on_in_a_note_that_was_cut_short_releases_nothing(shelf):
    for text in (f"{GRANT} #private", GRANT[:-20], f"{GRANT[:-20]} And then some more words than were lost."):
        shelf.note("Grant.md", text)
        shelf.quick()
    assert shelf.document().visibility == "private"


def test_a_note_moved_while_it_is_cut_short_stays_private(shelf):
    note = shelf.note("Grant.md", f"{GRANT} #private")
    shelf.quick()
    note.unlink()
    shelf.note("Archive/Old grant.md", GRANT[:-20])
    shelf.quick()
    assert shelf.document().visibility == "private"


@pytest.mark.parametrize("fate", ["deleted", "edited"])
def test_a_copy_stays_private_when_the_private_one_is_deleted_or_edited(shelf, fate):
    original = shelf.note("private/Grant.md", GRANT)
    shelf.note("Copy.md", GRANT)
    shelf.quick()
    if fate == "deleted":
        original.unlink()
    else:
        original.write_text(RECIPE)
    shelf.quick()
    copy = next(document for document in shelf.documents() if document.title == "Copy")
    assert copy.visibility == "private"
    assert "--no-private" in copy.warning
    set_private(shelf, copy, False)
    assert visibilities(shelf)["Copy.md"] == "public"


def test_a_copy_of_a_paper_stays_private_when_the_private_one_is_deleted(shelf):
    original = review(shelf, "private/review.pdf")
    shutil.copy(original, shelf.folder / "copy.pdf")
    shelf.quick()
    original.unlink()
    shelf.quick()
    assert shelf.document().visibility == "private"


def test_two_notes_from_one_template_both_stay_private_if_one_was(shelf):
    shelf.note("private/Monday.md", "# Today\n\nTo do:")
    shelf.note("Tuesday.md", "# Today\n\nTo do:")
    shelf.quick()
    shelf.note("Tuesday.md", f"# Today\n\nTo do: {RECIPE}")
    shelf.quick()
    assert visibilities(shelf)["Tuesday.md"] == "private"


@pytest.mark.parametrize("name", ["Grant.md", "Backup/Grant.md"])
def test_a_version_from_while_a_note_was_private_is_private_wherever_it_turns_up(shelf, cloud, local, name):
    earlier = f"{GRANT} Ask zqname."
    shelf.note("Grant.md", MARK + earlier)
    shelf.quick()
    shelf.note("Grant.md", GRANT)
    shelf.quick()
    assert shelf.document().visibility == "public"
    shelf.note(name, earlier)
    shelf.quick()
    assert "zqname" in local.everything()
    assert "zqname" not in cloud.everything()


def test_a_lost_mark_is_remembered_when_derived_is_deleted(shelf):
    note = shelf.note("Grant.md", f"{GRANT} #private")
    shelf.quick()
    note.write_text(GRANT[:-20])
    shutil.rmtree(shelf.home.derived)
    shelf.quick()
    assert shelf.document().visibility == "private"
