"""Privacy that comes from Zotero."""

import pytest

from tests.support.pdfs import FILLER
from tests.support.privacy import follow, review
from tests.support.zotero import Zotero

PARTS = ["item", "attachment", "annotation"]


@pytest.fixture
def zotero(tmp_path):
    return Zotero(tmp_path / "Zotero")


@pytest.fixture
def parts(zotero):
    """The `itemID` of each part of one paper."""
    item = zotero.article("A Zqtitle Referee Report")
    attachment = zotero.pdf(item, "review.pdf", f"The zqbody figures. {FILLER}")
    annotation = zotero.annotation(attachment, "figures", comment="zqcomment")
    return {"item": item, "attachment": attachment, "annotation": annotation}


@pytest.mark.parametrize("part", PARTS)
def test_a_tag_on_any_part_makes_the_whole_item_private(shelf, cloud, local, zotero, parts, part):
    zotero.tag(parts[part], "Private")
    follow(shelf, "zotero", zotero.database)
    assert "zqcomment" in local.everything()
    assert "zq" not in cloud.everything()


@pytest.mark.parametrize("part", PARTS)
def test_deleting_the_tag_makes_the_item_public(shelf, cloud, zotero, parts, part):
    zotero.tag(parts[part], "work/private")
    zotero.tag(parts[part], "private equity")
    follow(shelf, "zotero", zotero.database)
    assert shelf.document().visibility == "private"
    zotero.execute("DELETE FROM itemTags WHERE tagID IN (SELECT tagID FROM tags WHERE name = 'work/private')")
    shelf.quick()
    assert "zqcomment" in cloud.everything()


def test_a_tag_on_a_highlight_that_is_stored_in_the_pdf_counts(shelf, zotero, parts):
    zotero.annotation(parts["attachment"], "zqbody", external=True, tags=["private"])
    follow(shelf, "zotero", zotero.database)
    assert shelf.document().visibility == "private"


def test_a_tag_on_a_supplement_makes_every_file_of_the_item_private(shelf, zotero, parts):
    zotero.pdf(parts["item"], "supplement.pdf", f"More tables. {FILLER}", tags=["private"])
    follow(shelf, "zotero", zotero.database)
    assert [document.visibility for document in shelf.documents()] == ["private", "private"]


def test_a_tag_on_an_attachment_with_no_parent_counts(shelf, zotero):
    zotero.pdf(None, "scan.pdf", tags=["private"])
    follow(shelf, "zotero", zotero.database)
    assert shelf.document().visibility == "private"


def test_a_collection_inside_a_private_one_is_private(shelf, zotero, parts):
    columns = "collectionID, collectionName, parentCollectionID, libraryID, key"
    zotero.execute(f"INSERT INTO collections ({columns}) VALUES (1, 'Private', NULL, 1, 'A'), (2, 'HR', 1, 1, 'B')")
    zotero.execute("INSERT INTO collectionItems VALUES (2, ?, 0)", parts["item"])
    follow(shelf, "zotero", zotero.database)
    assert shelf.document().visibility == "private"


@pytest.mark.parametrize("trashed", ["item", "attachment"])
def test_a_linked_pdf_stays_private_when_what_was_tagged_is_put_in_the_bin(shelf, cloud, local, zotero, trashed):
    item = zotero.article("A Zqtitle Referee Report")
    parts = {"item": item, "attachment": zotero.attachment(item, str(review(shelf)))}
    zotero.tag(parts[trashed], "private")
    follow(shelf, "zotero", zotero.database)
    zotero.execute("INSERT INTO deletedItems (itemID) VALUES (?)", parts[trashed])
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zqbody" not in cloud.everything()
