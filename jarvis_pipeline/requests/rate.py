"""Applying a rating of a preprint or of a document."""

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests, Rating
from jarvis_core.model.identifiers import canonical
from jarvis_core.model.requests import Request
from jarvis_core.snapshot.lookup import find_document
from jarvis_core.snapshot.tables import Tables
from jarvis_pipeline.store.preprints import Preprints


def rate(home: Home, request: Request) -> str:
    digests, (value,) = Digests(home), request.fields.get("rating", ["none"])
    (key, *former_keys), title, abstract = _subject(home, request.target)
    ratings = {other: rating for other, rating in digests.ratings().items() if other not in (key, *former_keys)}
    digests.save_ratings(ratings if value == "none" else ratings | {key: Rating(value == "up", title, abstract)})
    return f"Took back the rating of {title}." if value == "none" else f"Rated {value}: {title}"


def _subject(home: Home, typed: str) -> tuple[list[str], str, str]:
    """The keys, title and abstract. A rating keeps a preprint's words, since the feeds' batches are pruned."""
    if wanted := canonical(typed):
        if preprint := Preprints(home).find(wanted):
            return [wanted], preprint.title, preprint.metadata.abstract or preprint.title
        papers = (paper for name in Digests(home).names() for paper in Digests(home).load(name).papers)
        if paper := next((paper for paper in papers if paper.id == wanted), None):
            return [wanted], paper.title, paper.abstract or paper.title
    try:
        document = find_document(Tables.current(home), typed)
    except JarvisError as error:
        raise JarvisError(f"No digest has had `{typed}`. {error}") from error
    return [document.doc_id, *document.former_ids], document.title, ""
