"""PubMed's E-utilities."""

import datetime
import json
from dataclasses import dataclass
from urllib.parse import urlencode

from jarvis_core.errors import JarvisError
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.http import Paper, Service, call_service, reading_reply
from jarvis_pipeline.fetch.services.pubmed_records import parse_records
from jarvis_pipeline.fetch.services.records import as_record
from jarvis_pipeline.store.records import FeedPaper

SERVICE = Service("PubMed", "pubmed_url", "/entrez/eutils/esearch.fcgi?db=pubmed&term=malaria&retmode=json&retmax=1")
PAUSE_SECONDS = 0.34
"""PubMed allows three requests a second, and ten with a key."""
MAX_HITS = 9_999
"""No search gives more, however it is paged."""
RECORDS_PER_CALL = 200
_IDS_PER_CALL = 5_000


@dataclass(frozen=True)
class Search:
    query: str
    date_type: str
    first: datetime.date
    last: datetime.date


@dataclass(frozen=True)
class SearchPage:
    pmids: list[str]
    total: int


def search_page(stage: StageContext, search: Search, offset: int) -> SearchPage:
    parameters = {
        "term": search.query,
        "datetype": search.date_type,
        "mindate": f"{search.first:%Y/%m/%d}",
        "maxdate": f"{search.last:%Y/%m/%d}",
        "retmode": "json",
        "retstart": str(offset),
        "retmax": str(min(_IDS_PER_CALL, MAX_HITS - offset)),
    }
    body = _get(stage, "esearch", parameters)
    with reading_reply("PubMed"):
        # Its errors hold raw line breaks.
        result = json.loads(body, strict=False)["esearchresult"]
        if "ERROR" in result:
            said = Redactor(stage.home).error(one_line(result["ERROR"]))
            raise JarvisError(f"PubMed says: {said[:200].rstrip('.')}.")
        return SearchPage([str(int(pmid)) for pmid in result["idlist"]], int(result["count"]))


def records(stage: StageContext, pmids: list[str]) -> list[FeedPaper]:
    """The records that PubMed has among at most `RECORDS_PER_CALL` ids."""
    return parse_records(_get(stage, "efetch", {"retmode": "xml", "id": ",".join(pmids)}))


def pubmed_paper(stage: StageContext, pmid: str) -> Paper | None:
    matches = [record for record in records(stage, [pmid]) if record.id == f"pmid:{pmid}"]
    return as_record(matches[0]) if matches else None


def _get(stage: StageContext, utility: str, parameters: dict[str, str]) -> bytes:
    secret = stage.settings.auth.ncbi_api_key
    key = secret.get_secret_value() if secret else ""
    query = {"db": "pubmed", **parameters, "tool": "jarvis-library"}
    if key:
        query["api_key"] = key
    url = f"{stage.settings.services.pubmed_url.rstrip('/')}/entrez/eutils/{utility}.fcgi?{urlencode(query, safe=',/')}"
    return call_service(stage.home, "pubmed", url, pause=PAUSE_SECONDS / 3 if key else PAUSE_SECONDS).body
