"""The local ranking: the taste model, with what the reader follows."""

from dataclasses import dataclass

import numpy as np

from jarvis_core.errors import JarvisError
from jarvis_core.model.digests import Closest, Digests
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.score.anchors import Anchor, library_anchors, stated_anchors
from jarvis_pipeline.score.taste import Matrix, Taste, TextSpace, score_candidates
from jarvis_pipeline.score.ties import TieFinder, Ties
from jarvis_pipeline.score.vectors import taste_encoder, vectors_for
from jarvis_pipeline.store.records import FeedPaper

_NO_TASTE = "The library is empty and `digest.interests` is not set, so the papers are simply the newest."


@dataclass(frozen=True)
class Ranked:
    paper: FeedPaper
    closest: Closest | None
    ties: Ties


@dataclass(frozen=True)
class Ranking:
    papers: list[Ranked]
    embedded: int
    notices: list[str]


def rank(stage: StageContext, snapshot: Snapshot | None, papers: list[FeedPaper], finder: TieFinder) -> Ranking:
    """Order the papers by the reader's taste, best first. Among equals, the newest is first."""
    if not papers:
        return Ranking([], 0, [])
    settings = stage.settings.digest
    ratings = Digests(stage.home).ratings()
    papers = sorted(papers, key=lambda paper: (paper.day, paper.id), reverse=True)
    anchors = stated_anchors(settings.interests, settings.searches, ratings)
    if snapshot:
        anchors += library_anchors(snapshot, ratings)
    texts = [anchor.text for anchor in anchors] + [paper.text for paper in papers]
    notices = []
    vectors = np.zeros((len(texts), 1), np.float32)
    embedded = 0
    if anchors:
        try:
            vectors, embedded = _vectors(stage, snapshot, anchors, texts)
        except JarvisError as error:
            notices.append(f"Ranked by shared words alone. {error}")
    else:
        notices.append(_NO_TASTE)
    paper_rows = list(range(len(anchors), len(texts)))
    scores, closest_rows = score_candidates(TextSpace.of(texts, vectors), _taste(anchors), paper_rows)
    ranked = [
        Ranked(paper, None if row is None else anchors[row].closest, finder.ties_of(paper))
        for paper, row in zip(papers, closest_rows, strict=True)
    ]
    bonuses = np.array([entry.ties.bonus for entry in ranked])
    order = np.argsort(-(scores + bonuses), kind="stable")
    return Ranking([ranked[index] for index in order], embedded, notices)


def _taste(anchors: list[Anchor]) -> Taste:
    def rows(role: str) -> list[int]:
        return [row for row, anchor in enumerate(anchors) if anchor.role == role]

    return Taste(library=rows("library"), interests=rows("interests"), liked=rows("liked"), disliked=rows("disliked"))


def _vectors(
    stage: StageContext, snapshot: Snapshot | None, anchors: list[Anchor], texts: list[str]
) -> tuple[Matrix, int]:
    """Return a vector for each text, and how many had to be made. The first texts are the anchors'."""
    encoder = taste_encoder(stage, snapshot)
    if not encoder:
        raise JarvisError(f"The model {stage.settings.rag.embed_model} is not available.")
    known = {row: anchor.vector for row, anchor in enumerate(anchors) if anchor.vector is not None}
    missing_rows = [row for row in range(len(texts)) if row not in known]
    made, embedded = vectors_for(stage, encoder, [texts[row] for row in missing_rows])
    known.update(zip(missing_rows, made, strict=True))
    return np.stack([known[row] for row in range(len(texts))]), embedded
