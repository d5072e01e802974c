"""What came of comparing one number, quotation or wording with one source."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

Verdict = Literal["supported", "differs", "not found"]


class Outcome(IntEnum):
    """In order, so that the best of several sources' outcomes is the greatest."""

    ABSENT = 0
    DIFFERS = 1
    UNSURE = 2
    """Nothing shows that it is wrong, and too little that it is right. It is neither flagged nor green."""
    BORNE_OUT = 3


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    position: int | None = None
    """The source's statement that it rests on."""
    strength: float = 0
    theirs: str = ""
    """What the source has instead."""
    doubt: str = ""
    """Why it is unsure, as a sentence with `{source}` for what is cited."""
