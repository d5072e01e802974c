"""Recall@20 of the taste model beside TF-IDF, on citeulike-a: hide every third saved paper, and rank the rest."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.common import WORK, Table, read_jsonl, shared
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.score.taste import Taste, TextSpace, score_candidates
from jarvis_pipeline.score.vectors import taste_encoder, vectors_for

Scorer = Callable[[list[int], list[int]], NDArray[np.float64]]
"""Takes the rows of the papers that a reader has shown and of the candidates, and scores each candidate."""


def recall_at_20(libraries: list[list[int]], count: int, score: Scorer) -> float:
    found = []
    for library in libraries:
        hidden = set(library[::3])
        shown = [row for row in library if row not in hidden]
        candidates = sorted(set(range(count)) - set(shown))
        best = np.argsort(-score(shown, candidates))[:20]
        found.append(len(hidden & {candidates[index] for index in best}) / len(hidden))
    return float(np.mean(found))


def measure() -> Table:
    folder = shared("bench", "citeulike-a-abstracts")
    papers = read_jsonl(folder / "papers.jsonl")
    place = {paper["_id"]: row for row, paper in enumerate(papers)}
    libraries = []
    for user in read_jsonl(folder / "users.jsonl"):
        libraries.append([place[paper_id] for paper_id in user["library"]])
    texts = [f"{paper['title']}\n{paper['text']}" for paper in papers]
    stage = StageContext(Home(WORK / "taste").create(), Settings(), Session())
    space = TextSpace.of(texts, np.stack(vectors_for(stage, taste_encoder(stage, None), texts)[0]))
    words = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    scorers = {
        "TF-IDF, cosine to the library's mean": lambda shown, rest: (words[rest] @ words[shown].T).mean(axis=1).A1,
        "Jarvis": lambda shown, rest: score_candidates(space, Taste(shown, [], [], []), rest)[0],
    }
    lines = [[name, f"{recall_at_20(libraries, len(papers), score):.3f}"] for name, score in scorers.items()]
    return Table([[f"{len(libraries)} readers, {len(papers):,} abstracts", "Recall@20"], *lines])
