"""Telling which of one document's chunks answers a query.

A question names its paper as well as the fact, and the abstract matches those words best. So the title's words and the
document's subject are left out here. The weights were fitted on labelled questions.
"""

import re

import numpy as np

from jarvis_core.model.documents import Role
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.search.keywords import Scores
from jarvis_query.search.ranking import Ranker
from jarvis_query.search.reading import ReadPassage, Weights, read, share
from jarvis_query.search.vectors import Vector

# The weights beside the score that a chunk comes with.
_OWN_MEANING = 0.85
_WORDS = 1.1
_BEST_SENTENCE = 1.0
_BEST_ROW = 2.0
_ANY_ROW = 1.0
_METHODS = 1.0
_CAPTION = 0.7
_CAPTION_ASKED_FOR = 1.5
_REPEATED_PAGE = 0.9
_ON_TOPIC = 0.3
"""The share of a query that a caption must have to gain in full, unless a figure is asked for."""

_METHOD_WORDS = r"how (?:was|were|did|is|are)|used|set-?up|protocols?|procedures?|methods?|software|conditions|settings"
_FIGURE_WORDS = r"fig(?:ure)?|plot|diagram|schematic|graph|chart|image|picture|photo(?:graph)?|map|illustration|drawing"
_ASKS_FOR_METHOD = re.compile(rf"\b(?:{_METHOD_WORDS})\b", re.I)
_ASKS_FOR_FIGURE = re.compile(rf"\b(?:{_FIGURE_WORDS})s?\b", re.I)
_METHODS_HEADING = re.compile(r"method|material|experimental|procedure", re.I)
_FIGURE_CAPTION = re.compile(
    r"^[#*_ ]*(?:Supplementary |Extended Data )?(?:Fig(?:ure|\.)?|Scheme) ?[A-Z]?\d", re.I | re.M
)
_FEWEST_VECTORS = 4
_MOST_VECTORS = 300


def fits(ranker: Ranker, scores: Scores, title: str) -> Scores:
    """New scores for some chunks of one document. Only their differences mean anything."""
    snapshot = ranker.snapshot
    in_title = set(snapshot.analyser.terms(title))
    beyond_title = {term: weight for term, weight in ranker.weights.items() if term not in in_title} or ranker.weights
    subject = _subject(snapshot, snapshot.first_row(min(scores)))
    fit = {}
    for row, score in scores.items():
        reading = read(snapshot.passage(row).text, snapshot.analyser)
        meaning = _OWN_MEANING * _cosine_apart_from(subject, ranker.vector, snapshot.vector_at(row))
        fit[row] = score + meaning + _wording(reading, beyond_title) + _kind(ranker, row, reading)
    return _with_repeats_lowered(snapshot, fit)


def _with_repeats_lowered(snapshot: Snapshot, scores: Scores) -> Scores:
    """A hit opens its page, so a second one from that page is worth less than one from another."""
    lowered = {}
    pages_seen = set()
    for row in sorted(scores, key=lambda row: -scores[row]):
        page = snapshot.passage(row).page
        lowered[row] = scores[row] - _REPEATED_PAGE if page and page in pages_seen else scores[row]
        pages_seen.add(page)
    return lowered


def _wording(reading: ReadPassage, weights: Weights) -> float:
    if not reading.statements:
        return 0
    shares = [share(weights, terms) for terms in reading.terms]
    best = reading.statements[shares.index(max(shares))]
    return _WORDS * share(weights, reading.all_terms) + max(shares) * (_BEST_ROW if best.is_row else _BEST_SENTENCE)


def _kind(ranker: Ranker, row: int, reading: ReadPassage) -> float:
    """What a chunk gains by being the kind of thing that is asked for: a figure, a method or else a table's value."""
    passage = ranker.snapshot.passage(row)
    asks_for_figure = _ASKS_FOR_FIGURE.search(ranker.query.text)
    asks_for_method = _ASKS_FOR_METHOD.search(ranker.query.text)
    gain = 0.0
    if ranker.snapshot.rows["role"][row] == Role.FIGURE or _FIGURE_CAPTION.search(passage.text):
        topicality = min(share(ranker.weights, reading.all_terms) / _ON_TOPIC, 1)
        gain += _CAPTION_ASKED_FOR if asks_for_figure else _CAPTION * topicality
    if asks_for_method and _METHODS_HEADING.search(passage.section or ""):
        gain += _METHODS
    if not (asks_for_figure or asks_for_method):
        rows = [terms for statement, terms in zip(reading.statements, reading.terms, strict=True) if statement.is_row]
        gain += _ANY_ROW * max((share(ranker.weights, terms) for terms in rows), default=0)
    return gain


def _subject(snapshot: Snapshot, first_row: int) -> Vector | None:
    """The direction that a document's vectors share, if it has enough of them to tell."""
    opening = snapshot.rows["document"][first_row : first_row + _MOST_VECTORS]
    vectors = snapshot.vectors_of((first_row + np.flatnonzero(opening == first_row)).tolist())
    if len(vectors) < _FEWEST_VECTORS:
        return None
    mean = vectors.mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))


def _cosine_apart_from(subject: Vector | None, query: Vector | None, chunk: Vector | None) -> float:
    if subject is None or query is None or chunk is None:
        return 0
    query_rest = query - (query @ subject) * subject
    chunk_rest = chunk - (chunk @ subject) * subject
    # The small term keeps rounding from counting as a direction, where a document repeats one text.
    return float(query_rest @ chunk_rest / (np.linalg.norm(query_rest) * np.linalg.norm(chunk_rest) + 1e-3))
