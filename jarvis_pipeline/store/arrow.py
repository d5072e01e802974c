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


def to_table(record_type: type[T], records: Sequence[T]) -> pa.Table:
    return pa.Table.from_pylist(_list_adapter(record_type).dump_python(list(records)), schema_of(record_type))


def from_table(record_type: type[T], table: pa.Table) -> list[T]:
    """Parse the rows as records. Fields whose column was left out take their defaults."""
    return _list_adapter(record_type).validate_python(table.to_pylist())


def upgraded(record_type: type, table: pa.Table) -> pa.Table:
    """Give a table that another release may have written the present fields. New ones take their defaults."""
    if table.schema.equals(schema_of(record_type)):
        return table
    return to_table(record_type, from_table(record_type, table))


def schema_of(record_type: type) -> pa.Schema:
    return pa.schema(list(_arrow_type(record_type)))


def _list_adapter(record_type: Any) -> TypeAdapter[list[Any]]:
    return adapter(list[record_type])


def _arrow_type(hint: Any) -> pa.DataType:
    if dataclasses.is_dataclass(hint):
        return pa.struct([(column.name, _arrow_type(column.type)) for column in dataclasses.fields(hint)])
    if typing.get_origin(hint) is list:
        return pa.list_(_arrow_type(typing.get_args(hint)[0]))
    if isinstance(hint, types.UnionType):
        # Every Arrow type is nullable, so `X | None` is stored as `X`.
        return _arrow_type(typing.get_args(hint)[0])
    return _SCALARS[hint]
