"""The local ranking: the taste model, with followed authors."""

from dataclasses import dataclass

import numpy as np

from jarvis_core.errors import JarvisError
from jarvis_core.model.digests import Closest, Digests
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.names import may_be_same_person
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.score.anchors import Anchor, library_anchors, stated_anchors
from jarvis_pipeline.score.taste import Matrix, Space, Taste, fit
from jarvis_pipeline.score.vectors import taste_encoder, vectors_for
from jarvis_pipeline.store.records import Preprint

# In standard deviations: an average paper by a followed author ranks with the best few in a thousand.
FOLLOWED_BONUS = 3
_NO_TASTE = "The library is empty and `digest.interests` is not set, so the papers are simply the newest."


@dataclass(frozen=True)
class Ranked:
    preprint: Preprint
    closest: Closest | None
    followed: list[str]


@dataclass(frozen=True)
class Ranking:
    papers: list[Ranked]
    embedded: int
    notices: list[str]


def rank(stage: StageContext, snapshot: Snapshot | None, preprints: list[Preprint]) -> Ranking:
    if not preprints:
        return Ranking([], 0, [])
    settings, ratings = stage.settings.digest, Digests(stage.home).ratings()
    preprints = sorted(preprints, key=lambda one: (one.day, one.id), reverse=True)
    anchors = stated_anchors(settings.interests, ratings) + (library_anchors(snapshot, ratings) if snapshot else [])
    texts = [one.text for one in anchors] + [one.text for one in preprints]
    notices = [] if anchors else [_NO_TASTE]
    vectors, embedded = np.zeros((len(texts), 1), np.float32), 0
    try:
        vectors, embedded = _vectors(stage, snapshot, anchors, texts) if anchors else (vectors, 0)
    except JarvisError as error:
        notices.append(f"Ranked by shared words alone. {error}")
    roles = {role: [row for row, one in enumerate(anchors) if one.role == role] for role in Taste.__annotations__}
    scores, closest = fit(Space.of(texts, vectors), Taste(**roles), list(range(len(anchors), len(texts))))
    papers = [
        Ranked(one, None if row is None else anchors[row].closest, _followed(settings.authors, one))
        for one, row in zip(preprints, closest, strict=True)
    ]
    order = np.argsort(-(scores + [FOLLOWED_BONUS * bool(one.followed) for one in papers]), kind="stable")
    return Ranking([papers[index] for index in order], embedded, notices)


def _vectors(
    stage: StageContext, snapshot: Snapshot | None, anchors: list[Anchor], texts: list[str]
) -> tuple[Matrix, int]:
    if not (encoder := taste_encoder(stage, snapshot)):
        raise JarvisError(f"The model {stage.settings.rag.embed_model} is not available.")
    known = {row: one.vector for row, one in enumerate(anchors) if one.vector is not None}
    lacking = [row for row in range(len(texts)) if row not in known]
    made, embedded = vectors_for(stage, encoder, [texts[row] for row in lacking])
    known.update(zip(lacking, made, strict=True))
    return np.stack([known[row] for row in range(len(texts))]), embedded


def _followed(names: tuple[str, ...], preprint: Preprint) -> list[str]:
    return [author for author in preprint.metadata.authors if any(may_be_same_person(name, author) for name in names)]
