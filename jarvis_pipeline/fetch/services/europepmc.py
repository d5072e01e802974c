"""Europe PMC: a paper by its PMCID, links to open PDFs, and the abstracts that Crossref lacks."""

import html
import json
from typing import Any
from urllib.parse import urlencode

from jarvis_core.errors import JarvisError
from jarvis_core.model.identifiers import as_doi
from jarvis_core.model.people import Person, names_of
from jarvis_core.text.names import person_from_parts
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.http import Paper, Service, call_service, reading_reply
from jarvis_pipeline.fetch.services.markup import unmarked
from jarvis_pipeline.fetch.services.records import bibliography_of, record_only, whole_range, without_full_stop
from jarvis_pipeline.store.records import Metadata

_SEARCH = "/europepmc/webservices/rest/search"
SERVICE = Service("Europe PMC", "europepmc_url", f"{_SEARCH}?query=malaria&format=json&pageSize=1")
PAUSE_SECONDS = 0.1
_DOIS_PER_CALL = 25
_FREE_TO_READ = ("OA", "F")


def europepmc_paper(stage: StageContext, pmcid: str) -> Paper | None:
    with reading_reply(SERVICE.name):
        matches = [result for result in _search(stage, f"PMCID:{pmcid}") if result.get("pmcid") == pmcid]
        return record_only(result_metadata(matches[0]), pmcid.lower()) if matches else None


def pdf_urls(stage: StageContext, metadata: Metadata) -> list[str]:
    if pmcid := metadata.field_value("pmcid"):
        query = f"PMCID:{pmcid}"
    elif pmid := metadata.field_value("pmid"):
        query = f"EXT_ID:{pmid} AND SRC:MED"
    elif metadata.doi:
        query = _doi_query(metadata.doi)
    else:
        return []
    with reading_reply(SERVICE.name):
        links = [link for result in _search(stage, query) for link in _listed(result, "fullTextUrl")]
        free = [link for link in links if link.get("availabilityCode") in _FREE_TO_READ]
        return [link["url"] for link in free if link.get("documentStyle") == "pdf"]


def abstracts(stage: StageContext, dois: list[str]) -> dict[str, str]:
    """The abstracts that it has, by DOI in lower case."""
    found = {}
    with reading_reply(SERVICE.name):
        for start in range(0, len(dois), _DOIS_PER_CALL):
            for result in _search(stage, " OR ".join(map(_doi_query, dois[start : start + _DOIS_PER_CALL]))):
                if abstract := _plain(result.get("abstractText")):
                    found[result.get("doi", "").lower()] = abstract
    return found


def result_metadata(result: dict[str, Any]) -> Metadata:
    issue = result.get("journalInfo", {})
    authors = [person for person in map(_person, _listed(result, "author")) if person.name]
    return Metadata(
        origin="europepmc",
        title=without_full_stop(_plain(result.get("title"))),
        authors=names_of(authors),
        people=authors,
        year=int(result["pubYear"]) if result.get("pubYear") else None,
        abstract=_plain(result.get("abstractText")),
        doi=as_doi(result.get("doi", "")),
        retracted="retracted publication" in map(str.lower, _listed(result, "pubType")),
        bibliography=bibliography_of(
            type="article" if issue else "misc",
            journal=_plain(issue.get("journal", {}).get("title")),
            volume=issue.get("volume"),
            number=issue.get("issue"),
            pages=whole_range(result.get("pageInfo")),
            pmid=result.get("pmid"),
            pmcid=result.get("pmcid"),
        ),
    )


def _search(stage: StageContext, query: str) -> list[dict[str, Any]]:
    parameters = urlencode({"query": query, "format": "json", "resultType": "core", "pageSize": 4 * _DOIS_PER_CALL})
    url = f"{stage.settings.services.europepmc_url.rstrip('/')}{_SEARCH}?{parameters}"
    reply = json.loads(call_service(stage.home, "europepmc", url, pause=PAUSE_SECONDS).body)
    if "errCode" in reply:
        raise JarvisError(f"Europe PMC says: {one_line(str(reply.get('errMsg')))[:200].rstrip('.')}.")
    return list(reply["resultList"]["result"])


def _doi_query(doi: str) -> str:
    escaped = doi.replace("\\", "\\\\").replace('"', '\\"')
    return f'DOI:"{escaped}"'


def _listed(result: dict[str, Any], name: str) -> list[Any]:
    """Each list is wrapped, as in `{"authorList": {"author": […]}}`."""
    return list(result.get(f"{name}List", {}).get(name, []))


def _person(author: dict[str, Any]) -> Person:
    if group := author.get("collectiveName"):
        return Person(organisation=one_line(group))
    return person_from_parts(author.get("lastName", ""), author.get("firstName") or author.get("initials", ""))


def _plain(text: str | None) -> str | None:
    """Its HTML is sometimes escaped."""
    return unmarked(html.unescape(text or ""))
