"""Linking each supplement to its paper."""

from collections import defaultdict
from dataclasses import replace

from jarvis_core.lists import distinct
from jarvis_core.model.bibliography_formats import IMPORTED_ORIGINS
from jarvis_core.model.documents import Pair
from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.text.strings import squash
from jarvis_pipeline.catalog.paper_ids import PaperIds
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.convert.metadata.supplements import SUPPLEMENT_LABEL, supplement_title
from jarvis_pipeline.store.records import CatalogEntry

# A shorter title, such as "Editorial", is shared by unrelated papers.
_MIN_TITLE_LETTERS = 20
_TYPED_OR_IMPORTED = ("user", *IMPORTED_ORIGINS)


def link_supplements(works: list[Work], paper_ids: PaperIds, removals: dict[str, float]) -> None:
    """Set `supplement_to` on each supplement among these works, which have their ids already."""
    supplements = [work for work in works if work.is_supplement]
    if not supplements:
        return
    papers = {work.doc_id: work for work in works if not work.is_supplement}
    papers_by_clue: dict[str, list[Work]] = defaultdict(list)
    for paper in papers.values():
        attachments = [path for reference in paper.references if reference.key for path in reference.attachments]
        for clue in distinct(attachments + _identifiers(paper) + _titles(paper)):
            papers_by_clue[clue].append(paper)
    for supplement in supplements:
        for paper in [papers[doc_id] for doc_id in supplement.former_ids if doc_id in papers]:
            # The two were one document. If the user removed that, both stay removed.
            if removals.get(paper.doc_id, -1) < paper.added:
                paper_ids.separate(supplement, paper)
        paper_ids.link_supplement(supplement, _paper_of(supplement, papers_by_clue))


def with_supplements_linked(entries: list[CatalogEntry], works: list[Work]) -> list[CatalogEntry]:
    """The entries, with each supplement pointing to its paper, where that is among them."""
    paper_ids = {work.doc_id: work.supplement_to for work in works if work.supplement_to}
    if not paper_ids:
        return entries
    by_id = {entry.doc_id: entry for entry in entries}
    linked = []
    for entry in entries:
        paper = by_id.get(paper_ids.get(entry.doc_id, ""))
        linked.append(_as_supplement(entry, paper) if paper else entry)
    return linked


def _paper_of(supplement: Work, papers_by_clue: dict[str, list[Work]]) -> Work | None:
    """The paper whose entry lists the supplement, or else the one with its identifier, or else with its title."""
    paths = [item.source for item in supplement.items]
    for clue in paths + _identifiers(supplement) + _titles(supplement):
        if papers := papers_by_clue.get(clue):
            # A paper may be held in a public and a private version.
            return min(papers, key=lambda paper: (paper.private != supplement.private, not paper.has_file))
    return None


def _identifiers(work: Work) -> list[str]:
    return [identifier for item in work.items for identifier in item.identifiers]


def _titles(work: Work) -> list[str]:
    """The letters of each of the work's titles, without a supplement's label."""
    titles = [squash(SUPPLEMENT_LABEL.sub("", title)) for item in work.items for title in item.titles]
    return [title for title in titles if len(title) >= _MIN_TITLE_LETTERS]


def _as_supplement(entry: CatalogEntry, paper: CatalogEntry) -> CatalogEntry:
    """Link the entry, and take from it the title and identifiers that it prints but that are its paper's."""
    origins = {pair.key: pair.value for pair in entry.origins}
    title = entry.title
    if origins.get("title") not in (*_TYPED_OR_IMPORTED, "file name"):
        title = supplement_title(title)
    borrowed = {
        name
        for name, value in (("doi", entry.doi), ("arxiv_id", entry.arxiv_id))
        if origins.get(name) != "user" and set(canonical_ids(value)) & set(paper.identifiers)
    }
    return replace(
        entry,
        supplement_to=paper.doc_id,
        title=title,
        plain_title=squash(title),
        names=distinct([title, *entry.names]),
        doi=None if "doi" in borrowed else entry.doi,
        arxiv_id=None if "arxiv_id" in borrowed else entry.arxiv_id,
        identifiers=[identifier for identifier in entry.identifiers if identifier not in paper.identifiers],
        origins=[Pair(name, origin) for name, origin in origins.items() if name not in borrowed],
    )
