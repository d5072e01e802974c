"""Applying a rating of a new paper or of a document."""

from collections.abc import Sequence
from dataclasses import dataclass

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests, Rating
from jarvis_core.model.identifiers import canonical_or_pmid, is_feed_id
from jarvis_core.model.requests import Request
from jarvis_core.snapshot.lookup import find_document
from jarvis_core.snapshot.tables import Tables
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.requests.targets import find_entry
from jarvis_pipeline.store.feed_tables import find_fetched


@dataclass(frozen=True)
class _Rated:
    """A rating keeps a new paper's words, since the feeds' batches are pruned."""

    key: str
    title: str
    abstract: str = ""
    former_keys: Sequence[str] = ()
    merged_keys: Sequence[str] = ()
    """The ids of the papers that were merged into it. Each keeps its own rating, for when it is parted."""


def rate(stage: StageContext, request: Request) -> Outcome:
    (value,) = request.fields.get("rating", ["none"])
    rated = _find(stage, request.target)
    digests = Digests(stage.home)
    replaced = {rated.key, *rated.former_keys}
    if value != "none":
        replaced -= set(rated.merged_keys)
    ratings = {key: rating for key, rating in digests.ratings().items() if key not in replaced}
    if value == "none":
        digests.save_ratings(ratings)
        return Outcome(f"Took back the rating of {rated.title}.")
    digests.save_ratings(ratings | {rated.key: Rating(value == "up", rated.title, rated.abstract)})
    return Outcome(f"Rated {value}: {rated.title}")


def _find(stage: StageContext, typed: str) -> _Rated:
    identifier = typed if is_feed_id(typed) else canonical_or_pmid(typed)
    new_paper = _find_new_paper(stage.home, identifier) if identifier else None
    if new_paper:
        return new_paper
    try:
        document = find_document(Tables.current(stage.home), typed)
    except JarvisError as error:
        entry = find_entry(stage, typed)
        if entry is None:
            raise JarvisError(f"No digest has had `{typed}`. {error}") from error
        document = entry
    merged_keys = [part.key for part in document.merged]
    return _Rated(document.doc_id, document.title, former_keys=document.former_ids, merged_keys=merged_keys)


def _find_new_paper(home: Home, identifier: str) -> _Rated | None:
    """A work is rated under the id that its digest shows, by whichever of its identifiers it is named."""
    digests = Digests(home)
    considered = (paper for name in digests.names() for paper in digests.load(name).papers)
    candidate = next((paper for paper in considered if identifier in paper.identifiers), None)
    if candidate and candidate.abstract:
        return _Rated(candidate.id, candidate.title, candidate.abstract)
    key = candidate.id if candidate else identifier
    if fetched := find_fetched(home, key):
        return _Rated(key, fetched.title, fetched.metadata.abstract or fetched.title)
    return _Rated(key, candidate.title, candidate.title) if candidate else None
