"""Keys made from content, which are stored, and signatures, which only tell that something has changed."""

import datetime
import hashlib
import json
import os
from dataclasses import MISSING, Field, fields, is_dataclass
from typing import Any

from jarvis_core.model.documents import Pair
from jarvis_pipeline.store.records import Annotation

# The text that a key hashes is a stored format. A change to it loses every batch and every note's id.
_ROLES = {2: "<Role.HIGHLIGHT: 2>", 3: "<Role.FIGURE: 3>", 4: "<Role.SUMMARY: 4>"}


def key_of(*parts: object) -> str:
    """A key that never changes between releases. It takes plain values, lists, tuples, `Pair` and `Annotation`."""
    return _digest(_serialise(parts))


def number_key(*parts: object) -> int:
    """A key for tables with a row per page or chunk, where integers join fastest. 0 is kept for "none"."""
    positive_int64 = int(key_of(*parts)[:16], 16) >> 1
    return positive_int64 or 1


def signature_of(*parts: object) -> str:
    """A hash that is only compared with the last one. It takes any dataclass, and changes when that gains a field."""
    return _digest(json.dumps(parts, default=_as_json, check_circular=False))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _serialise(value: object) -> str:
    """The value as a Python literal, or a record as its name and named fields."""
    if value is None or type(value) in (str, bytes, int, float, bool):
        return repr(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_serialise, value))}]"
    if isinstance(value, tuple):
        items = ", ".join(map(_serialise, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, Pair):
        return _serialise_record("Pair", value, {"key": _serialise(value.key), "value": _serialise(value.value)})
    if isinstance(value, Annotation):
        return _serialise_annotation(value)
    raise TypeError(f"A {type(value).__name__} has no form in a stored key. Pass its fields, or use `signature_of`.")


def _serialise_annotation(annotation: Annotation) -> str:
    """Serialise an annotation alike before and after storage, which turns 4 into 4.0 and a Role into an int."""
    order = float(annotation.order)
    original_fields = {
        "file": _serialise(annotation.file),
        "page": _serialise(annotation.page),
        "type": _serialise(annotation.type),
        "text": _serialise(annotation.text),
        "comment": _serialise(annotation.comment),
        "order": _serialise(int(order) if order.is_integer() else order),
        "role": _ROLES.get(annotation.role, _serialise(int(annotation.role))),
    }
    return _serialise_record("Annotation", annotation, original_fields)


def _serialise_record(name: str, record: Any, original_fields: dict[str, str]) -> str:
    """Serialise a record. A field added later counts only where it is not its default, so no stored key changes."""
    added_fields = {
        column.name: _serialise(getattr(record, column.name))
        for column in fields(record)
        if column.name not in original_fields and getattr(record, column.name) != _default(column)
    }
    named = [*original_fields.items(), *sorted(added_fields.items())]
    arguments = ", ".join(f"{field}={text}" for field, text in named)
    return f"{name}({arguments})"


def _default(column: Field[Any]) -> Any:
    return column.default if column.default_factory is MISSING else column.default_factory()


def _as_json(value: Any) -> Any:
    if is_dataclass(value):
        return {column.name: getattr(value, column.name) for column in fields(value)}
    if isinstance(value, set | frozenset):
        return sorted(map(signature_of, value))
    if isinstance(value, os.PathLike | datetime.date):
        return str(value)
    raise TypeError(f"A {type(value).__name__} has no form in a signature. Pass a dataclass or plain values.")
