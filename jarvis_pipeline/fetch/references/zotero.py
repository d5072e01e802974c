"""Reading Zotero's database from a copy, since a running Zotero holds it locked."""

import json
import os
import re
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import tenacity

from jarvis_core.documents import Pair
from jarvis_core.errors import JarvisError
from jarvis_core.text import one_line
from jarvis_pipeline.fetch.references.fields import address, identifiers_in, readable_attachments, year_in
from jarvis_pipeline.fetch.references.zotero_profile import preference
from jarvis_pipeline.fetch.services.markup import unmarked
from jarvis_pipeline.records import Annotation, Metadata, Reference

_ANNOTATION_TYPES = {1: "Highlight", 2: "Text", 3: "Square", 4: "Ink", 5: "Underline", 6: "FreeText"}
_ENTRY_TYPES = {
    "journalArticle": "article",
    "conferencePaper": "inproceedings",
    "book": "book",
    "bookSection": "incollection",
    "thesis": "phdthesis",
    "report": "techreport",
}
_BIBTEX_FIELDS = {
    "publicationTitle": "journal",
    "proceedingsTitle": "booktitle",
    "bookTitle": "booktitle",
    "volume": "volume",
    "issue": "number",
    "pages": "pages",
    "publisher": "publisher",
    "university": "school",
    "institution": "institution",
    "ISBN": "isbn",
}
Row = dict[str, Any]


def read_zotero(database: Path) -> list[Reference]:
    with tempfile.TemporaryDirectory(prefix="jarvis-") as scratch:
        try:
            with closing(sqlite3.connect(_copy(database, Path(scratch)))) as connection:
                connection.row_factory = sqlite3.Row
                return _Zotero(connection, database.parent).references()
        except (sqlite3.Error, KeyError) as error:
            raise JarvisError(f"it is not a database of Zotero 5 or later ({error}).") from error


@tenacity.retry(stop=tenacity.stop_after_attempt(5), wait=tenacity.wait_fixed(0.3), reraise=True)
def _copy(database: Path, folder: Path) -> Path:
    """With its log or journal, from which SQLite restores the last committed state."""

    def parts() -> dict[str, int]:
        paths = {suffix: f"{database}{suffix}" for suffix in ("-wal", "-journal")}
        present = {suffix: os.stat(path).st_mtime_ns for suffix, path in paths.items() if os.path.exists(path)}
        return {"": database.stat().st_mtime_ns} | present

    copy, before = Path(tempfile.mkdtemp(dir=folder), "zotero.sqlite"), parts()
    for suffix in before:
        shutil.copyfile(f"{database}{suffix}", f"{copy}{suffix}")
    if parts() != before:
        raise JarvisError("Zotero is writing to it. The next sync tries again.")
    return copy


class _Zotero:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self._connection, self._folder = connection, folder
        self._tables = {row["name"] for row in self._rows("SELECT name FROM sqlite_master")}
        self._linked_base = preference("baseAttachmentPath")
        self._trashed = {row["itemID"] for row in self._optional("deletedItems")}
        self._fields = self._by("itemID", "itemData JOIN fields USING (fieldID) JOIN itemDataValues USING (valueID)")
        self._creators = self._by("itemID", "itemCreators JOIN creators USING (creatorID) ORDER BY orderIndex")
        self._tags = self._by("itemID", "itemTags JOIN tags USING (tagID)")
        self._memberships = self._by("itemID", "collectionItems")
        self._attachments: dict[int, list[Row]] = defaultdict(list)
        for row in self._rows("SELECT * FROM itemAttachments JOIN items USING (itemID) ORDER BY itemID"):
            if row["itemID"] not in self._trashed:
                self._attachments[row["parentItemID"] or row["itemID"]].append(row)
        self._annotations = self._by("parentItemID", "itemAnnotations") if "itemAnnotations" in self._tables else {}
        self._roles = {row["creatorTypeID"]: row["creatorType"] for row in self._optional("creatorTypes")}
        deleted = {row["collectionID"] for row in self._optional("deletedCollections")}
        self._collections = {
            r["collectionID"]: r for r in self._optional("collections") if r["collectionID"] not in deleted
        }

    def references(self) -> list[Reference]:
        feeds = {row["libraryID"] for row in self._optional("libraries") if row.get("type") == "feed"}
        found = []
        for item in self._rows("SELECT * FROM items JOIN itemTypes USING (itemTypeID) ORDER BY itemID"):
            if (
                item["itemID"] in self._trashed
                or item["libraryID"] in feeds
                or item["typeName"] in ("note", "annotation")
            ):
                continue
            reference = self._reference(item)
            if item["typeName"] != "attachment":
                found.append(reference)
            elif reference.attachments:
                # A file with no parent item: its "title" is only its file name.
                found.append(replace(reference, metadata=Metadata(origin="zotero")))
        return found

    def _reference(self, item: Row) -> Reference:
        item_id = item["itemID"]
        fields = defaultdict(str, {row["fieldName"]: str(row["value"]) for row in self._fields.get(item_id, [])})
        extra = {key.lower(): value for key, value in re.findall(r"^([\w ]+): *(\S+)", fields["extra"], re.M)}
        candidates = (fields["DOI"], extra.get("doi", ""), fields["archiveID"], extra.get("arxiv", ""), fields["url"])
        doi, arxiv_id = identifiers_in(*candidates)
        kept = [Pair(name, one_line(fields[field])) for field, name in _BIBTEX_FIELDS.items() if fields[field]]
        metadata = Metadata(
            origin="zotero",
            title=unmarked(fields["title"] or fields["caseName"] or fields["nameOfAct"] or fields["subject"]),
            authors=self._authors(item_id),
            year=year_in(fields["date"]),
            abstract=unmarked(fields["abstractNote"]),
            doi=doi,
            arxiv_id=arxiv_id,
            bibliography=[Pair("type", _ENTRY_TYPES.get(item["typeName"], "misc")), *kept],
        )
        files = {path: row["itemID"] for row in self._attachments.get(item_id, []) if (path := self._path(row))}
        return Reference(
            key=f"zotero:{item['libraryID']}/{item['key']}",
            source=address(metadata, fields["url"], f"zotero://select/library/items/{item['key']}"),
            metadata=metadata,
            citation_key=fields["citationKey"] or extra.get("citation key"),
            tags=sorted({one_line(row["name"]).lower() for row in self._tags.get(item_id, [])}),
            collections=list(
                filter(None, (self._collection(row["collectionID"]) for row in self._memberships.get(item_id, [])))
            ),
            attachments=readable_attachments(list(files)),
            annotations=[found for path, attachment in files.items() for found in self._marks(attachment, path)],
        )

    def _authors(self, item_id: int) -> list[str]:
        creators = self._creators.get(item_id, [])
        authors = [row for row in creators if self._roles.get(row.get("creatorTypeID")) == "author"] or creators
        return [one_line(f"{row['firstName'] or ''} {row['lastName'] or ''}") for row in authors]

    def _collection(self, collection_id: int | None) -> str:
        names: list[str] = []
        while (row := self._collections.get(collection_id)) and len(names) < 100:
            names.insert(0, one_line(row["collectionName"]))
            collection_id = row.get("parentCollectionID")
        return "/".join(names)

    def _path(self, attachment: Row) -> str | None:
        path: str = attachment["path"] or ""
        if path.startswith("storage:"):
            return str(self._folder / "storage" / attachment["key"] / path.removeprefix("storage:"))
        if path.startswith("attachments:"):
            return os.path.join(self._linked_base or self._folder, path.removeprefix("attachments:"))
        return path or None

    def _marks(self, attachment_id: int, path: str) -> list[Annotation]:
        marks = []
        rows = sorted(self._annotations.get(attachment_id, []), key=lambda row: row.get("sortIndex") or "")
        for row in rows:
            # An external annotation is Zotero's copy of one inside the PDF, which we read there.
            if row["itemID"] not in self._trashed and not row.get("isExternal") and (row["text"] or row["comment"]):
                offset = re.fullmatch(r"\d+\|(\d+)\|\d+", row.get("sortIndex") or "")
                marks.append(
                    Annotation(
                        file=path,
                        page=_page(row["position"]),
                        type=_ANNOTATION_TYPES.get(row["type"], "Text"),
                        text=unmarked(row["text"]),
                        comment=unmarked(row["comment"]),
                        order=int(offset[1]) if offset else 0,
                    )
                )
        return marks

    def _rows(self, query: str) -> list[Row]:
        return [dict(row) for row in self._connection.execute(query)]

    def _optional(self, table: str) -> list[Row]:
        return self._rows(f"SELECT * FROM {table}") if table in self._tables else []

    def _by(self, column: str, source: str) -> dict[int, list[Row]]:
        grouped = defaultdict(list)
        for row in self._rows(f"SELECT * FROM {source}"):
            grouped[row[column]].append(row)
        return grouped


def _page(position: str) -> int | None:
    """A mark in an e-book or a snapshot has no page."""
    try:
        return int(json.loads(position)["pageIndex"]) + 1
    except (ValueError, KeyError, TypeError):
        return None
