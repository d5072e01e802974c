"""OpenAlex: where a work is open, and which works cite it."""

import datetime
import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from jarvis_core.model.identifiers import as_arxiv_id, as_doi, as_pmid, canonical_ids
from jarvis_core.model.people import names_of
from jarvis_core.text.names import parse_person
from jarvis_core.text.strings import one_line
from jarvis_pipeline import calendar_days
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.http import Service, StatusError, call_service, reading_reply
from jarvis_pipeline.fetch.services.markup import unmarked
from jarvis_pipeline.fetch.services.records import bibliography_of
from jarvis_pipeline.store.records import FeedPaper, Metadata

SERVICE = Service("OpenAlex", "openalex_url", "/works/doi:10.7554/eLife.00353")
PAUSE_SECONDS = 0.1
IDS_PER_FILTER = 100
_PAGE_SIZE = 100


@dataclass(frozen=True)
class OpenAlexWork:
    id: str
    """Such as `W2109415576`."""
    citations: int
    pdf_urls: list[str]


@dataclass(frozen=True)
class CitingPage:
    papers: list[FeedPaper]
    total: int
    next_cursor: str | None


def find_work(stage: StageContext, identifier: str) -> OpenAlexWork | None:
    """The work with this DOI or arXiv id. Such a look-up costs nothing of the daily quota."""
    doi = as_doi(identifier) or f"10.48550/arxiv.{identifier}"
    try:
        with reading_reply(SERVICE.name):
            work = _get(stage, f"/works/doi:{quote(doi)}", {})
            locations = filter(None, (work.get("best_oa_location"), *(work.get("locations") or [])))
            urls = [place["pdf_url"] for place in locations if place.get("is_oa", True) and place.get("pdf_url")]
            return OpenAlexWork(_short_id(work["id"]), int(work.get("cited_by_count") or 0), urls)
    except StatusError as error:
        if error.status == 404:
            return None
        raise


def citing_page(stage: StageContext, cited: dict[str, str], since: datetime.date, cursor: str) -> CitingPage:
    """Works that cite one of `cited`, which gives our own identifier for each of at most `IDS_PER_FILTER` ids."""
    filters = f"cites:{'|'.join(cited)},from_publication_date:{since}"
    with reading_reply(SERVICE.name):
        reply = _get(stage, "/works", {"filter": filters, "per_page": str(_PAGE_SIZE), "cursor": cursor})
        papers = [parse_work(work, cited) for work in reply["results"]]
        return CitingPage(papers, int(reply["meta"]["count"]), reply["meta"].get("next_cursor"))


def parse_work(work: dict[str, Any], cited: dict[str, str]) -> FeedPaper:
    doi = as_doi(work.get("doi") or "")
    pmid = as_pmid((work.get("ids") or {}).get("pmid") or "")
    identifiers = canonical_ids(doi, f"pmid:{pmid}")
    is_published = work.get("type") != "preprint"
    source = (work.get("primary_location") or {}).get("source") or {}
    names = (credit["author"].get("display_name") or "" for credit in work.get("authorships") or [])
    metadata = Metadata(
        origin="openalex",
        title=unmarked(work.get("title")),
        authors=names_of([parse_person(one_line(name)) for name in names if name.strip()]),
        year=work.get("publication_year"),
        abstract=_abstract(work.get("abstract_inverted_index") or {}),
        doi=doi,
        arxiv_id=as_arxiv_id(doi or ""),
        bibliography=bibliography_of(
            type="article" if is_published else "misc",
            journal=unmarked(source.get("display_name")) if is_published else None,
            pmid=pmid,
        ),
    )
    work_id = _short_id(work["id"])
    referenced = map(_short_id, work.get("referenced_works") or [])
    today = str(calendar_days.today_in_utc())
    return FeedPaper(
        id=identifiers[0] if identifiers else f"openalex:{work_id}",
        server=SERVICE.name,
        day=min(work.get("publication_date") or today, today),
        metadata=metadata,
        is_published=is_published,
        is_notice=work.get("type") in ("erratum", "retraction", "paratext"),
        same_as=identifiers[1:],
        cites=[cited[cited_id] for cited_id in referenced if cited_id in cited],
        link=None if identifiers else f"https://openalex.org/{quote(work_id)}",
    )


def _get(stage: StageContext, path: str, parameters: dict[str, str]) -> Any:
    secret = stage.settings.auth.openalex_api_key
    # A blank key is refused.
    if secret and secret.get_secret_value():
        parameters = parameters | {"api_key": secret.get_secret_value()}
    query = f"?{urlencode(parameters, safe=':,*')}" if parameters else ""
    url = f"{stage.settings.services.openalex_url.rstrip('/')}{path}{query}"
    return json.loads(call_service(stage.home, "openalex", url, pause=PAUSE_SECONDS).body)


def _short_id(url: str) -> str:
    return url.rpartition("/")[2]


def _abstract(positions_by_word: dict[str, list[int]]) -> str | None:
    words = {position: word for word, positions in positions_by_word.items() for position in positions}
    return unmarked(" ".join(words[position] for position in sorted(words)))
