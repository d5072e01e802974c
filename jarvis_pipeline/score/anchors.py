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
_HIGHLIGHTS = 5
_QUOTED = 160


@dataclass(frozen=True)
class Anchor:
    role: str
    """The field of `Taste` that it belongs in."""
    text: str
    closest: Closest
    vector: NDArray[np.float32] | None = None


def stated_anchors(interests: tuple[str, ...], ratings: dict[str, Rating]) -> list[Anchor]:
    """A rating without an abstract is of a document, which the library describes better."""
    return [Anchor("interests", text, Closest(kind="interest", title=text)) for text in interests if text] + [
        Anchor(
            "liked" if one.up else "disliked", f"{one.title}\n{one.abstract}", Closest(kind="rating", title=one.title)
        )
        for one in ratings.values()
        if one.abstract
    ]


def library_anchors(snapshot: Snapshot, ratings: dict[str, Rating]) -> list[Anchor]:
    """The opening of each paper and note, and its first highlights. What the digest added counts only once marked."""
    query = f"""
        SELECT doc_id, role, row, page, text FROM live
        WHERE role = {Role.BODY} AND row < document + {_OPENING_CHUNKS}
            OR role = {Role.HIGHLIGHT} AND type <> 'StrikeOut'
        ORDER BY row
    """
    chunks = defaultdict(list)
    for doc_id, part, *chunk in snapshot.tables.rows(query):
        chunks[doc_id, part].append(chunk)
    anchors = []
    for document in snapshot.tables.documents("kind <> 'digest'"):
        rating = next(filter(None, map(ratings.get, (document.doc_id, *document.former_ids))), None)
        opening = chunks[document.doc_id, Role.BODY]
        if opening and (rating or not document.automatic):
            role = "library" if not rating else "liked" if rating.up else "disliked"
            text = f"{document.title}\n{' '.join(text for _, _, text in opening)}"
            vector = _mean(snapshot, [row for row, _, _ in opening])
            anchors.append(Anchor(role, text, _closest(document, document.kind), vector))
        for row, page, text in chunks[document.doc_id, Role.HIGHLIGHT][:_HIGHLIGHTS]:
            closest = _closest(document, "highlight", page, one_line(text))
            anchors.append(Anchor("library", f"\n{text}", closest, _mean(snapshot, [row])))
    return anchors


def _closest(document: Document, kind: str, page: int | None = None, quote: str | None = None) -> Closest:
    quote = quote if not quote or len(quote) <= _QUOTED else f"{quote[:_QUOTED].rsplit(' ', 1)[0]}…"
    link = link_to(document, document.source, page)
    return Closest(kind=kind, title=document.title, quote=quote, doc_id=document.doc_id, link=link)


def _mean(snapshot: Snapshot, rows: list[int]) -> NDArray[np.float32] | None:
    vectors = snapshot.vectors_of(rows)
    return normalised(vectors.mean(axis=0)) if len(vectors) else None
