"""How a new paper touches what the reader follows or holds. It is worked out on this machine."""

import re
from dataclasses import dataclass

from jarvis_core.lists import distinct
from jarvis_core.model.digests import CitedPaper
from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.model.links import link_to
from jarvis_core.settings.model import Digest
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.analyser import content_terms, terms
from jarvis_core.text.names import may_be_same_person
from jarvis_pipeline.store.records import FeedPaper

# In standard deviations. An average paper by a followed author ranks with the best few in a thousand.
FOLLOWED_BONUS = 3
SEARCH_BONUS = 2
CITATION_BONUS = 0.5
_CITATIONS_COUNTED = 3
_PHRASE = re.compile(r'["“„]([^"“”]+)["”“]')


@dataclass(frozen=True)
class Ties:
    followed: list[str]
    """Its authors who may be among those that the reader follows."""
    searches: list[str]
    cites: list[CitedPaper]

    @property
    def bonus(self) -> float:
        for_authors = FOLLOWED_BONUS if self.followed else 0
        for_searches = SEARCH_BONUS if self.searches else 0
        return for_authors + for_searches + CITATION_BONUS * min(len(self.cites), _CITATIONS_COUNTED)


class TieFinder:
    def __init__(self, settings: Digest, snapshot: Snapshot | None) -> None:
        self._authors = settings.authors
        self._searches = {search: required for search in settings.searches if (required := _required(search))}
        self._held = _held_papers(snapshot) if snapshot else {}

    def ties_of(self, paper: FeedPaper) -> Ties:
        text = padded_terms(paper.text) if self._searches else ""
        return Ties(
            followed=list(filter(self._is_followed, paper.metadata.authors)),
            searches=[search for search, required in self._searches.items() if all(part in text for part in required)],
            cites=distinct(self._held[identifier] for identifier in paper.cites if identifier in self._held),
        )

    def _is_followed(self, author: str) -> bool:
        return any(may_be_same_person(name, author) for name in self._authors)


def padded_terms(text: str) -> str:
    """The text's stems with a space on each side of each, so that a phrase matches only whole words."""
    return f" {' '.join(terms(text))} "


def _required(search: str) -> list[str]:
    """What a text must have to match a saved search: each quoted phrase, and each other word but the commonest."""
    phrases = [padded_terms(phrase) for phrase in _PHRASE.findall(search) if terms(phrase)]
    return phrases + [f" {term} " for term in content_terms(_PHRASE.sub(" ", search))]


def _held_papers(snapshot: Snapshot) -> dict[str, CitedPaper]:
    """The reader's papers by each of their identifiers. What only a digest added is not yet theirs."""
    held = {}
    for paper in snapshot.tables.documents("kind = 'paper' AND NOT automatic"):
        cited = CitedPaper(paper.doc_id, paper.title, link_to(paper, paper.source, None))
        held.update(dict.fromkeys(canonical_ids(paper.doi, paper.arxiv_id, f"pmid:{paper.pmid}"), cited))
    return held
