"""Cutting a passage down to the sentences or table rows that answer a query."""

import re
from dataclasses import replace
from statistics import median_low

from jarvis_core.text.strings import one_line
from jarvis_query.evidence.statements import Statement, split_statements
from jarvis_query.search.ranking import Ranker
from jarvis_query.search.reading import ReadPassage, Weights, read, share
from jarvis_query.search.snippets import window

SNIPPET_LENGTH = 400
CELL_LENGTH = 600
_GAP = " … "
_NEIGHBOUR_SHARE = 0.35
"""How much of the best statement's score the one after it gets, since an answer often follows its subject."""
_NUMBER_BONUS = 0.2
_HEADING_MARKS = re.compile(r"^#{1,6} ", re.M)


def extract(text: str, ranker: Ranker, length: int) -> str:
    """The statements that have most of the query, in their order, in at most `length` characters.

    They are as the text has them, so rows are Markdown and come with their header. `…` stands for what lies between.
    """
    reading = read(text, ranker.snapshot.analyser)
    weights = ranker.weights
    if not reading.statements:
        return window(_HEADING_MARKS.sub("", text), weights, length)
    statements = list(reading.statements)
    scores = _scores(reading, weights)
    best = scores.index(max(scores))
    if len(_joined(text, [statements[best]])) > length:
        statements[best] = replace(statements[best], header="")
    if len(statements[best].text) > length:
        return window(statements[best].text, weights, length)
    chosen = {best}
    filler = _rows_not_asked_for(statements, scores, best)
    # Equal scores go by nearness to the best, the one after it first.
    for position in sorted(range(len(scores)), key=lambda position: (-scores[position], abs(position - best - 0.25))):
        belongs = position not in filler and (scores[position] or chosen & {position - 1, position + 1})
        if belongs and len(_joined(text, [statements[each] for each in sorted({*chosen, position})])) <= length:
            chosen.add(position)
    return _joined(text, [statements[position] for position in sorted(chosen)])


def readable_lines(extracted: str) -> list[str]:
    """An extract as plain text: a line for each run of sentences, and one for each row, with its columns' names."""
    lines = []
    for block in filter(None, extracted.split("\n\n")):
        rows = [statement.readable for statement in split_statements(block) if statement.is_row]
        lines += rows or [one_line(block)]
    return lines


def _scores(reading: ReadPassage, weights: Weights) -> list[float]:
    scores = [_score(terms, weights) for terms in reading.terms]
    best = scores.index(max(scores))
    if best + 1 < len(scores) and not reading.statements[best].is_row:
        scores[best + 1] = min(scores[best + 1] + _NEIGHBOUR_SHARE * scores[best], scores[best])
    return scores


def _rows_not_asked_for(statements: list[Statement], scores: list[float], best: int) -> set[int]:
    """If the best statement is a row that stands out, the rows that match only by their table's caption and columns."""
    columns = statements[best].columns
    table = [position for position, row in enumerate(statements) if row.is_row and row.columns == columns]
    if best not in table:
        return set()
    usual = median_low(scores[position] for position in table)
    return {position for position in table if scores[position] <= usual < scores[best]}


def _score(terms: list[str], weights: Weights) -> float:
    score = share(weights, terms)
    has_value = any(term.isdigit() and term not in weights for term in terms)
    return score * (1 + _NUMBER_BONUS) if has_value else score


def _joined(text: str, statements: list[Statement]) -> str:
    pieces = []
    previous = None
    for statement in statements:
        if previous:
            pieces.append(_separator(text, previous, statement))
        if statement.header and not (previous and previous.columns == statement.columns):
            pieces.append(f"{statement.header}\n")
        pieces.append(statement.text)
        previous = statement
    return "".join(pieces)


def _separator(text: str, before: Statement, after: Statement) -> str:
    if before.is_row and after.is_row and before.columns == after.columns:
        return "\n"
    if before.is_row or after.is_row:
        return "\n\n"
    return _GAP if text[before.end : after.start].strip() else " "
