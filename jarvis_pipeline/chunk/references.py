"""Recognising a chunk of a reference list."""

import re

_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
# Initials, page ranges, links, and the words of a venue.
_CITATION_PARTS = re.compile(
    r"\b[A-Z]{1,3}[.,:]|\d+ ?[-–] ?\d+|\bdoi\b|https?:|arXiv|PMID|\bet al\b|"
    r"\b(?:pp|vol|In|Proceedings|Journal|Press|Conference)\b"
)


def is_reference_list(text: str, *, under_heading: bool, after_heading: bool) -> bool:
    """Whether the text has as many years and parts of citations, per thousand characters, as a reference list.

    Fewer are needed under a References heading, or somewhere after one, where headings may have been missed.
    The heading alone is not enough, because an appendix often follows with no heading that we can see.
    """
    per_thousand = 1000 / max(len(text), 200)
    years = len(_YEAR.findall(text)) * per_thousand
    if not (years or under_heading):
        return False
    citation_parts = len(_CITATION_PARTS.findall(text)) * per_thousand
    if under_heading:
        return years + citation_parts >= (5 if years else 12)
    return years >= 2 and citation_parts >= (10 if after_heading else 20)
