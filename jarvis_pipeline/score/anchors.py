"""What the taste model knows of the reader. It stays on this machine."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jarvis_core.encoders.inference import normalised
from jarvis_core.model.digests import Closest, Rating
from jarvis_core.model.documents import Document, Role
from jarvis_core.model.links import link_to
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import one_line

_OPENING_CHUNKS = 4
_HIGHLIGHTS_PER_DOCUMENT = 5
_MAX_QUOTE_CHARACTERS = 160


@dataclass(frozen=True)
class Anchor:
    """One text that shows the reader's taste: a document's opening, a highlight, an interest or a rated paper."""

    role: str
    """The field of `Taste` that it belongs in."""
    text: str
    closest: Closest
    """How a digest names it, for a paper that is closest to it."""
    vector: NDArray[np.float32] | None = None


@dataclass(frozen=True)
class _Passage:
    row: int
    page: int | None
    text: str


def stated_anchors(interests: tuple[str, ...], searches: tuple[str, ...], ratings: dict[str, Rating]) -> list[Anchor]:
    """An anchor for each interest, saved search and rated paper."""
    anchors = [Anchor("interests", text, Closest(kind="interest", title=text)) for text in interests if text]
    anchors += [Anchor("interests", text, Closest(kind="search", title=text)) for text in searches if text]
    for rating in ratings.values():
        # A rating without an abstract is of a document, which `library_anchors` describes better.
        if rating.abstract:
            text = f"{rating.title}\n{rating.abstract}"
            anchors.append(Anchor(_role(rating), text, Closest(kind="rating", title=rating.title)))
    return anchors


def library_anchors(snapshot: Snapshot, ratings: dict[str, Rating]) -> list[Anchor]:
    """The opening of each paper and note, and its first highlights. What the digest added counts only once marked."""
    query = f"""
        SELECT doc_id, role, row, page, text FROM live
        WHERE role = {Role.BODY} AND row < document + {_OPENING_CHUNKS}
            OR role = {Role.HIGHLIGHT} AND type <> 'StrikeOut'
        ORDER BY row
    """
    passages = defaultdict(list)
    for doc_id, role, row, page, text in snapshot.tables.rows(query):
        passages[doc_id, role].append(_Passage(row, page, text))
    anchors = []
    for document in snapshot.tables.documents("kind <> 'digest'"):
        doc_ids = (document.doc_id, *document.former_ids)
        rating = next((ratings[doc_id] for doc_id in doc_ids if doc_id in ratings), None)
        opening = passages[document.doc_id, Role.BODY]
        if opening and (rating or not document.automatic):
            text = " ".join(passage.text for passage in opening)
            vector = _mean_vector(snapshot, [passage.row for passage in opening])
            anchors.append(
                Anchor(_role(rating), f"{document.title}\n{text}", _closest(document, document.kind), vector)
            )
        for highlight in passages[document.doc_id, Role.HIGHLIGHT][:_HIGHLIGHTS_PER_DOCUMENT]:
            closest = _closest(document, "highlight", highlight.page, one_line(highlight.text))
            vector = _mean_vector(snapshot, [highlight.row])
            # The first line of a text is its title, and a highlight has none.
            anchors.append(Anchor("library", f"\n{highlight.text}", closest, vector))
    return anchors


def _role(rating: Rating | None) -> str:
    if not rating:
        return "library"
    return "liked" if rating.up else "disliked"


def _closest(document: Document, kind: str, page: int | None = None, quote: str | None = None) -> Closest:
    if quote and len(quote) > _MAX_QUOTE_CHARACTERS:
        quote = quote[:_MAX_QUOTE_CHARACTERS].rsplit(" ", 1)[0] + "…"
    link = link_to(document, document.source, page)
    return Closest(kind=kind, title=document.title, quote=quote, doc_id=document.doc_id, link=link)


def _mean_vector(snapshot: Snapshot, rows: list[int]) -> NDArray[np.float32] | None:
    vectors = snapshot.vectors_of(rows)
    return normalised(vectors.mean(axis=0)) if len(vectors) else None
