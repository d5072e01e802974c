"""Lists without repeats."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def distinct(values: Iterable[T]) -> list[T]:
    """The values without repeats, in the order of their first occurrence."""
    return list(dict.fromkeys(values))
