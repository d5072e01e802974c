"""Reading Zotero's database from a copy, since a running Zotero holds it locked."""

import os
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import tenacity

from jarvis_core.errors import JarvisError
from jarvis_core.text.strings import one_line
from jarvis_pipeline.fetch.bibliographies.fields import address, readable_attachments
from jarvis_pipeline.fetch.bibliographies.zotero_annotations import annotation_of
from jarvis_pipeline.fetch.bibliographies.zotero_metadata import Creator, creator_of, extra_fields, metadata_of
from jarvis_pipeline.fetch.bibliographies.zotero_profile import linked_files_folder
from jarvis_pipeline.store.records import Annotation, Metadata, Reference

# A row of `retractedItems` has this flag once the reader has hidden the notice, as for a paper that was republished.
_RETRACTION_HIDDEN = 1
Row = dict[str, Any]


def read_zotero(database: Path) -> list[Reference]:
    with tempfile.TemporaryDirectory(prefix="jarvis-") as scratch:
        try:
            with closing(sqlite3.connect(_copy(database, Path(scratch)))) as connection:
                connection.row_factory = sqlite3.Row
                return _ZoteroDatabase(connection, database.parent).references()
        except (sqlite3.Error, KeyError) as error:
            raise JarvisError(f"it is not a database of Zotero 5 or later ({error}).") from error


@tenacity.retry(stop=tenacity.stop_after_attempt(5), wait=tenacity.wait_fixed(0.3), reraise=True)
def _copy(database: Path, folder: Path) -> Path:
    """Copy the database with its log or journal, from which SQLite restores the last committed state."""

    def modification_times() -> dict[str, int]:
        paths = {suffix: f"{database}{suffix}" for suffix in ("-wal", "-journal")}
        present = {suffix: os.stat(path).st_mtime_ns for suffix, path in paths.items() if os.path.exists(path)}
        return {"": database.stat().st_mtime_ns} | present

    copy = Path(tempfile.mkdtemp(dir=folder), "zotero.sqlite")
    before = modification_times()
    for suffix in before:
        shutil.copyfile(f"{database}{suffix}", f"{copy}{suffix}")
    if modification_times() != before:
        raise JarvisError("Zotero is writing to it. The next sync tries again.")
    return copy


class _ZoteroDatabase:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self._connection = connection
        self._folder = folder
        self._tables = {row["name"] for row in self._rows("SELECT name FROM sqlite_master")}
        self._linked_base = linked_files_folder(folder)
        self._trashed = {row["itemID"] for row in self._table_if_present("deletedItems")}
        self._fields = self._grouped_by(
            "itemID", "itemData JOIN fields USING (fieldID) JOIN itemDataValues USING (valueID)"
        )
        self._creators = self._grouped_by("itemID", "itemCreators JOIN creators USING (creatorID) ORDER BY orderIndex")
        self._tags = self._grouped_by("itemID", "itemTags JOIN tags USING (tagID)")
        self._memberships = self._grouped_by("itemID", "collectionItems")
        self._attachments: dict[int, list[Row]] = defaultdict(list)
        for row in self._rows("SELECT * FROM itemAttachments JOIN items USING (itemID) ORDER BY itemID"):
            if row["itemID"] not in self._trashed:
                self._attachments[row["parentItemID"] or row["itemID"]].append(row)
        self._annotations = (
            self._grouped_by("parentItemID", "itemAnnotations") if "itemAnnotations" in self._tables else {}
        )
        self._groups = {row["libraryID"]: row["groupID"] for row in self._table_if_present("groups")}
        retractions = self._table_if_present("retractedItems")
        self._retracted = {row["itemID"] for row in retractions if row.get("flag") != _RETRACTION_HIDDEN}
        self._roles = {row["creatorTypeID"]: row["creatorType"] for row in self._table_if_present("creatorTypes")}
        deleted = {row["collectionID"] for row in self._table_if_present("deletedCollections")}
        self._collections = {
            row["collectionID"]: row
            for row in self._table_if_present("collections")
            if row["collectionID"] not in deleted
        }

    def references(self) -> list[Reference]:
        feeds = {row["libraryID"] for row in self._table_if_present("libraries") if row.get("type") == "feed"}
        found = []
        for item in self._rows("SELECT * FROM items JOIN itemTypes USING (itemTypeID) ORDER BY itemID"):
            is_work = item["typeName"] not in ("note", "annotation")
            if not is_work or item["itemID"] in self._trashed or item["libraryID"] in feeds:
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
        fields = self._fields_of(item_id)
        metadata = metadata_of(
            item["typeName"], fields, self._creators_of(item_id), retracted=item_id in self._retracted
        )
        attachments = self._ranked_attachments(item_id, fields["url"])
        paths = []
        annotations = []
        for attachment in attachments:
            if path := self._path(attachment):
                paths.append(path)
                annotations += self._annotations_of(attachment["itemID"], path)
        annotation_rows = [row for attachment in attachments for row in self._annotation_rows(attachment["itemID"])]
        collections = [self._collection(row["collectionID"]) for row in self._memberships.get(item_id, [])]
        return Reference(
            key=f"zotero:{item['libraryID']}/{item['key']}",
            source=address(metadata, fields["url"], self._link(item)),
            metadata=metadata,
            citation_key=fields["citationKey"] or extra_fields(fields["extra"]).get("citation key"),
            tags=self._tags_of([item]),
            part_tags=self._tags_of(attachments + annotation_rows),
            collections=[name for name in collections if name],
            attachments=readable_attachments(paths),
            annotations=annotations,
        )

    def _fields_of(self, item_id: int) -> dict[str, str]:
        return defaultdict(str, {row["fieldName"]: str(row["value"]) for row in self._fields.get(item_id, [])})

    def _tags_of(self, items: list[Row]) -> list[str]:
        return sorted({one_line(tag["name"]).lower() for item in items for tag in self._tags.get(item["itemID"], [])})

    def _link(self, item: Row) -> str:
        """A link names a group by its id on zotero.org, which is not this database's `libraryID`."""
        group = self._groups.get(item["libraryID"])
        library = f"groups/{group}" if group else "library"
        return f"zotero://select/{library}/items/{item['key']}"

    def _ranked_attachments(self, item_id: int, url: str) -> list[Row]:
        """An item's attachments in the order in which Zotero would open them: from the item's URL, then oldest."""

        def rank(attachment: Row) -> tuple[bool, str]:
            is_from_url = bool(url) and self._fields_of(attachment["itemID"])["url"] == url
            return not is_from_url, str(attachment.get("dateAdded") or "")

        return sorted(self._attachments.get(item_id, []), key=rank)

    def _creators_of(self, item_id: int) -> list[Creator]:
        creators = []
        for row in self._creators.get(item_id, []):
            role = self._roles.get(row.get("creatorTypeID"), "author")
            names = (row["firstName"] or "", row["lastName"] or "")
            creators.append(creator_of(role, *names, is_one_field=bool(row.get("fieldMode"))))
        return creators

    def _collection(self, collection_id: int | None) -> str:
        """The path of a collection, as `Parent/Child`. Its depth is limited, in case the parents form a cycle."""
        names: list[str] = []
        while collection_id in self._collections and len(names) < 100:
            row = self._collections[collection_id]
            names.insert(0, one_line(row["collectionName"]))
            collection_id = row.get("parentCollectionID")
        return "/".join(names)

    def _path(self, attachment: Row) -> str | None:
        path: str = attachment["path"] or ""
        if path.startswith("storage:"):
            return str(self._folder / "storage" / attachment["key"] / path.removeprefix("storage:"))
        if path.startswith("attachments:"):
            # Links are synced between computers, and one made on Windows may have its backslashes.
            relative = path.removeprefix("attachments:").replace("\\", "/").lstrip("/")
            return os.path.join(self._linked_base or self._folder, relative)
        return path if os.path.isabs(path) else None

    def _annotation_rows(self, attachment_id: int) -> list[Row]:
        """An attachment's annotations that are not in the trash, in reading order."""
        rows = (row for row in self._annotations.get(attachment_id, []) if row["itemID"] not in self._trashed)
        return sorted(rows, key=lambda row: row.get("sortIndex") or "")

    def _annotations_of(self, attachment_id: int, path: str) -> list[Annotation]:
        # An external annotation is Zotero's copy of one inside the PDF, which we read there.
        own = (row for row in self._annotation_rows(attachment_id) if not row.get("isExternal"))
        marks = (annotation_of(row, path, self._tags_of([row])) for row in own)
        return [mark for mark in marks if mark.text or mark.comment or mark.tags]

    def _rows(self, query: str) -> list[Row]:
        return [dict(row) for row in self._connection.execute(query)]

    def _table_if_present(self, table: str) -> list[Row]:
        return self._rows(f'SELECT * FROM "{table}"') if table in self._tables else []

    def _grouped_by(self, column: str, source: str) -> dict[int, list[Row]]:
        grouped = defaultdict(list)
        for row in self._rows(f"SELECT * FROM {source}"):
            grouped[row[column]].append(row)
        return grouped
