"""arXiv's API.

The `arxiv` package writes the searches and reads the entries. The requests are ours, because its client has no
timeout, throttles only itself, and takes a garbled first page for "no results". It offers those two steps apart only
under private names, so `pyproject.toml` pins its minor version, and the tests read recorded replies through it.
"""

import datetime
from urllib.parse import urlencode
from xml.etree import ElementTree

import arxiv

from jarvis_core.errors import JarvisError
from jarvis_core.model.identifiers import arxiv_version, as_arxiv_id, as_doi, unversioned
from jarvis_core.settings.model import Services
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.http import Paper, Service, StatusError, call_service
from jarvis_pipeline.fetch.services.markup import unmarked, without_tex
from jarvis_pipeline.store.records import FeedPage, FeedPaper, Metadata, Reference

SERVICE = Service("arXiv", "arxiv_url", "/api/query?id_list=1706.03762")
PAUSE_SECONDS = 3.0
PAGE_SIZE = 500
_ATOM = "{http://www.w3.org/2005/Atom}"
_UNREADABLE = "arXiv's reply was not a feed. Try again later."


def arxiv_paper(stage: StageContext, arxiv_id: str) -> Paper | None:
    try:
        page = _get(stage, f"{_query_url(stage)}?{urlencode({'id_list': arxiv_id})}")
    except StatusError as error:
        if error.status == 400:
            return None
        raise
    matches = [preprint for preprint in page.preprints if preprint.id == unversioned(arxiv_id)]
    return as_paper(stage, matches[0]) if matches else None


def arxiv_records(stage: StageContext, arxiv_ids: list[str]) -> dict[str, Metadata]:
    """The latest version of several papers, by one request. A paper that the reply leaves out is absent."""
    query = urlencode({"id_list": ",".join(arxiv_ids), "max_results": len(arxiv_ids)})
    try:
        page = _get(stage, f"{_query_url(stage)}?{query}")
    except StatusError as error:
        # One malformed id spoils the whole request.
        if error.status == 400:
            return {}
        raise
    return {preprint.id: preprint.metadata for preprint in page.preprints if preprint.id in arxiv_ids}


def arxiv_page(stage: StageContext, category: str, first: datetime.date, last: datetime.date, offset: int) -> FeedPage:
    # Oldest first, so that an announcement between two pages moves few papers.
    search = arxiv.Search(
        query=f"cat:{category} AND submittedDate:[{first:%Y%m%d}0000 TO {last:%Y%m%d}2359]",
        sort_by=arxiv.SortCriterion.SubmittedDate,
        sort_order=arxiv.SortOrder.Ascending,
    )
    client = arxiv.Client()
    client.query_url_format = _query_url(stage) + "?{}"
    return _get(stage, client._format_url(search, offset, PAGE_SIZE))


def as_paper(stage: StageContext, preprint: FeedPaper) -> Paper:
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
    _require_a_whole_feed(body)
    try:
        feed = arxiv._feed.parse(body)
    except ValueError as error:
        raise JarvisError(_UNREADABLE) from error
    preprints = [preprint for preprint in map(_preprint, feed.results) if preprint]
    return FeedPage(preprints, feed.header.total_results or len(preprints))


def _require_a_whole_feed(body: bytes) -> None:
    """The package's parser would take a cut reply, a web page or arXiv's error entry for a feed with fewer papers."""
    try:
        root = ElementTree.fromstring(body)
    except ElementTree.ParseError as error:
        raise JarvisError(_UNREADABLE) from error
    if root.tag != f"{_ATOM}feed":
        raise JarvisError(_UNREADABLE)
    if "/api/errors" in root.findtext(f"{_ATOM}entry/{_ATOM}id", ""):
        raise JarvisError(f"arXiv says: {one_line(root.findtext(f'{_ATOM}entry/{_ATOM}summary', ''))}.")


def _query_url(stage: StageContext) -> str:
    return stage.settings.services.arxiv_url.rstrip("/") + "/api/query"


def _get(stage: StageContext, url: str) -> FeedPage:
    return parse_feed(call_service(stage.home, "arxiv", url, pause=PAUSE_SECONDS).body)


def _preprint(result: arxiv.Result) -> FeedPaper | None:
    versioned = as_arxiv_id(one_line(result.entry_id))
    if not versioned:
        return None
    doi = as_doi(one_line(result.doi or "").partition(" ")[0])
    metadata = Metadata(
        origin="arxiv",
        title=unmarked(one_line(result.title)),
        authors=[one_line(author.name) for author in result.authors],
        year=result.published.year,
        abstract=without_tex(unmarked(one_line(result.summary))),
        doi=doi,
        arxiv_id=versioned,
        version=arxiv_version(versioned),
        posted=result.updated.date().isoformat(),
        published_doi=doi,
    )
    return FeedPaper(
        id=unversioned(versioned),
        version=arxiv_version(versioned),
        server="arXiv",
        day=result.published.date().isoformat(),
        metadata=metadata,
    )
