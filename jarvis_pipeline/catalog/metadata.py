"""Merging a work's metadata: each field from the most trusted origin that has it."""

from dataclasses import dataclass, replace
from typing import Any

from jarvis_core.model.bibliography_formats import IMPORTED_ORIGINS
from jarvis_core.model.documents import Pair
from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.model.people import Person, names_of
from jarvis_core.text.names import parse_person, titles_agree
from jarvis_pipeline.catalog.lookups import Lookup
from jarvis_pipeline.catalog.publication import is_same_version, merge_publication
from jarvis_pipeline.store.choices import CLEARED
from jarvis_pipeline.store.records import Metadata

FIELDS = ("title", "authors", "year", "abstract", "doi", "arxiv_id", "editors")
# Where origins disagree, the lowest rank wins. The others are the file's own pages, fields and name.
_SERVICES = ("arxiv", "biorxiv", "crossref", "doi", "europepmc", "openalex", "pubmed")
_ORIGIN_RANKS = {"user": 0} | dict.fromkeys(IMPORTED_ORIGINS, 1) | dict.fromkeys(_SERVICES, 2)
_RANK_OF_OTHER_ORIGINS = 3


@dataclass(frozen=True)
class MergedMetadata:
    metadata: Metadata
    """Each field from the most trusted origin that has it. It is retracted if any origin says so."""
    publication_fields: dict[str, Any]
    """Those of a `Document`'s venue, volume, issue, page_range, pmid and type that are known."""
    origins: list[Pair]
    """The origin of each field that has a value, or that the user has cleared."""

    @property
    def title(self) -> str:
        return self.metadata.title or "Untitled"


def merge_metadata(found: list[Metadata], edits: dict[str, list[str]], lookups: dict[str, Lookup]) -> MergedMetadata:
    """Merge the user's edits, what the work's sources say, and the look-ups of its identifiers."""
    candidates = [_edited_metadata(edits), *found]
    merged = _merge(candidates, edits)
    # Twice, because arXiv may name the journal's DOI, under which Crossref knows of a retraction.
    for _ in range(2 if lookups else 0):
        if replies := _looked_up(candidates, merged.metadata, lookups):
            candidates += replies
            merged = _merge(candidates, edits)
    return merged


def _merge(candidates: list[Metadata], edits: dict[str, list[str]]) -> MergedMetadata:
    """Merge candidates of which the first holds the user's edits."""
    edited, *ranked = sorted(candidates, key=_origin_rank)
    versions = _cited_version(ranked)
    # The year and the editors belong to the version that is cited, where a preprint has others.
    choices = {"year": sorted([*versions, *ranked], key=_origin_rank), "editors": versions}
    winners: dict[str, Metadata] = {}
    for name in FIELDS:
        others = (candidate for candidate in choices.get(name, ranked) if getattr(candidate, name))
        if winner := edited if name in edits else next(others, None):
            winners[name] = winner
    values = {name: getattr(winner, name) for name, winner in winners.items()}
    if "authors" in winners:
        values["people"] = winners["authors"].people
        if not values["people"] and winners["authors"].editors and "authors" not in edits:
            values["authors"] = names_of(values.get("editors", []))
    publication = merge_publication(versions, edits)
    # A year such as `in press` has no number, and so no winner.
    latex_owners = {"year": versions[0]} | winners if versions else winners
    latex = [pair for name, owner in latex_owners.items() for pair in owner.latex if pair.key == name]
    metadata = Metadata(
        retracted=any(candidate.retracted for candidate in candidates),
        bibliography=publication.bibliography,
        latex=latex + publication.latex,
        **values,
    )
    origins = [Pair(name, winner.origin) for name, winner in winners.items()]
    return MergedMetadata(metadata, publication.fields, origins + publication.origins)


def _cited_version(ranked: list[Metadata]) -> list[Metadata]:
    """The most trusted origin that says where the work appeared, followed by the others that describe that version.

    An origin is passed over if a more trusted one gives another year, as arXiv does for a paper that came out later.
    """
    dated = next((candidate for candidate in ranked if candidate.year), None)
    described = [candidate for candidate in ranked if candidate.bibliography]
    for position, candidate in enumerate(described):
        is_outranked = dated and _origin_rank(dated) < _origin_rank(candidate)
        if dated and is_outranked and candidate.year not in (None, dated.year):
            continue
        return [candidate, *(other for other in described[position + 1 :] if is_same_version(candidate, other))]
    return []


def _looked_up(candidates: list[Metadata], merged: Metadata, lookups: dict[str, Lookup]) -> list[Metadata]:
    """What the services said about the merged identifiers, where its title agrees with a candidate's."""
    agreeing = []
    for identifier in canonical_ids(merged.doi, merged.arxiv_id):
        lookup = lookups.get(identifier)
        reply = lookup.metadata if lookup else None
        if reply and any(titles_agree(reply.title, candidate.title) for candidate in candidates):
            # arXiv answers with the latest version, which need not be the one that we hold.
            agreeing.append(replace(reply, arxiv_id=None))
    return agreeing


def _edited_metadata(edits: dict[str, list[str]]) -> Metadata:
    """The user's values. A cleared field is empty."""
    given = {name: values for name, values in edits.items() if values != CLEARED}
    text_fields: dict[str, Any] = {
        name: given[name][0] for name in ("title", "abstract", "doi", "arxiv_id") if name in given
    }
    authors = _people(given.get("authors", []))
    return Metadata(
        origin="user",
        authors=names_of(authors),
        people=authors,
        editors=_people(given.get("editors", [])),
        year=int(given["year"][0]) if "year" in given else None,
        **text_fields,
    )


def _people(names: list[str]) -> list[Person]:
    return [person for person in map(parse_person, names) if person.name]


def _origin_rank(metadata: Metadata) -> int:
    return _ORIGIN_RANKS.get(metadata.origin, _RANK_OF_OTHER_ORIGINS)
