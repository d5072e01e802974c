"""Finding the record of a work that the library cites and lacks, from its title or its reference."""

from dataclasses import dataclass

from jarvis_core.errors import JarvisError
from jarvis_core.privacy.gate import Gate
from jarvis_core.snapshot.manifest import current_folder
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.snapshot.structure import MissingWork, missing_works
from jarvis_core.text.names import titles_agree
from jarvis_core.text.strings import squash, words
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.by_identifier import find_paper
from jarvis_pipeline.fetch.services.crossref_lists import candidates_for
from jarvis_pipeline.fetch.services.http import Paper
from jarvis_pipeline.fetch.services.records import record_only
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Metadata, Reference

_YEARS_APART = 1
_ONLY_PRIVATE = "Only private papers cite it, so nothing was looked up, and it is private."
_UNKNOWN = "Crossref does not know it, so its record is the reference as printed."


@dataclass(frozen=True)
class CitedRecord:
    paper: Paper
    unverified_because: str | None = None
    """Why the record is only what the reference says."""
    private: bool = False


def find_cited(stage: StageContext, typed: str) -> CitedRecord | None:
    """None if no missing work has that title or reference. Only what a public paper prints is sent anywhere."""
    if not (squash(typed) and current_folder(stage.home)):
        return None
    snapshot = Snapshot.current(stage.home)
    papers = snapshot.tables.documents("kind = 'paper'")
    work = _missing(snapshot, [paper.doc_id for paper in papers], typed)
    if work is None:
        return None
    citing = [paper for paper in papers if paper.doc_id in work.cited_by]
    public = Gate(stage.home, stage.settings).public_documents(citing)
    as_public_papers_cite_it = _missing(snapshot, [paper.doc_id for paper in public], work.title or work.text)
    if as_public_papers_cite_it is None:
        return CitedRecord(_as_printed(work, _ONLY_PRIVATE), _ONLY_PRIVATE, private=True)
    return _looked_up(stage, as_public_papers_cite_it)


def _missing(snapshot: Snapshot, citing: list[str], typed: str) -> MissingWork | None:
    wanted = squash(typed)
    works = missing_works(snapshot, citing, [], None)
    return next((work for work in works if wanted in (squash(work.title or ""), squash(work.text))), None)


def _looked_up(stage: StageContext, work: MissingWork) -> CitedRecord:
    if identifier := work.arxiv_id or work.doi:
        return CitedRecord(find_paper(stage, identifier))
    for candidate in candidates_for(stage, work.text):
        if candidate.doi and _is_same_work(work, candidate):
            return CitedRecord(record_only(candidate, candidate.doi))
    return CitedRecord(_as_printed(work, _UNKNOWN), _UNKNOWN)


def _is_same_work(work: MissingWork, candidate: Metadata) -> bool:
    """The year and the first author must agree, and the title or, in a style that prints none, volume and page."""
    printed = set(words(work.text))
    surname = words(candidate.authors[0])[-1:] if candidate.authors else []
    is_near_in_time = not (work.year and candidate.year) or abs(work.year - candidate.year) <= _YEARS_APART
    if not (surname and printed.issuperset(surname) and is_near_in_time):
        return False
    if work.title:
        return titles_agree(work.title, candidate.title)
    first_page = (candidate.field_value("pages") or "").partition("-")[0].lower()
    return printed.issuperset([candidate.field_value("volume"), first_page])


def _as_printed(work: MissingWork, cause: str) -> Paper:
    if not work.title:
        raise JarvisError(f"its reference has no title. {cause.partition(', so')[0]}. Add it by its DOI or its PDF.")
    metadata = Metadata(
        origin="reference", title=work.title, authors=work.authors, year=work.year, doi=work.doi, arxiv_id=work.arxiv_id
    )
    key = f"reference:{key_of(squash(work.title), work.year)[:12]}"
    return Paper(Reference(key=key, source=key, metadata=metadata))
