"""What a typed query asks for. Any text is a valid query."""

import re
from dataclasses import dataclass

from jarvis_core.model.identifiers import canonical
from jarvis_core.text.analyser import ANALYSER, Analyser
from jarvis_core.text.strings import one_line

MAX_CHARACTERS = 4000
QUOTED = re.compile(r"[\"“„]([^\"“”„]+)[\"”“]")
_BY_AUTHOR = re.compile(
    r"(?:.*\b(?:paper|article|work|note|book|preprint|publication|stud(?:y|ie)|anything)s? (?:written )?)?(?:by|from) "
    r"(.+?)(?: et al\.?)?(?: (?:on|about) .*)?\??",
    re.I,
)


@dataclass(frozen=True)
class ParsedQuery:
    text: str
    terms: list[str]
    """The stems of its words in order, stop words included."""
    keywords: list[str]
    phrases: list[str]
    identifiers: list[str]
    only_identifiers: bool
    author: list[str]
    """The terms of what may be an author's name: the X of "papers by X", or a whole short query."""


def parse_query(typed: str, analyser: Analyser = ANALYSER) -> ParsedQuery:
    text = one_line(typed[:MAX_CHARACTERS])
    tokens = re.sub(r"\b(doi|arxiv):?\s+(?=\d|[a-z-]+/)", r"\1:", text, flags=re.I).split()
    found = [canonical(token.strip('"“”<>[],;')) or canonical(token.strip("().")) for token in tokens]
    identifiers = list(filter(None, found))
    bare = " ".join(identifier or token for identifier, token in zip(found, tokens, strict=True))
    only_identifiers = bool(found) and all(found)
    wording = analyser.terms(bare if only_identifiers else text)
    by_author = _BY_AUTHOR.fullmatch(text) if len(wording) <= 12 else None
    short_query = wording if len(wording) <= 3 else []
    phrases = [phrase for phrase in QUOTED.findall(text) if analyser.terms(phrase)]
    return ParsedQuery(
        text=bare if only_identifiers else text,
        terms=wording,
        keywords=analyser.query_terms(bare),
        phrases=[] if only_identifiers else phrases,
        identifiers=identifiers,
        only_identifiers=only_identifiers,
        author=analyser.terms(by_author[1]) if by_author else short_query,
    )
