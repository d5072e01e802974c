"""What a check reports."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "note", "fault"]
    subject: str
    message: str
    """For a fault, it ends with the remedy."""
