"""What applying a request gives back."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    message: str
    """What the person is told."""
    source: str | None = None
    """The path, URL or identifier by which the document that was added or changed can be found."""
