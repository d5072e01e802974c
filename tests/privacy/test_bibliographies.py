"""Privacy that comes from a `.bib` file."""

import shutil

import pytest

from tests.support.privacy import follow, move, review, set_private, visibilities

MARKED = "keywords = {private},"
OTHER = "@article{other,\n  title = {On Lentils},\n}\n"


def entry(file, fields=""):
    return (
        "@article{report,\n  title = {A Zqtitle Referee Report},\n  abstract = {It finds zqabstract.},\n"
        f"  file = {{{file}}},\n  {fields}\n  year = {{2024}}\n}}\n"
    )


def imported(shelf, text, name="../library.bib"):
    path = shelf.note(name, text).resolve()
    follow(shelf, "bibtex", path)
    return path


@pytest.mark.parametrize(
    "fields",
    [
        MARKED,
        "keywords = {work; Private},",
        "keywords = {private/hr},",
        r"keywords = {\#private},",
        "groups = {Private},",
        "mendeley-groups = {Work/Private},",
        f"% checked in May\n  {MARKED}",
        f"note = {{Seen}}, % it's 50% done }}\n  {MARKED}",
        f"keywords = {{work}},\n  {MARKED}",
    ],
)
def test_a_mark_in_an_entry_makes_its_pdf_private(shelf, cloud, local, fields):
    imported(shelf, entry(review(shelf), fields))
    assert "zqbody" in local.everything()
    assert "zq" not in cloud.everything()


def test_a_comment_line_drops_no_field(shelf):
    imported(shelf, entry(review(shelf), "% checked in May\n  author = {Ann Field},"))
    assert shelf.document().authors == ["Ann Field"]


def test_an_entry_that_merely_uses_the_word_stays_public(shelf, cloud):
    fields = "keywords = {private-sector, private\n equity},\n  note = {Private},\n  url = {https://x/#private},"
    imported(shelf, entry(review(shelf), fields))
    assert "zqbody" in cloud.everything()


@pytest.mark.parametrize("fields", ["", f"% {MARKED}"], ids=["deleted", "commented out"])
def test_taking_the_keyword_off_makes_the_pdf_public(shelf, cloud, fields):
    paper = review(shelf)
    bibliography = imported(shelf, entry(paper, MARKED))
    assert "zq" not in cloud.everything()
    bibliography.write_text(entry(paper, fields))
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_a_renamed_pdf_stays_private(shelf, cloud, local):
    paper = review(shelf)
    imported(shelf, entry(paper, MARKED))
    paper.rename(paper.with_name("renamed.pdf"))
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zq" not in cloud.everything()


@pytest.mark.parametrize("derived", ["kept", "deleted"])
def test_a_half_written_export_releases_nothing(shelf, cloud, local, derived):
    bibliography = imported(shelf, OTHER + entry(review(shelf), MARKED))
    bibliography.write_bytes(bibliography.read_bytes()[:-40])
    if derived == "deleted":
        shutil.rmtree(shelf.home.derived)
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zq" not in cloud.everything()


def test_an_unreachable_bibliography_releases_nothing_when_derived_is_deleted(shelf, cloud, local):
    imported(shelf, entry(review(shelf), MARKED)).unlink()
    shutil.rmtree(shelf.home.derived)
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zq" not in cloud.everything()
    assert "stays private" in shelf.document().warning


def test_a_pdf_whose_entry_is_gone_stays_private_until_it_is_released(shelf, cloud):
    bibliography = imported(shelf, OTHER + entry(review(shelf), MARKED))
    bibliography.write_text(OTHER)
    shelf.quick()
    paper = next(document for document in shelf.documents() if document.files)
    assert "zq" not in cloud.everything()
    assert "--no-private" in paper.warning
    set_private(shelf, paper, False)
    assert "zqbody" in cloud.everything()


def test_no_private_does_not_override_a_keyword(shelf):
    imported(shelf, entry(review(shelf), MARKED))
    set_private(shelf, shelf.document(), False)
    assert shelf.document().visibility == "private"


@pytest.mark.parametrize(
    "fields",
    [
        f"note = {{Seen,\n  {MARKED}",
        f"note = {{Seen}}}},\n  {MARKED}",
        f"note = {{Seen}}\n  {MARKED}",
        "keywords = {private}\n  note = {Seen},",
    ],
    ids=["open brace", "stray brace", "no comma before", "no comma after"],
)
def test_a_slip_of_the_hand_in_a_marked_entry_releases_nothing(shelf, fields):
    paper = review(shelf)
    bibliography = imported(shelf, entry(paper, MARKED) + OTHER)
    bibliography.write_text(entry(paper, fields) + OTHER)
    shelf.quick()
    assert visibilities(shelf)["review.pdf"] == "private"
    assert visibilities(shelf)[str(bibliography)] == "public"


@pytest.mark.parametrize("name", ["private/review.pdf", "private/renamed.pdf"])
def test_an_entry_is_withheld_once_its_pdf_is_moved_to_a_private_folder(shelf, cloud, local, name):
    paper = review(shelf)
    imported(shelf, entry(paper))
    assert "zqtitle" in cloud.everything()
    move(paper, shelf.folder / name)
    assert "zq" not in cloud.everything()
    shelf.quick()
    assert "zqtitle" in local.everything()
    assert "zq" not in cloud.everything()


def test_an_entry_imported_after_its_pdf_was_moved_to_a_private_folder_is_private(shelf, cloud, local):
    review(shelf, "private/review.pdf")
    imported(shelf, entry(shelf.folder / "review.pdf"))
    assert "zqabstract" in local.everything()
    assert "zq" not in cloud.everything()


@pytest.mark.parametrize("file", ["{drive}/private/review.pdf", r"C\:\\me\\private\\review.pdf"])
def test_an_entry_that_lists_a_private_pdf_on_an_absent_drive_is_private(shelf, cloud, local, tmp_path, file):
    imported(shelf, entry(file.format(drive=tmp_path / "absent")))
    assert "zqabstract" in local.everything()
    assert "zq" not in cloud.everything()


def test_an_entry_that_lists_a_public_pdf_on_an_absent_drive_is_public(shelf, cloud, tmp_path):
    imported(shelf, entry(tmp_path / "absent" / "review.pdf"))
    assert "zqabstract" in cloud.everything()


def test_a_bibliography_in_a_private_folder_makes_its_entries_and_pdfs_private(shelf, cloud, local):
    imported(shelf, OTHER + entry(review(shelf)), "private/library.bib")
    assert len(shelf.documents()) == 2
    assert "2 documents." in local.call("list_documents").splitlines()
    assert "0 documents." in cloud.call("list_documents").splitlines()


def test_the_entries_of_a_bibliography_moved_to_a_private_folder_are_withheld(shelf, cloud, local):
    bibliography = imported(shelf, entry(""))
    assert "zqabstract" in cloud.everything()
    moved = move(bibliography, shelf.folder / "private" / "library.bib")
    assert "zq" not in cloud.everything()
    shelf.quick()
    assert "zq" not in cloud.everything()
    follow(shelf, "bibtex", moved)
    assert "zqabstract" in local.everything()
    assert "zq" not in cloud.everything()


def test_a_changed_entry_is_withheld_until_the_sync_and_its_neighbour_is_not(shelf, cloud):
    paper = review(shelf)
    bibliography = imported(shelf, OTHER + entry(paper))
    bibliography.write_text(OTHER + entry(paper, "volume = {2},"))
    assert "zq" not in cloud.everything()
    assert "on lentils" in cloud.everything()
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_a_keyword_counts_before_a_sync(shelf, cloud):
    paper = review(shelf)
    bibliography = imported(shelf, entry(paper))
    assert "zqbody" in cloud.everything()
    bibliography.write_text(entry(paper, MARKED))
    assert "zq" not in cloud.everything()
