"""The filters by which a search or a listing is narrowed."""

import datetime
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from jarvis_core.errors import UsageError
from jarvis_core.model.documents import KINDS

OneOrMore = str | Iterable[str] | None


@dataclass(frozen=True, kw_only=True)
class Filters:
    kind: OneOrMore = None
    visibility: str | None = None
    folder: str | os.PathLike[str] | None = None
    document: str | os.PathLike[str] | None = None
    author: str | None = None
    year: int | str | None = None
    tag: OneOrMore = None
    category: str | None = None
    status: str | None = None
    entity: str | None = None
    since: str | datetime.date | None = None
    until: str | datetime.date | None = None
    where: Mapping[str, object] | OneOrMore = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Filters":
        names = [field.name for field in fields(cls)]
        if unknown := sorted(given.keys() - set(names)):
            raise UsageError(f"There is no filter `{unknown[0]}`. The filters are {', '.join(names)}.")
        return cls(**given)

    @property
    def is_empty(self) -> bool:
        """Whether no filter is given. An empty list gives none, but an empty string is a value."""
        return all(value is None or value in ([], (), {}) for value in vars(self).values())

    @property
    def kinds(self) -> list[str]:
        return [one_of("kind", kind, KINDS) for kind in as_list(self.kind)]


def one_of(name: str, value: str, allowed: tuple[str, ...]) -> str:
    """The value in lower case. Raises UsageError unless it is allowed."""
    if value.lower() not in allowed:
        raise UsageError(f"`{value}` is not a {name}. Choose from {', '.join(allowed)}.")
    return value.lower()


def as_list(value: OneOrMore) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())
