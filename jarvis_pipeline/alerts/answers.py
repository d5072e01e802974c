"""All that the services have said about the library's papers: to a look-up, to `add`, and to a recheck."""

from collections import defaultdict
from dataclasses import dataclass, fields
from functools import cached_property

from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.model.alerts import is_preprint_id
from jarvis_core.model.documents import Pair
from jarvis_core.model.identifiers import canonical, canonical_ids
from jarvis_core.text.names import titles_agree
from jarvis_pipeline.catalog.lookups import load_lookups
from jarvis_pipeline.store.arrow import from_table
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.choices import load_choices
from jarvis_pipeline.store.rechecks import Recheck, load_rechecks
from jarvis_pipeline.store.records import Metadata

CROSSREF = "Crossref"
ARXIV = "arXiv"
BIORXIV = "bioRxiv"
_SERVICE_OF_ORIGIN = {"crossref": CROSSREF, "arxiv": ARXIV, "biorxiv": BIORXIV}


@dataclass(frozen=True)
class Question:
    """One service, and one canonical identifier to ask it about."""

    service: str
    identifier: str


@dataclass(frozen=True, kw_only=True)
class HeldPaper:
    """The columns of the catalog that alerts need. Whole entries take many times as long to read."""

    doc_id: str
    former_ids: list[str]
    title: str
    own_title: str
    visibility: str
    doi: str | None
    arxiv_id: str | None
    identifiers: list[str]
    origins: list[Pair]
    retracted: bool
    holds: str
    added: str | None
    version: int
    posted: str | None
    reading_key: str | None

    @cached_property
    def questions(self) -> list[Question]:
        return [question for known in canonical_ids(self.doi, self.arxiv_id) for question in questions_about(known)]

    def is_journal_version(self, question: Question) -> bool:
        """Whether the question is about a DOI that a preprint's server gave as that of the published paper."""
        is_from_arxiv = question.service == CROSSREF and Pair("doi", "arxiv") in self.origins
        return is_from_arxiv or question not in self.questions


def held_papers(home: Home) -> list[HeldPaper]:
    """The library's papers. A supplement is left out, since its identifier is its paper's."""
    catalog = Catalog(home).table()
    kinds, supplemented = catalog["kind"].to_pylist(), catalog["supplement_to"].to_pylist()
    is_paper = [kind == "paper" and not paper for kind, paper in zip(kinds, supplemented, strict=True)]
    columns = catalog.select([column.name for column in fields(HeldPaper)])
    return from_table(HeldPaper, columns.filter(is_paper)) if is_paper else []


def questions_about(identifier: str) -> list[Question]:
    """Crossref knows of a preprint's retraction too, and only bioRxiv of its versions."""
    if not identifier.startswith("10."):
        return [Question(ARXIV, identifier)]
    services = (BIORXIV, CROSSREF) if is_preprint_id(identifier) else (CROSSREF,)
    return [Question(service, identifier) for service in services]


class Answers:
    def __init__(self, home: Home) -> None:
        self.rechecks = load_rechecks(home)
        self.looked_up = load_lookups(home)
        self.additions = load_choices(home).additions
        self._answers: dict[Question, list[Recheck]] = defaultdict(list)
        for answer in sorted([*self._earlier_answers(), *self.rechecks.answers], key=lambda answer: answer.at):
            self._answers[Question(answer.service, answer.identifier)].append(answer)

    def asked_at(self, question: Question) -> float | None:
        answers = self._answers.get(question)
        return answers[-1].at if answers else None

    def records(self, paper: HeldPaper, question: Question) -> list[Metadata]:
        """What the service has said, the latest last. A record of another work, behind a wrong DOI, is left out."""
        records = [answer.metadata for answer in self._answers.get(question, ()) if answer.metadata]
        is_trusted = (
            question.identifier in self.additions
            or (question.service != CROSSREF and bool(paper.version or paper.posted))
            or paper.is_journal_version(question)
        )
        titles = (paper.title, paper.own_title)
        # One agreeing title vouches for the identifier, since a later version may have another.
        agrees = is_trusted or any(titles_agree(record.title, title) for record in records for title in titles)
        return records if agrees else []

    def published_doi(self, paper: HeldPaper) -> str | None:
        records = [record for question in paper.questions for record in self.records(paper, question)]
        return next((canonical(record.published_doi) for record in reversed(records) if record.published_doi), None)

    def questions(self, paper: HeldPaper) -> list[Question]:
        """Those about the paper itself, and about the journal's version of a preprint, which can be retracted too."""
        published = self.published_doi(paper)
        return distinct([*paper.questions, *(questions_about(published) if published else ())])

    def _earlier_answers(self) -> list[Recheck]:
        answers = []
        for identifier, lookup in self.looked_up.items():
            service = CROSSREF if identifier.startswith("10.") else ARXIV
            answers.append(Recheck(service=service, identifier=identifier, at=lookup.at, metadata=lookup.metadata))
        for identifier, addition in self.additions.items():
            metadata = addition.reference.metadata if addition.reference else None
            if metadata and metadata.origin in _SERVICE_OF_ORIGIN:
                service = _SERVICE_OF_ORIGIN[metadata.origin]
                answers.append(Recheck(service=service, identifier=identifier, at=addition.at, metadata=metadata))
        return answers
