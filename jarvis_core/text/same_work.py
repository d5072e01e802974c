"""Signs that two records are, or are not, of one work."""

from jarvis_core.text.names import last_name
from jarvis_core.text.strings import words


def identifier_name(identifier: str) -> str:
    """What sort of identifier this canonical one is."""
    if identifier.startswith("10."):
        return "DOI"
    if identifier.startswith("pmc"):
        return "PMCID"
    return "PMID" if identifier.startswith("pmid:") else "arXiv id"


def differing_identifiers(identifiers: list[str], others: list[str]) -> list[str]:
    """The sorts of identifier that both records have, and of which they share none."""
    shared = {identifier_name(identifier) for identifier in identifiers if identifier in others}
    in_both = set(map(identifier_name, identifiers)) & set(map(identifier_name, others))
    return sorted(in_both - shared)


def family_word(name: str) -> str:
    """The last word of the family name, which most spellings of a name share."""
    found = words(last_name(name)) if name.split() else []
    return found[-1] if found else ""


def share_a_first_author(authors: list[str], others: list[str]) -> bool:
    """Whether either's first author is among the other's authors, with the names in whichever order."""
    return _is_among(authors[0], others) or _is_among(others[0], authors)


def _is_among(author: str, others: list[str]) -> bool:
    family = family_word(author)
    return len(family) > 1 and any(family in words(other) for other in others)
