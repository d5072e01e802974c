"""Crossref's lists: a journal's new works, and the works that a printed reference may mean."""

import datetime
import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from jarvis_core.model.identifiers import canonical_ids
from jarvis_pipeline import calendar_days
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.crossref import work_metadata
from jarvis_pipeline.fetch.services.http import call_service, reading_reply
from jarvis_pipeline.store.records import FeedPaper, Metadata

PAUSE_SECONDS = 1.0
PAGE_SIZE = 200
_FIELDS = (
    "DOI,ISSN,type,title,subtitle,author,editor,abstract,container-title,volume,issue,page,article-number,publisher,"
    "issued,created,relation,reference,update-to,updated-by"
)
_NOTICES = {"correction", "corrigendum", "erratum", "expression_of_concern", "retraction", "withdrawal"}
_NOT_PAPERS = ("journal", "journal-issue", "journal-volume", "component", "peer-review")
_SAME_WORK = ("has-preprint", "is-preprint-of")
_CANDIDATES = 3


@dataclass(frozen=True)
class JournalPage:
    papers: list[FeedPaper]
    total: int
    next_cursor: str | None
    issns: frozenset[str]
    """The ISSNs that its works give beside one that was asked for."""


def journal_page(
    stage: StageContext, issns: frozenset[str], first: datetime.date, last: datetime.date, cursor: str
) -> JournalPage:
    filters = [*(f"issn:{issn}" for issn in sorted(issns)), f"from-created-date:{first}", f"until-created-date:{last}"]
    parameters = {"filter": ",".join(filters), "rows": str(PAGE_SIZE), "select": _FIELDS, "cursor": cursor}
    return parse_journal_page(_works(stage, parameters), issns)


def parse_journal_page(body: bytes, issns: frozenset[str]) -> JournalPage:
    with reading_reply("Crossref"):
        message = json.loads(body)["message"]
        works = message["items"]
        listed = (work.get("ISSN") or [] for work in works)
        siblings = issns.union(*(own for own in listed if issns.intersection(own)))
        return JournalPage(
            list(map(_paper, works)), int(message["total-results"]), message.get("next-cursor"), siblings
        )


def candidates_for(stage: StageContext, reference: str) -> list[Metadata]:
    """Crossref's best matches, which it gives even when they are wrong."""
    body = _works(stage, {"query.bibliographic": reference, "rows": str(_CANDIDATES)})
    with reading_reply("Crossref"):
        return [work_metadata(work, work["DOI"]) for work in json.loads(body)["message"]["items"]]


def _works(stage: StageContext, parameters: dict[str, str]) -> bytes:
    url = f"{stage.settings.services.crossref_url.rstrip('/')}/works?{urlencode(parameters, safe=':,*')}"
    return call_service(stage.home, "crossref", url, pause=PAUSE_SECONDS).body


def _paper(work: dict[str, Any]) -> FeedPaper:
    relations = work.get("relation") or {}
    updates = {update.get("type") for update in work.get("update-to") or []}
    (created,) = work.get("created", {}).get("date-parts", [None])
    return FeedPaper(
        id=work["DOI"].lower(),
        server="Crossref",
        day=str(datetime.date(*created) if created else calendar_days.today_in_utc()),
        metadata=work_metadata(work, work["DOI"]),
        is_published=work.get("type") != "posted-content",
        is_notice=work.get("type") in _NOT_PAPERS or not work.get("title") or not _NOTICES.isdisjoint(updates),
        same_as=canonical_ids(*(related.get("id") for kind in _SAME_WORK for related in relations.get(kind, []))),
        cites=canonical_ids(*(reference.get("DOI") for reference in work.get("reference") or [])),
    )
