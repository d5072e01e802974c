import sqlite3
import subprocess
import sys

import pytest

from tests.support.pdfs import FILLER

# The tables and columns of Zotero's schema that hold what we read.
LIBRARY = """
CREATE TABLE libraries (libraryID INTEGER PRIMARY KEY, type);
CREATE TABLE itemTypes (itemTypeID INTEGER PRIMARY KEY, typeName);
CREATE TABLE items (itemID INTEGER PRIMARY KEY, itemTypeID, dateAdded, libraryID, key, version);
CREATE TABLE fields (fieldID INTEGER PRIMARY KEY, fieldName);
CREATE TABLE itemDataValues (valueID INTEGER PRIMARY KEY, value);
CREATE TABLE itemData (itemID, fieldID, valueID);
CREATE TABLE creators (creatorID INTEGER PRIMARY KEY, firstName, lastName, fieldMode);
CREATE TABLE creatorTypes (creatorTypeID INTEGER PRIMARY KEY, creatorType);
CREATE TABLE itemCreators (itemID, creatorID, creatorTypeID, orderIndex);
CREATE TABLE itemAttachments (itemID INTEGER PRIMARY KEY, parentItemID, linkMode, contentType, path);
CREATE TABLE itemAnnotations (itemID INTEGER PRIMARY KEY, parentItemID, type, text, comment, pageLabel, sortIndex,
    position, isExternal);
CREATE TABLE tags (tagID INTEGER PRIMARY KEY, name);
CREATE TABLE itemTags (itemID, tagID, type);
CREATE TABLE collections (collectionID INTEGER PRIMARY KEY, collectionName, parentCollectionID, libraryID, key);
CREATE TABLE collectionItems (collectionID, itemID, orderIndex);
CREATE TABLE deletedItems (itemID INTEGER PRIMARY KEY);
INSERT INTO libraries VALUES (1, 'user'), (2, 'feed');
INSERT INTO itemTypes VALUES (1, 'annotation'), (3, 'attachment'), (22, 'journalArticle');
INSERT INTO items (itemID, itemTypeID, libraryID, key) VALUES (1, 22, 1, 'PAPER001'), (2, 3, 1, 'FILE0001'),
    (3, 1, 1, 'MARK0001'), (4, 1, 1, 'MARK0002'), (5, 22, 1, 'TRASHED1'), (6, 22, 2, 'FEEDITEM'), (7, 3, 1, 'FILE0002');
INSERT INTO fields VALUES (1, 'title'), (6, 'date'), (16, 'extra'), (59, 'DOI');
INSERT INTO itemDataValues VALUES (1, 'On <i>Radium</i>'), (2, '1898-12-00 December 1898'), (3, '10.1234/ra'),
    (4, 'Citation Key: curieRadium'), (5, 'Unwanted');
INSERT INTO itemData VALUES (1, 1, 1), (1, 6, 2), (1, 59, 3), (1, 16, 4), (5, 1, 5), (6, 1, 5);
INSERT INTO creators VALUES (1, 'Pierre', 'Curie', 0), (2, 'Marie', 'Curie', 0), (3, 'Henri', 'Becquerel', 0);
INSERT INTO creatorTypes VALUES (8, 'author'), (10, 'editor');
INSERT INTO itemCreators VALUES (1, 1, 8, 1), (1, 2, 8, 0), (1, 3, 10, 2);
INSERT INTO itemAttachments VALUES (2, 1, 0, 'application/pdf', 'storage:paper.pdf'),
    (7, 1, 0, 'application/pdf', 'storage:supplement.pdf');
INSERT INTO itemAnnotations VALUES (3, 2, 1, 'It glows', 'wow', 'xii', '00001|000004|00100', '{"pageIndex": 1}', 0),
    (4, 2, 1, 'a copy of one in the PDF', NULL, '1', '00000|000000|00100', '{"pageIndex": 0}', 1);
INSERT INTO tags VALUES (1, 'To Read');
INSERT INTO itemTags VALUES (1, 1, 0);
INSERT INTO collections VALUES (1, 'Physics', NULL, 1, 'C1'), (2, 'Rays', 1, 1, 'C2');
INSERT INTO collectionItems VALUES (2, 1, 0);
INSERT INTO deletedItems VALUES (5);
"""
RUNNING_ZOTERO = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript(f"PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = {sys.argv[2]};" + sys.argv[3])
print(flush=True)
for statement in sys.stdin:
    db.execute(statement)
    print(flush=True)
"""


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_locked_database_imports_with_its_highlights_and_later_syncs_follow_it(shelf, tmp_path, journal):
    folder = tmp_path / "Zotero"
    path = shelf.pdf("../Zotero/storage/FILE0001/paper.pdf", [FILLER, f"It glows. {FILLER}"])
    shelf.pdf("../Zotero/storage/FILE0002/supplement.pdf", [f"Extra quokkas. {FILLER}"])
    command = [sys.executable, "-c", RUNNING_ZOTERO, folder / "zotero.sqlite", journal, LIBRARY]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as zotero:
        zotero.stdout.readline()
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            sqlite3.connect(folder / "zotero.sqlite", timeout=0).execute("SELECT * FROM items")
        before = {file: file.read_bytes() for file in folder.glob("zotero*")}
        assert shelf.pipeline("import", "zotero", folder).code == 0
        assert {file: file.read_bytes() for file in folder.glob("zotero*")} == before
        paper, supplement = shelf.query("list", "--where", "collection=Physics", "--tag", "to read", "--json").json
        assert (paper["title"], paper["authors"], paper["year"]) == ("On Radium", ["Marie Curie", "Pierre Curie"], 1898)
        assert (paper["citation_key"], paper["doi"], paper["source"]) == (
            "curieRadium",
            "10.1234/ra",
            str(path.resolve()),
        )
        assert (supplement["doi"], len(shelf.documents())) == (None, 2)
        print(
            """INSERT INTO itemAnnotations VALUES (8, 2, 2, NULL, 'later', '', '', '{"pageIndex": 0}', 0)""",
            file=zotero.stdin,
            flush=True,
        )
        zotero.stdout.readline()
        shelf.quick()
    marks = [
        (one["page"], one["type"], one["text"], one["comment"]) for one in shelf.query("highlights", "--json").json
    ]
    assert marks == [(1, "Text", None, "later"), (2, "Highlight", "It glows", "wow")]
    assert shelf.pipeline("sources", "forget", folder).code == 0
    assert shelf.documents() == []


def test_a_missing_database_says_where_to_look(shelf, tmp_path):
    result = shelf.pipeline("import", "zotero", tmp_path)
    assert (result.code, "Settings > Advanced" in result.err) == (1, True)
