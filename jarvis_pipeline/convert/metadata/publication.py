"""Where a work appeared, in the fields of BibTeX."""

import re
from dataclasses import asdict, dataclass

from jarvis_core.model.documents import Pair

PREPRINT_SERVER = re.compile(r"\w{2,8}[rR][xX]iv|arXiv(?:\.org)?|Research Square|SSRN|Preprints(?:\.org)?")


@dataclass(frozen=True, kw_only=True)
class Publication:
    type: str | None = None
    journal: str | None = None
    booktitle: str | None = None
    volume: str | None = None
    number: str | None = None
    pages: str | None = None
    """A range such as `12-19`, or an article's number."""
    pmid: str | None = None
    school: str | None = None
    institution: str | None = None
    year: int | None = None

    def pairs(self) -> list[Pair]:
        """The fields for `Metadata.bibliography`. The year has a field of its own there."""
        return [Pair(name, value) for name, value in asdict(self).items() if value and name != "year"]


def page_range(first: str | None, last: str | None) -> str | None:
    """The range as `first-last`, with an abridged end written out: 1237 and 43 give `1237-1243`."""
    if not first or not last:
        return first
    if first.isdecimal() and last.isdecimal() and len(last) < len(first):
        last = first[: -len(last)] + last
    return first if first == last else f"{first}-{last}"
