"""The papers to cite for a sentence, each with the passage that comes closest to it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.documents import Excerpt
from jarvis_query.evidence.claims import Claim, read_claim
from jarvis_query.evidence.comparison import Comparison
from jarvis_query.evidence.keys import CITATION
from jarvis_query.evidence.paper_ranking import rank_papers
from jarvis_query.evidence.source_text import Part, SourceText
from jarvis_query.search.engine import Engine
from jarvis_query.search.ranking import Scored
from jarvis_query.search.selection import select
from jarvis_query.search.weakness import with_weakness

_QUOTATION_MARKS = re.compile('["“”„]')
_LONGEST_PASSAGE = 600


@dataclass(frozen=True)
class Suggestion:
    doc_id: str
    citation_key: str | None
    title: str
    page: int | None
    page_label: str | None
    text: str
    weak: bool


def suggestions(
    snapshot: Snapshot,
    engine: Engine,
    sentence: str,
    limit: int,
    filters: Filters,
    read: Callable[[list[int]], list[Excerpt]],
) -> list[Suggestion]:
    """`read` gives the excerpts of those rows that the reader may see. Notes count only where there is no paper."""
    words = CITATION.sub("", sentence)
    ranker = engine.ranker(snapshot, _QUOTATION_MARKS.sub(" ", words))
    if not ranker.query.terms:
        return []
    selection = select(snapshot, replace(filters, kind="paper"))
    if not selection.rows.any():
        selection = select(snapshot, replace(filters, kind="note"))
    claim = read_claim(words)
    ranked = rank_papers(ranker, selection, limit)
    found: list[Suggestion] = []
    while ranked and len(found) < limit:
        wanted = limit - len(found)
        rows = [row for paper in ranked[:wanted] for row in paper.rows]
        weak_rows = {hit.row for hit in with_weakness(ranker, [Scored(row, 0) for row in rows]) if hit.weak}
        by_paper: dict[str, list[Excerpt]] = {}
        for excerpt in read(rows):
            by_paper.setdefault(excerpt.document.doc_id, []).append(replace(excerpt, weak=excerpt.row in weak_rows))
        found += [_suggestion(claim, excerpts) for excerpts in by_paper.values()]
        ranked = ranked[wanted:]
    return found


def _suggestion(claim: Claim, excerpts: list[Excerpt]) -> Suggestion:
    """`excerpts` are the closest chunks of one paper, best first."""
    document = excerpts[0].document
    source = SourceText([Part(f"{excerpt.text}\n\n", excerpt.page) for excerpt in excerpts], document.title)
    comparison = Comparison(claim, source, -np.arange(len(excerpts), dtype=float))
    closest = comparison.closest(len(source.places))
    statements = [position for position in closest if not source.places[position].is_heading] or closest
    excerpt = excerpts[source.places[statements[0]].part] if statements else excerpts[0]
    text = source.shown(statements[0]) if statements else excerpt.text
    shown = text if len(text) <= _LONGEST_PASSAGE else text[: _LONGEST_PASSAGE - 1] + "…"
    is_weak = all(chunk.weak for chunk in excerpts)
    return Suggestion(
        document.doc_id, document.citation_key, document.title, excerpt.page, excerpt.page_label, shown, is_weak
    )
