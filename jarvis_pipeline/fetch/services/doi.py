"""A DOI of any agency, such as DataCite, through the resolver's content negotiation."""

import json
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from jarvis_core.errors import JarvisError
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.crossref import work_metadata
from jarvis_pipeline.fetch.services.http import Paper, StatusError, call_service, reading_reply
from jarvis_pipeline.fetch.services.records import record_only

PAUSE_SECONDS = 0.2
_CSL_JSON = "application/vnd.citationstyles.csl+json"
# Crossref's records are CSL too, apart from these names.
_CROSSREF_TYPES = {
    "article-journal": "journal-article",
    "paper-conference": "proceedings-article",
    "chapter": "book-chapter",
    "thesis": "dissertation",
}


def doi_paper(stage: StageContext, doi: str) -> Paper | None:
    url = f"{stage.settings.services.doi_url.rstrip('/')}/{quote(doi)}"
    try:
        reply = call_service(stage.home, "doi", url, pause=PAUSE_SECONDS, accept=_CSL_JSON)
    except StatusError as error:
        if error.status in (400, 404):
            return None
        raise
    if "json" not in reply.content_type:
        raise JarvisError("its registration agency gives a web page and no record. Add the PDF, or that page's URL.")
    with reading_reply("doi.org"):
        metadata = work_metadata(_as_crossref(json.loads(reply.body)), doi)
    # DataCite writes its DOIs in capitals.
    return record_only(replace(metadata, origin="doi", doi=doi), doi.lower())


def _as_crossref(item: dict[str, Any]) -> dict[str, Any]:
    people = {
        role: [{"name": person.get("literal"), **person} for person in item.get(role) or []]
        for role in ("author", "editor")
    }
    return item | people | {"type": _CROSSREF_TYPES.get(item.get("type", ""), item.get("type"))}
