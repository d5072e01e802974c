"""A snapshot's DuckDB tables, showing live rows only."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args, get_origin

from jarvis_core.home.paths import Home
from jarvis_core.model.documents import Document, Role
from jarvis_core.snapshot.columns import (
    CHUNK_FIELDS,
    DOCUMENT_COLUMNS,
    DOCUMENT_FIELDS,
    no_rows,
    upgrades,
    without_none,
)
from jarvis_core.snapshot.manifest import BASE_TABLES, DELTA_TABLES, STRUCTURE_TABLES, damaged, on_current_snapshot

# DuckDB is imported where it is used, since a search without filters does without it.
if TYPE_CHECKING:
    import duckdb

_FILES = {"base": BASE_TABLES, "delta": DELTA_TABLES}
_FIELDS = {"delta.documents": DOCUMENT_FIELDS, "delta.chunks": CHUNK_FIELDS, "base.chunks": CHUNK_FIELDS}
# A second column called `type` would make that name ambiguous in people's joins with `highlights`.
_VIEWS = f"""
CREATE VIEW documents AS SELECT * RENAME (type AS entry_type) FROM (SELECT {DOCUMENT_COLUMNS} FROM delta.documents);
CREATE VIEW live AS
    SELECT d.doc_id, coalesce(c.file, d.source) AS source, c.*
    FROM (FROM base.chunks UNION ALL FROM delta.chunks) c JOIN delta.documents d ON c.document = d.first_row;
CREATE VIEW chunks AS
    SELECT doc_id, row - document AS position, page, section, text, role = {Role.REFERENCES} AS is_reference
    FROM live WHERE role < {Role.HIGHLIGHT};
CREATE VIEW pages AS
    SELECT doc_id, page, string_agg(gap || text[repeated + 1:], '' ORDER BY row) AS text
    FROM live WHERE role < {Role.HIGHLIGHT} GROUP BY doc_id, page;
CREATE VIEW highlights AS
    SELECT doc_id, source, row - document AS position, page, type, quote AS text, comment, color, tags, mark_id
    FROM live WHERE role = {Role.HIGHLIGHT};
CREATE VIEW linked_entries AS
    SELECT d.doc_id, e.* EXCLUDE (content_hash), work, cited.doc_id AS cited_doc_id
    FROM structure.entries e JOIN delta.documents d USING (content_hash)
    LEFT JOIN structure.links USING (content_hash, position) LEFT JOIN delta.documents cited ON cited.doc_id = cited_id;
CREATE VIEW "references" AS SELECT * EXCLUDE (work, first_family_name) FROM linked_entries;
CREATE VIEW citations AS
    SELECT doc_id, position, cited_doc_id, mentions FROM linked_entries WHERE cited_doc_id NOT NULL;
CREATE VIEW figures AS
    SELECT doc_id, f.* EXCLUDE (content_hash) FROM structure.figures f JOIN delta.documents USING (content_hash);
"""


def connect(threads: int | None = None) -> "duckdb.DuckDBPyConnection":
    """An in-memory DuckDB that downloads nothing and spills nowhere."""
    import duckdb

    config: dict[str, Any] = {"autoinstall_known_extensions": False, "temp_directory": ""}
    if threads:
        config["threads"] = threads
    connection = duckdb.connect(config=config)
    connection.execute("SET enable_progress_bar = false")
    return connection


def literal(text: str | Path) -> str:
    """The text as an SQL string, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def by_title(documents: Iterable[Document]) -> list[Document]:
    return sorted(documents, key=lambda document: (document.title.casefold(), document.source))


def document_of(record: str | bytes) -> Document:
    document: Document = _from_json(Document, json.loads(record))
    return document


class Tables:
    def __init__(self, folder: Path) -> None:
        import duckdb

        self._folder = folder
        self._connection = connect()
        try:
            self._attach()
            if any(upgrades(self._connection.table(name), wanted) for name, wanted in _FIELDS.items()):
                self._upgrade()
            self._attach_structure()
            self._connection.execute(f"{_VIEWS} SET enable_external_access = false; SET lock_configuration = true")
        except duckdb.Error as error:
            raise damaged(f"the tables in {folder} do not open") from error

    @classmethod
    def current(cls, home: Home) -> "Tables":
        return on_current_snapshot(home, cls)

    def cursor(self) -> "duckdb.DuckDBPyConnection":
        """A connection for one thread."""
        return self._connection.cursor()

    def rows(self, query: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        import duckdb

        try:
            with self.cursor() as cursor:
                return cursor.execute(query, parameters).fetchall()
        except duckdb.IOException as error:
            raise damaged(f"the tables in {self._folder} cannot be read") from error

    def documents(self, where: str = "true", parameters: Sequence[Any] = ()) -> list[Document]:
        """The documents that meet an SQL condition, by title."""
        return by_title(document for _, document in self.documents_with_first_rows(where, parameters))

    def documents_with_first_rows(self, where: str, parameters: Sequence[Any] = ()) -> list[tuple[int, Document]]:
        """The first row and the record of each document that meets an SQL condition."""
        query = f"SELECT first_row, record FROM delta.documents WHERE {where}"
        found = self.rows(query, parameters)
        return [(first_row, document_of(record)) for first_row, record in found]

    def _attach(self, prefix: str = "") -> None:
        for name, file in _FILES.items():
            self._connection.execute(f"ATTACH {literal(self._folder / file)} AS {prefix}{name} (READ_ONLY)")

    def _attach_structure(self) -> None:
        """An older snapshot has no references or figures, and gets empty tables in their place."""
        path = self._folder / STRUCTURE_TABLES
        if path.exists():
            self._connection.execute(f"ATTACH {literal(path)} AS structure (READ_ONLY)")
            return
        from jarvis_core.model.figures import Figure
        from jarvis_core.model.references import Link, ReferenceEntry

        self._connection.execute(f"""
            CREATE SCHEMA structure;
            CREATE VIEW structure.entries AS SELECT '' AS content_hash, * FROM ({no_rows(ReferenceEntry)});
            CREATE VIEW structure.figures AS SELECT '' AS content_hash, 0 AS position, * FROM ({no_rows(Figure)});
            CREATE VIEW structure.links AS {no_rows(Link)};
            CREATE TABLE structure.parts (content_hash VARCHAR, part VARCHAR, error VARCHAR)
        """)

    def _upgrade(self) -> None:
        """Put views in the place of an older snapshot's tables, in which newer fields have their defaults."""
        for name in _FILES:
            self._connection.execute(f"DETACH {name}; CREATE SCHEMA {name}")
        self._attach("stored_")
        query = "SELECT database_name[len('stored_') + 1:] || '.' || table_name FROM duckdb_tables()"
        for (name,) in self._connection.execute(query).fetchall():
            table = self._connection.table(f"stored_{name}")
            columns = {column: f'"{column}"' for column in table.columns}
            columns |= upgrades(table, _FIELDS.get(name, []))
            selected = ", ".join(f'{sql} AS "{column}"' for column, sql in columns.items())
            self._connection.execute(f"CREATE VIEW {name} AS SELECT {selected} FROM stored_{name}")


def _from_json(hint: Any, value: Any) -> Any:
    """A record, or a list of them, with defaults for absent fields. Pydantic would slow a cold search."""
    if value is None:
        return None
    hint = without_none(hint)
    if get_origin(hint) is list:
        return [_from_json(get_args(hint)[0], item) for item in value]
    nested = {name: _from_json(inner, value[name]) for name, inner in _nested_records(hint).items() if name in value}
    return hint(**(value | nested))


@cache
def _nested_records(kind: Any) -> dict[str, Any]:
    """The type of each field of a dataclass that holds other dataclasses, by the field's name."""
    return {column.name: column.type for column in fields(kind) if _holds_records(column.type)}


def _holds_records(hint: Any) -> bool:
    return is_dataclass(hint) or any(_holds_records(inner) for inner in get_args(hint))
