"""A Zotero data directory. Its tables have the columns and constraints of Zotero 7's, in the same order."""

import json
import sqlite3
from contextlib import closing

from tests.support.pdfs import FILLER, write_pdf

USER, FEED, GROUP = 1, 2, 3
GROUP_ID = 4455667
SCHEMA = f"""
CREATE TABLE libraries (libraryID INTEGER PRIMARY KEY, type TEXT NOT NULL, editable INT NOT NULL,
    filesEditable INT NOT NULL, version INT DEFAULT 0, storageVersion INT DEFAULT 0, lastSync INT DEFAULT 0,
    archived INT DEFAULT 0);
CREATE TABLE groups (groupID INTEGER PRIMARY KEY, libraryID INT NOT NULL UNIQUE, name TEXT NOT NULL,
    description TEXT NOT NULL, version INT NOT NULL);
CREATE TABLE itemTypes (itemTypeID INTEGER PRIMARY KEY, typeName TEXT, templateItemTypeID INT, display INT DEFAULT 1);
CREATE TABLE items (itemID INTEGER PRIMARY KEY, itemTypeID INT NOT NULL, dateAdded TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
    dateModified TIMESTAMP DEFAULT CURRENT_TIMESTAMP, clientDateModified TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
    libraryID INT NOT NULL, key TEXT NOT NULL, version INT DEFAULT 0, synced INT DEFAULT 0, UNIQUE (libraryID, key));
CREATE TABLE fields (fieldID INTEGER PRIMARY KEY, fieldName TEXT, fieldFormatID INT);
CREATE TABLE itemDataValues (valueID INTEGER PRIMARY KEY, value UNIQUE);
CREATE TABLE itemData (itemID INT, fieldID INT, valueID, PRIMARY KEY (itemID, fieldID));
CREATE TABLE creators (creatorID INTEGER PRIMARY KEY, firstName TEXT, lastName TEXT, fieldMode INT);
CREATE TABLE creatorTypes (creatorTypeID INTEGER PRIMARY KEY, creatorType TEXT);
CREATE TABLE itemCreators (itemID INT NOT NULL, creatorID INT NOT NULL, creatorTypeID INT NOT NULL, orderIndex INT);
CREATE TABLE itemAttachments (itemID INTEGER PRIMARY KEY, parentItemID INT, linkMode INT, contentType TEXT,
    charsetID INT, path TEXT, syncState INT DEFAULT 0, storageModTime INT, storageHash TEXT,
    lastProcessedModificationTime INT);
CREATE TABLE itemAnnotations (itemID INTEGER PRIMARY KEY, parentItemID INT NOT NULL, type INTEGER NOT NULL,
    authorName TEXT, text TEXT, comment TEXT, color TEXT, pageLabel TEXT, sortIndex TEXT NOT NULL,
    position TEXT NOT NULL, isExternal INT NOT NULL);
CREATE TABLE tags (tagID INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE itemTags (itemID INT NOT NULL, tagID INT NOT NULL, type INT NOT NULL, PRIMARY KEY (itemID, tagID));
CREATE TABLE collections (collectionID INTEGER PRIMARY KEY, collectionName TEXT NOT NULL, parentCollectionID INT,
    clientDateModified TIMESTAMP DEFAULT CURRENT_TIMESTAMP, libraryID INT NOT NULL, key TEXT NOT NULL,
    version INT DEFAULT 0, synced INT DEFAULT 0);
CREATE TABLE collectionItems (collectionID INT NOT NULL, itemID INT NOT NULL, orderIndex INT DEFAULT 0);
CREATE TABLE deletedItems (itemID INTEGER PRIMARY KEY, dateDeleted DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE deletedCollections (collectionID INTEGER PRIMARY KEY, dateDeleted DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE retractedItems (itemID INTEGER PRIMARY KEY, data TEXT, flag INT DEFAULT 0);
INSERT INTO libraries (libraryID, type, editable, filesEditable)
    VALUES ({USER}, 'user', 1, 1), ({FEED}, 'feed', 0, 0), ({GROUP}, 'group', 1, 1);
INSERT INTO groups VALUES ({GROUP_ID}, {GROUP}, 'The lab', '', 1);
INSERT INTO itemTypes (itemTypeID, typeName) VALUES (1, 'annotation'), (3, 'attachment'), (22, 'journalArticle');
INSERT INTO fields (fieldID, fieldName) VALUES (1, 'title'), (6, 'date'), (13, 'url'), (16, 'extra'), (59, 'DOI');
INSERT INTO creatorTypes VALUES (8, 'author'), (10, 'editor');
"""
_ANNOTATION, _ATTACHMENT, _ARTICLE = 1, 3, 22


class Zotero:
    """Each method that adds an item returns its `itemID`. The item's key is that number in eight digits."""

    def __init__(self, folder):
        self.folder, self.database = folder, folder / "zotero.sqlite"
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.database)) as connection:
            connection.executescript(SCHEMA)

    def execute(self, statement, *values):
        with closing(sqlite3.connect(self.database)) as connection, connection:
            return connection.execute(statement, values).lastrowid

    def article(self, title, **options):
        return self._item(_ARTICLE, title=title, **options)

    def pdf(self, parent, name, text=FILLER, **options):
        """A stored attachment, with its file."""
        item = self.attachment(parent, f"storage:{name}", **options)
        write_pdf(self.folder / "storage" / f"{item:08}" / name, [text])
        return item

    def attachment(self, parent, path, **options):
        item = self._item(_ATTACHMENT, **options)
        columns = "itemID, parentItemID, linkMode, contentType, path"
        mode = 0 if path.startswith("storage:") else 2
        self.execute(
            f"INSERT INTO itemAttachments ({columns}) VALUES (?, ?, ?, 'application/pdf', ?)", item, parent, mode, path
        )
        return item

    def annotation(self, attachment, text=None, *, comment=None, color="#ffd400", external=False, **options):
        """A highlight on the first page or, with no text, a selected area."""
        item = self._item(_ANNOTATION, **options)
        place = (f"00000|{item:06}|00100", json.dumps({"pageIndex": 0, "rects": [[72, 700, 200, 712]]}))
        values = (item, attachment, 1 if text else 3, text, comment, color, *place, external)
        self.execute("INSERT INTO itemAnnotations VALUES (?, ?, ?, NULL, ?, ?, ?, '1', ?, ?, ?)", *values)
        return item

    def tag(self, item, name):
        self.execute("INSERT OR IGNORE INTO tags (name) VALUES (?)", name)
        self.execute("INSERT INTO itemTags SELECT ?, tagID, 0 FROM tags WHERE name = ?", item, name)

    def _item(self, kind, *, library=USER, added="2024-01-01 12:00:00", tags=(), trashed=False, **fields):
        statement = "INSERT INTO items (itemTypeID, dateAdded, libraryID, key) VALUES (?, ?, ?, '')"
        item = self.execute(statement, kind, added, library)
        self.execute("UPDATE items SET key = ? WHERE itemID = ?", f"{item:08}", item)
        for name, value in fields.items():
            self.execute("INSERT OR IGNORE INTO itemDataValues (value) VALUES (?)", value)
            found = "FROM fields, itemDataValues WHERE fieldName = ? AND value = ?"
            self.execute(f"INSERT INTO itemData SELECT ?, fieldID, valueID {found}", item, name, value)
        for name in tags:
            self.tag(item, name)
        if trashed:
            self.execute("INSERT INTO deletedItems (itemID) VALUES (?)", item)
        return item
