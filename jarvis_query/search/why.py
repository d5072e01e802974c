"""Tracing one file or document: skipped by which rule, failed why, waiting for what, or ranked where."""

import os
from dataclasses import dataclass, field

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import absolute
from jarvis_core.model.documents import REMOVED, Document
from jarvis_core.model.formats import FOLDER_SUFFIXES
from jarvis_core.snapshot import queries, structure
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.lookup import as_on_disk, matching_documents, only_match
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import composed, counted
from jarvis_query.search.engine import Engine
from jarvis_query.search.ranking import DEPTH, Scored
from jarvis_query.search.rescoring import rescored
from jarvis_query.search.selection import select
from jarvis_query.search.spelling import corrected


@dataclass(frozen=True)
class Rank:
    position: int | None
    """The place of the document's best chunk among all candidates, or None if it has no candidate."""
    hit: int | None
    """Its place in the ten results that `search` shows."""
    page: int | None
    score: float | None
    keyword: float | None
    dense: float | None
    bonus: float


@dataclass(frozen=True)
class Trace:
    state: str
    """A document's state, `skipped`, `removed` or `unseen`; a preprint's `picked`, `passed over` or `not fetched`."""
    reasons: list[str] = field(default_factory=list)
    doc_id: str | None = None
    rank: Rank | None = None


def trace(snapshot: Snapshot, engine: Engine, name: str, query: str | None) -> Trace:
    path = as_on_disk(str(absolute(name)))
    is_path = os.path.lexists(path) or os.path.isabs(name)
    found = matching_documents(snapshot.tables, name)
    if is_path and not any(_has_file(document, path) for document in found):
        return _trace_path(snapshot, path)
    document = only_match(found, name)
    reasons = _trace_document(snapshot, document, path if is_path else document.source)
    if not (query and snapshot.rows_of(document)):
        return Trace(document.state, reasons, document.doc_id)
    rank = _rank(snapshot, engine, document, query)
    return Trace(document.state, reasons + _explain(rank), document.doc_id, rank)


def _has_file(document: Document, path: str) -> bool:
    return any(_forms(file) & _forms(path) for file in document.files)


def _forms(path: str) -> set[str]:
    return {composed(path), composed(os.path.realpath(path))}


def _trace_path(snapshot: Snapshot, path: str) -> Trace:
    for skipped, reason in queries.skipped_paths(snapshot).items():
        if _is_inside(path, skipped, follow=not os.path.islink(skipped)):
            if reason == REMOVED:
                return Trace("removed", [f"{path} is left out: {reason}."])
            cause = reason if composed(skipped) == composed(path) else f"it is inside {skipped}, and {reason}"
            return Trace("skipped", [f"{path} is skipped: {cause}."])
    if not os.path.lexists(path):
        raise JarvisError(f"There is no file at {path}, and no document in the library came from there.")
    if not any(_is_inside(path, source) for source in snapshot.manifest.sources):
        return Trace("unseen", [f"{path} is not in any synced folder. Run `jarvis add` on it, or sync its folder."])
    if os.path.isdir(path):
        return Trace("unseen", [f"{path} is a folder that is synced. Ask about a file in it."])
    if not path.lower().endswith(FOLDER_SUFFIXES):
        taken = ", ".join(FOLDER_SUFFIXES)
        return Trace("skipped", [f"{path} is skipped: a sync takes only {taken} files. Try `jarvis add`."])
    return Trace("unseen", [f"{path} has not been read yet. Run `jarvis sync`.", *snapshot.manifest.problems])


def _trace_document(snapshot: Snapshot, document: Document, asked: str) -> list[str]:
    reasons = [
        f"{document.title} ({document.doc_id}) is a {document.visibility} {document.kind}, held as {document.holds}."
    ]
    if document.private_because:
        reasons.append(f"It is private because {document.private_because}.")
    if _forms(asked).isdisjoint(_forms(document.source)):
        reasons.append(f"That file is a copy or another version; the text comes from {document.source}.")
    if document.error:
        reasons.append(f"It failed: {document.error}")
    elif document.waiting:
        reasons.append(f"It is searchable by keyword, and waiting for {document.waiting}. Run `jarvis sync`.")
        reasons += snapshot.manifest.problems
    else:
        reasons.append(f"It is complete, in {counted(len(snapshot.rows_of(document)), 'chunk')}.")
    if document.warning:
        reasons.append(f"Warning: {document.warning}")
    if document.page_count:
        reasons += [_references_found(snapshot, document), _figures_found(snapshot, document)]
    return reasons


def _references_found(snapshot: Snapshot, document: Document) -> str:
    entries = structure.references(snapshot, document)
    if not entries:
        return structure.why_unread(snapshot, document, "references") or "No reference list was found in it."
    titled = sum(bool(entry.title) for entry in entries)
    mentioned = sum(bool(entry.mentions) for entry in entries)
    held = sum(bool(entry.doc_id) for entry in entries)
    return (
        f"Of its {counted(len(entries), 'reference')}, a title was made out for {titled} and an in-text citation "
        f"found for {mentioned}. The library holds {held}."
    )


def _figures_found(snapshot: Snapshot, document: Document) -> str:
    if reason := structure.why_unread(snapshot, document, "figures"):
        return reason
    found = structure.figures(snapshot, document)
    tables = [figure for figure in found if figure.kind == "table"]
    summary = (
        f"Captions were found for {counted(len(found) - len(tables), 'figure')} and {counted(len(tables), 'table')}."
    )
    unread = [table.label for table in tables if not table.rows]
    return f"{summary} No cells could be read in {', '.join(unread)}." if unread else summary


def _rank(snapshot: Snapshot, engine: Engine, document: Document, query: str) -> Rank:
    rows = snapshot.rows_of(document)
    everything = select(snapshot, Filters())
    ranker = engine.ranker(snapshot, corrected(snapshot, query) or query)
    hits = engine.search(ranker, everything, 10, rerank=False)
    candidates = rescored(ranker, ranker.rank(everything))
    position = _first_place(candidates, rows)
    best = candidates[position - 1] if position else None
    # Its own raw scores, also where they were too low to make it a candidate.
    alone = ranker.rank(select(snapshot, Filters(document=document.doc_id)))
    own = next((chunk for chunk in alone if best is None or chunk.row == best.row), best)
    if own is None:
        return Rank(position=None, hit=None, page=None, score=None, keyword=None, dense=None, bonus=0)
    return Rank(
        position=position,
        hit=_first_place(hits, rows),
        page=snapshot.passage(own.row).page,
        score=best.score if best else None,
        keyword=own.keyword,
        dense=own.dense,
        bonus=own.bonus,
    )


def _first_place(ranked: list[Scored], rows: range) -> int | None:
    """The place, counted from 1, of the first ranked chunk that is among the rows."""
    return next((place for place, chunk in enumerate(ranked, 1) if chunk.row in rows), None)


def _explain(rank: Rank) -> list[str]:
    place = (
        f"Its best chunk ranks {rank.position}, with score {rank.score:.3f}"
        if rank.position
        else f"None of its chunks is in the top {DEPTH} by keyword or by vector"
    )
    shown = f"it is result {rank.hit}" if rank.hit else "it is not in the first 10 results"
    keyword = f"keyword (BM25) {rank.keyword:.2f}" if rank.keyword else "no keyword matches"
    dense = "no vector" if rank.dense is None else f"vector (cosine) {rank.dense:.3f}"
    page = f" on page {rank.page}" if rank.page else ""
    return [f"{place}; {shown}.", f"That chunk{page}: {keyword}, {dense}, wording bonus {rank.bonus:.2f}."]


def _is_inside(path: str, folder: str, *, follow: bool = True) -> bool:
    """Whether the path is the folder or lies in it, as written or, with `follow`, with links resolved."""
    if composed(f"{path}/").startswith(composed(f"{folder.rstrip('/')}/")):
        return True
    return follow and _is_inside(os.path.realpath(path), os.path.realpath(folder), follow=False)
