"""Finding the record without a PDF that a new PDF belongs to, where no DOI or arXiv id has joined the two already."""

from collections import defaultdict
from dataclasses import dataclass

from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.text.names import titles_agree
from jarvis_core.text.same_work import differing_identifiers, share_a_first_author
from jarvis_core.text.strings import squash
from jarvis_pipeline.catalog.metadata import merge_metadata
from jarvis_pipeline.catalog.paper_ids import PaperIds
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.store.choices import Choices

# Unrelated works share short titles. Without an author to bear it out, a title must be longer still.
_MIN_TITLE_LETTERS = 15
_MIN_LETTERS_WITHOUT_AUTHORS = 30
_MAX_YEARS_APART = 2


@dataclass(frozen=True)
class _Described:
    work: Work
    title: str | None
    authors: list[str]
    year: int | None
    identifiers: list[str]

    @property
    def clues(self) -> list[str]:
        letters = squash(self.title or "")
        return [*self.identifiers, letters] if len(letters) >= _MIN_TITLE_LETTERS else self.identifiers


def records_of_new_pdfs(works: list[Work], paper_ids: PaperIds, choices: Choices) -> list[tuple[Work, Work]]:
    """Each record and its new PDF. A PDF that fits two records goes to neither, and is listed as a duplicate."""
    pdfs = [work for work in works if paper_ids.is_new(work.doc_id) and _is_bare_pdf(work)]
    if not pdfs:
        return []
    records_by_clue: dict[str, list[_Described]] = defaultdict(list)
    for work in _waiting_records(works, choices):
        record = _described(work, choices)
        for clue in record.clues:
            records_by_clue[clue].append(record)
    matches: dict[str, tuple[Work, Work]] = {}
    for work in pdfs if records_by_clue else ():
        pdf = _described(work, choices)
        candidates = (record for clue in pdf.clues for record in records_by_clue.get(clue, ()))
        fitting = {_document_id(record.work): record.work for record in candidates if _fits(record, pdf)}
        if len(fitting) == 1:
            [(doc_id, fitted)] = fitting.items()
            matches.setdefault(doc_id, (fitted, work))
    return list(matches.values())


def _is_bare_pdf(work: Work) -> bool:
    """Whether it is a PDF that no bibliography or service describes."""
    has_pages = any(item.reading and item.reading.page_keys for item in work.items)
    return has_pages and not (work.references or work.is_supplement or work.group)


def _waiting_records(works: list[Work], choices: Choices) -> list[Work]:
    with_files = {_document_id(work) for work in works if work.has_file}
    return [
        work
        for work in works
        if _document_id(work) not in with_files and not work.is_removed(choices.removals) and work.references
    ]


def _document_id(work: Work) -> str:
    return work.group[0] if work.group else work.doc_id


def _described(work: Work, choices: Choices) -> _Described:
    found = [metadata for item in work.items for metadata in item.metadata]
    merged = merge_metadata(found, choices.edits_of(work.ids), {})
    metadata = merged.metadata
    pmid = merged.publication_fields.get("pmid")
    identifiers = canonical_ids(metadata.doi, metadata.arxiv_id, pmid and f"pmid:{pmid}")
    return _Described(work, metadata.title, metadata.authors, metadata.year, identifiers)


def _fits(record: _Described, pdf: _Described) -> bool:
    if record.work.private != pdf.work.private or differing_identifiers(record.identifiers, pdf.identifiers):
        return False
    if not set(record.identifiers).isdisjoint(pdf.identifiers):
        return not (record.title and pdf.title) or titles_agree(record.title, pdf.title)
    if record.year and pdf.year and abs(record.year - pdf.year) > _MAX_YEARS_APART:
        return False
    if record.authors and pdf.authors:
        return share_a_first_author(record.authors, pdf.authors)
    return len(squash(pdf.title or "")) >= _MIN_LETTERS_WITHOUT_AUTHORS
