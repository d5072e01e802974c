"""The `citations` stage: link every reference to the work that it cites."""

import re

from jarvis_core.model.references import Link, ReferenceEntry
from jarvis_pipeline.context import StageContext, StageReport
from jarvis_pipeline.references.linking import HeldPaper, Linker
from jarvis_pipeline.references.works import work_numbers
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.tables.citations import CITATIONS, Links
from jarvis_pipeline.store.tables.references import REFERENCES, ReferenceList

_MISSING = f"FROM ({CITATIONS.live_keys}) ANTI JOIN citations USING (key)"
_PAPERS = """
    SELECT doc_id, title, authors[1], year, identifiers, bibliography FROM documents
    WHERE kind = 'paper' AND supplement_to IS NULL ORDER BY holds <> 'full text', doc_id
"""


def link_citations(stage: StageContext) -> StageReport:
    """Counts in references. It does nothing unless a paper or a reference list has changed."""
    plan = Plan.current(stage)
    key = missing_links_key(plan)
    if key is None:
        return StageReport(done=0)
    owners = dict(plan.rows("SELECT content_hash, doc_id FROM documents WHERE len(page_keys) > 0"))
    lists = sorted(stage.batches(REFERENCES).stream(owners), key=lambda found: found.key)
    links = links_of(lists, [_held_paper(*row) for row in plan.rows(_PAPERS)], owners)
    with stage.batches(CITATIONS).adding() as done:
        done.append(Links(key, links))
    return StageReport(done=len(links))


def missing_links_key(plan: Plan) -> str | None:
    """The key under which the links are still to be stored, or None if they are up to date."""
    return next((key for (key,) in plan.rows(_MISSING)), None)


def links_of(lists: list[ReferenceList], papers: list[HeldPaper], owners: dict[str, str]) -> list[Link]:
    """`owners` gives the `doc_id` of each list's paper, by the list's key. A paper never cites itself."""
    linker = Linker(papers)
    keys: list[str] = []
    entries: list[ReferenceEntry] = []
    held_ids: list[str | None] = []
    for reference_list in lists:
        for entry in reference_list.entries:
            held = linker.find(entry, entry.text)
            keys.append(reference_list.key)
            entries.append(entry)
            held_ids.append(held.doc_id if held and held.doc_id != owners[reference_list.key] else None)
    numbers = work_numbers(entries, held_ids)
    return [
        Link(key, entry.position, number, held_id)
        for key, entry, number, held_id in zip(keys, entries, numbers, held_ids, strict=True)
    ]


def _held_paper(
    doc_id: str, title: str, author: str | None, year: int | None, identifiers: list[str], pairs: list[dict[str, str]]
) -> HeldPaper:
    fields = {pair["key"]: pair["value"] for pair in pairs}
    first_page = re.match(r"\w+", fields.get("pages", ""))
    return HeldPaper(
        doc_id=doc_id,
        title=title,
        first_author=author,
        year=year,
        identifiers=tuple(identifiers),
        volume=fields.get("volume"),
        first_page=first_page[0] if first_page else None,
    )
