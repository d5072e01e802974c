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
    return _digest(_form(parts))


def number_key(*parts: object) -> int:
    """A key for tables with a row per page or chunk, where integers join fastest. 0 is kept for "none"."""
    return int(key_of(*parts)[:16], 16) >> 1 or 1


def signature_of(*parts: object) -> str:
    """A hash that is only compared with the last one. It takes any dataclass, and changes when that gains a field."""
    return _digest(json.dumps(parts, default=_as_json, check_circular=False))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _form(value: object) -> str:
    """The value as a Python literal, or a record as its name and named fields."""
    if value is None or type(value) in (str, bytes, int, float, bool):
        return repr(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_form, value))}]"
    if isinstance(value, tuple):
        items = ", ".join(map(_form, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, Pair):
        return _record_form("Pair", value, {"key": _form(value.key), "value": _form(value.value)})
    if isinstance(value, Annotation):
        return _annotation_form(value)
    raise TypeError(f"A {type(value).__name__} has no form in a stored key. Pass its fields, or use `signature_of`.")


def _annotation_form(annotation: Annotation) -> str:
    """`order` and `role` have one form each, though storing an annotation turns 4 into 4.0 and a Role into an int."""
    order = float(annotation.order)
    first_fields = {
        "file": _form(annotation.file),
        "page": _form(annotation.page),
        "type": _form(annotation.type),
        "text": _form(annotation.text),
        "comment": _form(annotation.comment),
        "order": _form(int(order) if order.is_integer() else order),
        "role": _ROLES.get(annotation.role, _form(int(annotation.role))),
    }
    return _record_form("Annotation", annotation, first_fields)


def _record_form(name: str, record: Any, first_fields: dict[str, str]) -> str:
    """Any further field counts only where it differs from its default, so adding one changes no stored key."""
    further = {
        column.name: _form(getattr(record, column.name))
        for column in fields(record)
        if column.name not in first_fields and getattr(record, column.name) != _default(column)
    }
    named = [*first_fields.items(), *sorted(further.items())]
    return f"{name}({', '.join(f'{field}={form}' for field, form in named)})"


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
