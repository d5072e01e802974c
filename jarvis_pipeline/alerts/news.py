"""What the services' records say has happened to a paper."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from jarvis_core.model.alerts import CONCERN, CORRECTED, NEW_VERSION, PUBLISHED, RETRACTED
from jarvis_core.model.documents import Pair
from jarvis_core.model.identifiers import arxiv_version, canonical, url_of
from jarvis_pipeline.alerts.answers import ARXIV, CROSSREF, Answers, HeldPaper, Question
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.metadata.posting import PostingStamp, posting_stamp
from jarvis_pipeline.store.records import Metadata, Update
from jarvis_pipeline.store.tables.readings import READINGS

# Crossref's types of update, each with its kind of alert and what is said of the paper. Any other is passed over.
_UPDATES = {
    "retraction": (RETRACTED, "was retracted"),
    "withdrawal": (RETRACTED, "was withdrawn"),
    "removal": (RETRACTED, "was removed by its publisher"),
    "partial_retraction": (CONCERN, "had a part retracted"),
    "expression_of_concern": (CONCERN, "received an expression of concern"),
    "correction": (CORRECTED, "was corrected"),
    "erratum": (CORRECTED, "was corrected by an erratum"),
    "corrigendum": (CORRECTED, "was corrected by a corrigendum"),
    "addendum": (CORRECTED, "received an addendum"),
    "clarification": (CORRECTED, "received a clarification"),
    "reinstatement": (CORRECTED, "was reinstated"),
    "new_version": (NEW_VERSION, "got a new version"),
    "new_edition": (NEW_VERSION, "got a new edition"),
}
_SERVICE_ORIGINS = ("arxiv", "biorxiv", "crossref")
# A PDF's stamp and the API can be a day apart on the same version.
_SAME_VERSION = timedelta(days=1)


@dataclass(frozen=True, kw_only=True)
class News:
    kind: str
    subject: str
    """What tells it from other news of its kind about the same paper."""
    message: str
    link: str | None = None
    identifier: str | None = None
    page: int | None = None


def notices(paper: HeldPaper, answers: Answers, held: set[str]) -> list[News]:
    """One for each notice, however many sources report it, and one for a retraction, however many notices it has."""
    found: dict[tuple[str, str], News] = {}
    for question in answers.questions(paper):
        records = answers.records(paper, question)
        who = "Its journal version" if paper.is_journal_version(question) else "It"
        for update in (update for record in reversed(records) for update in record.updates):
            news = _notice(update, who)
            if news and news.identifier not in held:
                found.setdefault((news.kind, news.subject), news)
    if paper.retracted:
        found.setdefault((RETRACTED, ""), News(kind=RETRACTED, subject="", message="It was retracted."))
    return list(found.values())


def publication(paper: HeldPaper, answers: Answers, held: set[str]) -> list[News]:
    """Nothing if the library has the published paper, or knew its DOI before a service gave it."""
    doi = answers.published_doi(paper)
    is_from_service = any(Pair("doi", origin) in paper.origins for origin in _SERVICE_ORIGINS)
    was_known = doi == canonical(paper.doi or "") and not is_from_service
    if not doi or doi in held or doi in answers.additions or was_known:
        return []
    return [News(kind=PUBLISHED, subject=doi, message=f"It was published as {doi}.", link=url_of(doi), identifier=doi)]


def new_versions(stage: StageContext, paper: HeldPaper, answers: Answers) -> Iterator[News]:
    for question in paper.questions:
        records = answers.records(paper, question) if question.service != CROSSREF else []
        latest = max(reversed(records), key=_version_of, default=None)
        if latest and _version_of(latest) > 1 and (comparison := _comparison(stage, paper, question, latest)):
            posted = f" on {latest.posted}" if latest.posted else ""
            version = _version_of(latest)
            yield News(
                kind=NEW_VERSION,
                subject=f"{question.identifier}v{version}",
                message=f"A new version, v{version}, was posted{posted}. {comparison}",
                link=url_of(question.identifier),
                identifier=question.identifier,
            )


def _notice(update: Update, who: str) -> News | None:
    if update.type not in _UPDATES:
        return None
    kind, what = _UPDATES[update.type]
    doi = canonical(update.doi or "")
    when = f" ({update.day})" if update.day else ""
    where = f" See {doi}." if doi else ""
    return News(
        kind=kind,
        subject="" if kind == RETRACTED else doi or f"{update.type} {update.day}",
        message=f"{who} {what}{when}.{where}",
        link=url_of(doi) if doi else None,
        identifier=doi if kind == NEW_VERSION else None,
    )


def _version_of(record: Metadata) -> int:
    return record.version or arxiv_version(record.arxiv_id)


def _comparison(stage: StageContext, paper: HeldPaper, question: Question, latest: Metadata) -> str | None:
    """What the library has in place of the latest version, or None if there is no reason to think it older."""
    held = _held_version(stage, paper, question)
    if held.version:
        return f"You have v{held.version}." if held.version < _version_of(latest) else None
    if held.day and latest.posted:
        is_older = held.day < _day_before(latest.posted)
        return f"You have the version of {held.day}." if is_older else None
    is_preprint_pdf = paper.holds == "full text" and question.service != ARXIV
    if is_preprint_pdf:
        return "Your PDF does not say which version it is."
    came_later = latest.posted and paper.added and latest.posted > paper.added[:10]
    return "That was after you added it." if came_later else None


def _day_before(day: str) -> str:
    try:
        return (date.fromisoformat(day) - _SAME_VERSION).isoformat()
    except ValueError:
        return day


def _held_version(stage: StageContext, paper: HeldPaper, question: Question) -> PostingStamp:
    if paper.version or paper.posted or question.service == ARXIV or not paper.reading_key:
        return PostingStamp(paper.version, paper.posted)
    # An earlier release read the PDF, and did not look for its stamp.
    reading = stage.batches(READINGS).get([paper.reading_key]).get(paper.reading_key)
    return posting_stamp("\n".join(reading.texts[:2]) if reading else "")
