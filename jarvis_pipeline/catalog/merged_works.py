"""Finding the works that the user has merged. Each keeps its own id and privacy record, so that it can be parted."""

from dataclasses import replace

from jarvis_core.lists import distinct
from jarvis_pipeline.catalog.arrivals import records_of_new_pdfs
from jarvis_pipeline.catalog.paper_ids import PaperIds
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.choices import Choices
from jarvis_pipeline.store.merges import MergedPart, Merges, MergeStore


def link_merged(stage: StageContext, works: list[Work], paper_ids: PaperIds, choices: Choices) -> Merges:
    """Set `group` on each merged work, after merging each new PDF into the record that waited for it."""
    by_id = {work.doc_id: work for work in works}
    absorbed = {old: work.doc_id for work in works for old in work.former_ids if old not in by_id}
    with MergeStore(stage.home).changing() as merges:
        merges.rename(absorbed)
        for group in merges.groups:
            _link([part.doc_id for part in group], by_id)
        for record, pdf in records_of_new_pdfs(works, paper_ids, choices):
            merges.join([MergedPart(record.doc_id), MergedPart(pdf.doc_id)])
            _link([part.doc_id for part in merges.group_of(record.doc_id)], by_id)
    return merges


def as_documents(works: list[Work]) -> list[Work]:
    """The works, with the parts of each merged document as one."""
    by_id = {work.doc_id: work for work in works}
    documents = [work for work in works if not work.group]
    for work in works:
        if work.group[:1] == [work.doc_id]:
            parts = [by_id[doc_id] for doc_id in work.group]
            items = [item for part in parts for item in part.items]
            other_ids = [doc_id for part in parts for doc_id in part.ids if doc_id != work.doc_id]
            documents.append(replace(work, items=items, former_ids=other_ids))
    return documents


def _link(doc_ids: list[str], works_by_id: dict[str, Work]) -> None:
    """A part whose file has gone leaves its id, and with it the user's choices and its privacy, to the first."""
    present = [works_by_id[doc_id] for doc_id in doc_ids if doc_id in works_by_id]
    if not present:
        return
    gone = [doc_id for doc_id in reversed(doc_ids) if doc_id not in works_by_id]
    present[0].former_ids = distinct(gone + present[0].former_ids)
    added = max(work.added for work in present)
    for work in present:
        work.group = [part.doc_id for part in present]
        work.added = added
