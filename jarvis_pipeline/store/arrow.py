"""Dataclasses to Arrow tables and back."""

import dataclasses
import types
import typing
from collections.abc import Sequence
from typing import Any, TypeVar

import pyarrow as pa
from pydantic import TypeAdapter

from jarvis_core.home.files import adapter

T = TypeVar("T")
_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), bytes: pa.binary()}


def to_table(kind: type[T], records: Sequence[T]) -> pa.Table:
    return pa.Table.from_pylist(_adapter(kind).dump_python(list(records)), schema_of(kind))


def from_table(kind: type[T], table: pa.Table) -> list[T]:
    """Fields whose column was left out take their defaults."""
    return _adapter(kind).validate_python(table.to_pylist())


def upgraded(kind: type, table: pa.Table) -> pa.Table:
    """A table that another release may have written, with the present fields. Newer ones take their defaults."""
    return table if table.schema.equals(schema_of(kind)) else to_table(kind, from_table(kind, table))


def schema_of(kind: type) -> pa.Schema:
    return pa.schema(list(_arrow_type(kind)))


def _adapter(kind: Any) -> TypeAdapter[list[Any]]:
    return adapter(list[kind])


def _arrow_type(hint: Any) -> pa.DataType:
    if dataclasses.is_dataclass(hint):
        return pa.struct([(column.name, _arrow_type(column.type)) for column in dataclasses.fields(hint)])
    if typing.get_origin(hint) is list:
        return pa.list_(_arrow_type(typing.get_args(hint)[0]))
    return _arrow_type(typing.get_args(hint)[0]) if isinstance(hint, types.UnionType) else _SCALARS[hint]
