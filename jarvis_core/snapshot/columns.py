"""The columns of a snapshot's tables, and the SQL that gives an older table the columns that it lacks."""

import json
from collections.abc import Sequence
from dataclasses import MISSING, Field, asdict, dataclass, field, fields, is_dataclass
from types import UnionType
from typing import TYPE_CHECKING, Any, get_args, get_origin

from jarvis_core.model.documents import Chunk, Document

if TYPE_CHECKING:
    import duckdb

_SQL_TYPES = {str: "VARCHAR", int: "BIGINT", float: "DOUBLE", bool: "BOOLEAN"}


@dataclass(frozen=True, kw_only=True)
class LookupFields:
    """The fields of a catalog entry that a snapshot holds to find a document by, and never shows."""

    identifiers: list[str] = field(default_factory=list)
    resolved_files: list[str] = field(default_factory=list)
    plain_title: str = ""


DOCUMENT_COLUMNS = ", ".join(f'"{column.name}"' for column in fields(Document))
DOCUMENT_FIELDS = [*fields(Document), *fields(LookupFields)]
# Only the embedder reads `context`.
CHUNK_FIELDS = [column for column in fields(Chunk) if column.name != "context"]


def upgrades(table: "duckdb.DuckDBPyRelation", wanted: Sequence[Field[Any]]) -> dict[str, str]:
    """An expression for each wanted column that the table lacks, or holds with too few nested fields.

    A field with no default is left out, since no value can stand in for it.
    """
    stored = dict(zip(table.columns, table.types, strict=True))
    expressions = {column.name: _field_sql(column, stored, f'"{column.name}"') for column in wanted}
    return {name: sql for name, sql in expressions.items() if sql != f'"{name}"'}


def no_rows(record: type) -> str:
    """A query with the columns of a dataclass, and no rows."""
    return f"SELECT item.* FROM (SELECT unnest(json_transform('[]', {_json_literal([_structure(record)])})) AS item)"


def without_none(hint: Any) -> Any:
    """The `X` of `X | None`, and any other hint as it is."""
    return get_args(hint)[0] if isinstance(hint, UnionType) else hint


def _field_sql(column: Field[Any], stored: dict[str, Any], reference: str) -> str:
    if column.name in stored:
        return _value_sql(without_none(column.type), stored[column.name], reference)
    default = column.default if column.default_factory is MISSING else column.default_factory()
    if default is MISSING:
        return reference
    return f"json_transform({_json_literal(default)}, {_json_literal(_structure(column.type))})"


def _value_sql(hint: Any, stored: Any, reference: str) -> str:
    """SQL for a stored value with the missing fields of its records filled in, or `reference` if none is missing."""
    if get_origin(hint) is list:
        _, stored_item_type = stored.children[0]
        item = _value_sql(without_none(get_args(hint)[0]), stored_item_type, "item")
        return reference if item == "item" else f"list_transform({reference}, lambda item: {item})"
    if not is_dataclass(hint):
        return reference
    children = dict(stored.children)
    parts = {column.name: _field_sql(column, children, f"{reference}['{column.name}']") for column in fields(hint)}
    if all(sql == f"{reference}['{name}']" for name, sql in parts.items()):
        return reference
    members = ", ".join(f"'{name}': {sql}" for name, sql in parts.items())
    return f"if({reference} IS NULL, NULL, {{{members}}})"


def _structure(hint: Any) -> Any:
    """The type in the form that DuckDB's `json_transform` takes."""
    hint = without_none(hint)
    if get_origin(hint) is list:
        return [_structure(get_args(hint)[0])]
    if is_dataclass(hint):
        return {column.name: _structure(column.type) for column in fields(hint)}
    return _SQL_TYPES[hint]


def _json_literal(value: Any) -> str:
    return "'" + json.dumps(value, default=asdict).replace("'", "''") + "'"
