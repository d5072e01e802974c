"""Merging papers, parting them again, and noting that papers are no duplicates. No file is touched."""

from itertools import combinations

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.model.marks import Marks
from jarvis_core.model.requests import Request
from jarvis_core.text.strings import counted
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.requests.targets import find_entries, target_entry
from jarvis_pipeline.store.choices import changing_choices
from jarvis_pipeline.store.merges import MergedPart, MergeStore
from jarvis_pipeline.store.records import CatalogEntry


def merge(stage: StageContext, request: Request) -> Outcome:
    papers = _papers(stage, request)
    kept = papers[0]
    store_merge(stage.home, papers)
    message = f"Merged {counted(len(request.fields['others']) + 1, 'paper')} into “{kept.title}”."
    if len({paper.visibility for paper in papers}) > 1:
        message += " One of them is private, so the whole is."
    return Outcome(message, kept.source)


def store_merge(home: Home, papers: list[CatalogEntry]) -> None:
    marks = Marks(home)
    parts = [MergedPart(paper.doc_id, [mark.id for mark in marks.stored(paper.doc_id)]) for paper in papers]
    with MergeStore(home).changing() as merges:
        merges.join(parts)


def unmerge(stage: StageContext, request: Request) -> Outcome:
    entry = target_entry(stage, request)
    titles = {part.key: part.value for part in entry.merged}
    leaving = [request.target] if request.target in titles else list(titles)
    with MergeStore(stage.home).changing() as merges:
        group = merges.group_of(request.target)
        if not group:
            raise JarvisError(f"“{entry.title}” is not merged with another paper, so there is nothing to part.")
        all_ids = [part.doc_id for part in group]
        if not titles:
            # The merge is in this same sync, or the other parts' files have gone.
            leaving = [doc_id for doc_id in all_ids if doc_id != entry.doc_id]
        _return_marks(stage.home, entry.doc_id, [part for part in group if part.doc_id in leaving])
        # A merged document that was removed and added again by one part must not lose the others now.
        with changing_choices(stage.home) as choices:
            for doc_id in all_ids:
                choices.removals.pop(doc_id, None)
        merges.take_out(leaving)
    message = f"Parted {counted(len(leaving), 'paper')} from “{entry.title}”."
    if entry.visibility == "private":
        message += " Each stays private until you make it public."
    return Outcome(message, entry.source)


def not_duplicates(stage: StageContext, request: Request) -> Outcome:
    papers = _papers(stage, request)
    undo = bool(request.fields.get("undo"))
    pairs = [pair for paper, other in combinations(papers, 2) for pair in _id_pairs(paper, other)]
    with MergeStore(stage.home).changing() as merges:
        merges.set_different(pairs, are_different=not undo)
    return Outcome(f"These {len(papers)} papers {'can again' if undo else 'will no longer'} be listed as duplicates.")


def _id_pairs(paper: CatalogEntry, other: CatalogEntry) -> list[list[str]]:
    """Each pair of ids that the two papers have had."""
    other_ids = (other.doc_id, *other.former_ids)
    return [[doc_id, other_id] for doc_id in (paper.doc_id, *paper.former_ids) for other_id in other_ids]


def _papers(stage: StageContext, request: Request) -> list[CatalogEntry]:
    doc_ids = [request.target, *request.fields["others"]]
    found = find_entries(stage, doc_ids)
    for doc_id in doc_ids:
        entry = found.get(doc_id)
        if entry is None:
            raise JarvisError(f"There is no document {doc_id} in the library.")
        if entry.kind != "paper":
            raise JarvisError(f"“{entry.title}” is a {entry.kind}. Only papers can be duplicates of each other.")
        if not entry.reading_key:
            raise JarvisError(f"{entry.source} could not be read. Repair or remove it first.")
    return [found[doc_id] for doc_id in doc_ids]


def _return_marks(home: Home, holder_id: str, parts: list[MergedPart]) -> None:
    """Give each part the marks that it came with. The catalog then moves later marks to the PDFs that they are on."""
    store = Marks(home)
    with lock(home, "marks"):
        for part in parts:
            held = store.stored(holder_id)
            returning = [mark for mark in held if mark.id in part.mark_ids]
            if returning:
                by_id = {mark.id: mark for mark in (*store.stored(part.doc_id), *returning)}
                store.save(part.doc_id, list(by_id.values()))
                store.save(holder_id, [mark for mark in held if mark.id not in part.mark_ids])
