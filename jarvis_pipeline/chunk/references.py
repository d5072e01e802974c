"""Recognising a chunk of a reference list."""

import re

_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
# Initials, page ranges, links, and the words of a venue.
_APPARATUS = re.compile(
    r"\b[A-Z]{1,3}[.,:]|\d+ ?[-–] ?\d+|\bdoi\b|https?:|arXiv|PMID|\bet al\b|"
    r"\b(?:pp|vol|In|Proceedings|Journal|Press|Conference)\b"
)


def is_reference_list(text: str, *, announced: bool, after: bool) -> bool:
    """`announced`: under a References heading. `after`: somewhere past one, where headings may have been missed.

    The text must look the part as well, because an appendix often follows with no heading that we can see.
    """
    per_thousand = 1000 / max(len(text), 200)
    years = len(_YEAR.findall(text)) * per_thousand
    if not (years or announced):
        return False
    apparatus = len(_APPARATUS.findall(text)) * per_thousand
    if announced:
        return years + apparatus >= (5 if years else 12)
    return years >= 2 and apparatus >= (10 if after else 20)
