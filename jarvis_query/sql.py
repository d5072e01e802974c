"""A user's own query on the snapshot."""

from typing import Any

import duckdb

from jarvis_core.errors import JarvisError
from jarvis_core.snapshot.snapshot import Snapshot

TABLES = "documents, pages, chunks and highlights"


def run_sql(snapshot: Snapshot, query: str) -> list[dict[str, Any]]:
    """The connection has no access to other files, and its databases are read-only, whatever the statement."""
    try:
        with snapshot.tables.cursor() as cursor:
            statements = cursor.extract_statements(query)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise JarvisError(f"The snapshot is read-only. Give one SELECT on {TABLES}.")
            result = cursor.sql(query)
            # Repeated column names would overwrite each other.
            names = [
                name if name not in result.columns[:i] else f"{name}_{i + 1}" for i, name in enumerate(result.columns)
            ]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
    except duckdb.Error as error:
        raise JarvisError(f"{error}\nThe tables are {TABLES}; `DESCRIBE chunks` lists one's columns.") from error
