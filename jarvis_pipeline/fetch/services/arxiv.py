"""arXiv's API, by plain HTTP: the `arxiv` client has no timeout, and takes a garbled reply for "no results"."""

import datetime
from urllib.parse import urlencode
from xml.etree import ElementTree

from jarvis_core.errors import JarvisError
from jarvis_core.model.identifiers import arxiv_version, as_arxiv_id, as_doi, unversioned
from jarvis_core.settings.model import Services
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.http import Paper, Reply, StatusError, call_service
from jarvis_pipeline.fetch.services.markup import unmarked, without_tex
from jarvis_pipeline.store.records import FeedPage, Metadata, Preprint, Reference

PAUSE_SECONDS = 3.0
PAGE_SIZE = 500
_NAMES = {
    "": "http://www.w3.org/2005/Atom",
    "arxiv": "http://arxiv.org/schemas/atom",
    "search": "http://a9.com/-/spec/opensearch/1.1/",
}


def arxiv_paper(stage: StageContext, arxiv_id: str) -> Paper | None:
    try:
        found = parse_feed(_get(stage, f"/api/query?{urlencode({'id_list': arxiv_id})}").body).preprints
    except StatusError as error:
        if error.status == 400:
            return None
        raise
    return next((as_paper(stage, one) for one in found if one.id == unversioned(arxiv_id)), None)


def arxiv_page(stage: StageContext, category: str, first: datetime.date, last: datetime.date, offset: int) -> FeedPage:
    # Oldest first, so that an announcement between two pages moves few papers.
    query = {
        "search_query": f"cat:{category} AND submittedDate:[{first:%Y%m%d}0000 TO {last:%Y%m%d}2359]",
        "start": offset,
        "max_results": PAGE_SIZE,
        "sortBy": "submittedDate",
        "sortOrder": "ascending",
    }
    return parse_feed(_get(stage, f"/api/query?{urlencode(query)}").body)


def as_paper(stage: StageContext, preprint: Preprint) -> Paper:
    versioned = preprint.metadata.arxiv_id
    reference = Reference(key=preprint.id, source=f"https://arxiv.org/abs/{versioned}", metadata=preprint.metadata)
    url = pdf_url(stage.settings.services, versioned or preprint.id)
    return Paper(reference, lambda: call_service(stage.home, "arxiv", url, pause=PAUSE_SECONDS))


def pdf_url(services: Services, arxiv_id: str) -> str:
    """The API's own host is known to cut PDFs short, so they come from the main site. A mirror serves both."""
    api = services.arxiv_url.rstrip("/")
    is_arxivs_own = api.partition("://")[2] == Services().arxiv_url.partition("://")[2]
    site = "https://arxiv.org" if is_arxivs_own else api
    return f"{site}/pdf/{arxiv_id}"


def parse_feed(body: bytes) -> FeedPage:
    try:
        feed = ElementTree.fromstring(body)
    except ElementTree.ParseError:
        feed = None
    if feed is None or not feed.tag.endswith("}feed"):
        raise JarvisError("arXiv's reply was not a feed. Try again later.")
    if "/api/errors" in feed.findtext("entry/id", "", _NAMES):
        raise JarvisError(f"arXiv says: {one_line(feed.findtext('entry/summary', '', _NAMES))}.")
    total = feed.findtext("search:totalResults", "", _NAMES).strip()
    preprints = list(filter(None, map(_preprint, feed.findall("entry", _NAMES))))
    return FeedPage(preprints, int(total) if total.isdecimal() else len(preprints))


def _get(stage: StageContext, path: str) -> Reply:
    return call_service(stage.home, "arxiv", stage.settings.services.arxiv_url.rstrip("/") + path, pause=PAUSE_SECONDS)


def _preprint(entry: ElementTree.Element) -> Preprint | None:
    def text(name: str) -> str:
        return one_line(entry.findtext(name, "", _NAMES))

    day, versioned = text("published")[:10], as_arxiv_id(text("id"))
    if not (versioned and day[:4].isdecimal()):
        return None
    metadata = Metadata(
        origin="arxiv",
        title=unmarked(text("title")),
        authors=[one_line(name.text or "") for name in entry.findall("author/name", _NAMES)],
        year=int(day[:4]),
        abstract=without_tex(unmarked(text("summary"))),
        doi=as_doi(text("arxiv:doi").partition(" ")[0]),
        arxiv_id=versioned,
    )
    version = arxiv_version(versioned)
    return Preprint(id=unversioned(versioned), version=version, server="arXiv", day=day, metadata=metadata)
