"""The API that bioRxiv and medRxiv share."""

import datetime
import json
import re
from typing import Any
from urllib.parse import urlencode

from jarvis_core.errors import JarvisError
from jarvis_core.model.alerts import is_preprint_id
from jarvis_core.model.documents import Pair
from jarvis_core.model.identifiers import as_doi
from jarvis_core.model.people import Person, names_of
from jarvis_core.settings.model import Services
from jarvis_core.text.names import given_family, parse_person
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.http import Paper, Service, call_service, download
from jarvis_pipeline.fetch.services.markup import plain_abstract
from jarvis_pipeline.store.records import FeedPage, FeedPaper, Metadata, Reference, Update

SERVICE = Service("bioRxiv", "biorxiv_url", "/details/biorxiv/10.1101/172627/na/json")
SERVERS = ("bioRxiv", "medRxiv")
PAUSE_SECONDS = 0.2
_NOTHING = re.compile(r"no \w+ found|not recognizable", re.I)


def unversioned_doi(doi: str) -> str | None:
    """The DOI without a `v2`, if it is bioRxiv's or medRxiv's. Cold Spring Harbor's journals share their prefix."""
    plain = re.sub(r"v\d+$", "", doi)
    return plain if plain.startswith("10.") and is_preprint_id(plain) else None


def biorxiv_paper(stage: StageContext, doi: str) -> Paper | None:
    """The latest version. The two servers share their DOI prefixes, so both may have to be asked."""
    for server in SERVERS:
        if found := _details(stage, server, f"{doi}/na/json").preprints:
            return as_paper(stage, max(found, key=lambda preprint: preprint.version))
    return None


def biorxiv_page(
    stage: StageContext, server: str, category: str | None, first: datetime.date, last: datetime.date, offset: int
) -> FeedPage:
    query = f"?{urlencode({'category': '_'.join(category.lower().split())})}" if category else ""
    return _details(stage, server, f"{first}/{last}/{offset}/json{query}")


def as_paper(stage: StageContext, preprint: FeedPaper) -> Paper:
    api = stage.settings.services.biorxiv_url.rstrip("/")
    host = f"https://www.{preprint.server.lower()}.org" if api == Services().biorxiv_url else api
    reference = Reference(key=preprint.id, source=preprint.url, metadata=preprint.metadata)
    return Paper(reference, lambda: download(f"{host}/content/{preprint.id}v{preprint.version}.full.pdf"))


def parse_details(body: bytes, server: str) -> FeedPage:
    try:
        reply = json.loads(body)
        message: dict[str, Any] = next(iter(reply.get("messages") or ()), {})
        preprints = [_preprint(row, server) for row in reply["collection"]]
        status, total = message.get("status", "ok"), int(message.get("total", len(preprints)))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise JarvisError(f"the reply of {server} could not be read. Try again later.") from error
    # It reports a bad request under 200 too.
    if status != "ok" and not _NOTHING.search(status):
        raise JarvisError(f"{server} says: {one_line(status)[:200].rstrip('.')}.")
    return FeedPage(preprints, total)


def _details(stage: StageContext, server: str, path: str) -> FeedPage:
    url = f"{stage.settings.services.biorxiv_url.rstrip('/')}/details/{server.lower()}/{path}"
    return parse_details(call_service(stage.home, "biorxiv", url, pause=PAUSE_SECONDS).body, server)


def _preprint(row: dict[str, Any], server: str) -> FeedPaper:
    doi = one_line(row["doi"])
    authors = [_person(name) for name in (row.get("authors") or "").split(";") if name.strip(", ")]
    day = row["date"][:10]
    published_doi = as_doi(row.get("published") or "")
    is_withdrawn = (row.get("type") or "").lower() == "withdrawn"
    metadata = Metadata(
        origin="biorxiv",
        title=plain_abstract(row.get("title")),
        authors=names_of(authors),
        year=int(row["date"][:4]),
        abstract=plain_abstract(row.get("abstract")),
        doi=doi,
        bibliography=[Pair("type", "misc"), Pair("howpublished", server)],
        people=authors,
        updates=[Update(type="withdrawal", day=day)] if is_withdrawn else [],
        version=int(row["version"]),
        posted=day,
        published_doi=published_doi,
    )
    return FeedPaper(
        id=doi.lower(),
        version=int(row["version"]),
        server=server,
        day=day,
        metadata=metadata,
        published_doi=published_doi,
    )


def _person(name: str) -> Person:
    """The API writes `Family, Given`, and inverts a consortium's name as if it were a person's."""
    person = parse_person(name)
    return Person(organisation=given_family(name)) if person.organisation else person
