"""What a PDF from bioRxiv or medRxiv says of its version."""

import re
from dataclasses import dataclass

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?\s+(?P<day>\d\d?),\s+(?P<year>20\d\d)"
# The older stamp, "first posted online", is the same on every version.
_IN_MARGIN = re.compile(rf"this\s+version\s+posted\s+{_DAY}", re.I)
_ON_WEB_PAGE = re.compile(rf"Posted:\s+{_DAY},\s+Version\s+(?P<version>\d{{1,3}})\b", re.I)


@dataclass(frozen=True)
class PostingStamp:
    version: int = 0
    day: str | None = None


def posting_stamp(front: str) -> PostingStamp:
    found = _ON_WEB_PAGE.search(front) or _IN_MARGIN.search(front)
    if not found:
        return PostingStamp()
    month = _MONTHS.index(found["month"].casefold()) + 1
    return PostingStamp(int(found.groupdict().get("version", 0)), f"{found['year']}-{month:02}-{int(found['day']):02}")
