"""A snapshot's DuckDB tables, showing live rows only."""

import json
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import duckdb

from jarvis_core.documents import Document, Pair, Role
from jarvis_core.home import Home
from jarvis_core.snapshot.manifest import BASE_TABLES, DELTA_TABLES, damaged, on_current_snapshot

DOCUMENT_COLUMNS = [column.name for column in fields(Document)]
_PAIRS = ("properties", "bibliography", "origins", "read_from")
_VIEWS = f"""
CREATE VIEW documents AS SELECT {", ".join(DOCUMENT_COLUMNS)} FROM delta.documents;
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
    SELECT doc_id, source, row - document AS position, page, type, quote AS text, comment
    FROM live WHERE role = {Role.HIGHLIGHT};
"""


def connect(threads: int | None = None) -> duckdb.DuckDBPyConnection:
    """An in-memory DuckDB that downloads nothing and spills nowhere."""
    config: dict[str, Any] = {"autoinstall_known_extensions": False, "temp_directory": ""}
    connection = duckdb.connect(config=config | ({"threads": threads} if threads else {}))
    connection.execute("SET enable_progress_bar = false")
    return connection


def literal(text: str | Path) -> str:
    """For the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


class Tables:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._connection = connect()
        try:
            self._connection.execute(
                f"ATTACH {literal(folder / BASE_TABLES)} AS base (READ_ONLY);"
                f"ATTACH {literal(folder / DELTA_TABLES)} AS delta (READ_ONLY); {_VIEWS}"
                "SET enable_external_access = false; SET lock_configuration = true"
            )
        except duckdb.Error as error:
            raise damaged(f"the tables in {folder} do not open") from error

    @classmethod
    def current(cls, home: Home) -> "Tables":
        return on_current_snapshot(home, cls)

    def cursor(self) -> duckdb.DuckDBPyConnection:
        """A connection for one thread."""
        return self._connection.cursor()

    def rows(self, query: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        try:
            with self.cursor() as cursor:
                return cursor.execute(query, parameters).fetchall()
        except duckdb.IOException as error:
            raise damaged(f"the tables in {self._folder} cannot be read") from error

    def documents(self, where: str = "true", parameters: Sequence[Any] = ()) -> list[Document]:
        found = (document for _, document in self.placed_documents(where, parameters))
        return sorted(found, key=lambda document: (document.title.casefold(), document.source))

    def placed_documents(self, where: str, parameters: Sequence[Any] = ()) -> list[tuple[int, Document]]:
        """Each with its first row."""
        query = f"SELECT first_row, record FROM delta.documents WHERE {where}"
        return [(first_row, _document(json.loads(record))) for first_row, record in self.rows(query, parameters)]


def _document(values: dict[str, Any]) -> Document:
    pairs: dict[str, Any] = {name: [Pair(**pair) for pair in values[name]] for name in _PAIRS}
    return Document(**values | pairs)
