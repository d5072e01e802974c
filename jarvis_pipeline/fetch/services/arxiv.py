"""One paper from arXiv."""

from urllib.parse import urlencode
from xml.etree import ElementTree

from jarvis_core.errors import JarvisError
from jarvis_core.identifiers import as_arxiv_id, as_doi, unversioned
from jarvis_core.text import one_line
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.fetch.services.http import Paper, Reply, StatusError, call_service
from jarvis_pipeline.records import Metadata, Reference

PAUSE_SECONDS = 3.0
_NAMES = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}


def arxiv_paper(bench: Bench, arxiv_id: str) -> Paper | None:
    # Plain HTTP, because the `arxiv` client has no timeout and takes a garbled reply for "no such paper".
    def get(path: str) -> Reply:
        return call_service(
            bench.home, "arxiv", bench.settings.services.arxiv_url.rstrip("/") + path, pause=PAUSE_SECONDS
        )

    try:
        found = parse_feed(get(f"/api/query?{urlencode({'id_list': arxiv_id})}").body)
    except StatusError as error:
        if error.status == 400:
            return None
        raise
    metadata = next((one for one in found if unversioned(one.arxiv_id or "") == unversioned(arxiv_id)), None)
    if metadata is None:
        return None
    reference = Reference(
        key=unversioned(arxiv_id), source=f"https://arxiv.org/abs/{metadata.arxiv_id}", metadata=metadata
    )
    return Paper(reference, lambda: get(f"/pdf/{metadata.arxiv_id}"))


def parse_feed(body: bytes) -> list[Metadata]:
    try:
        feed = ElementTree.fromstring(body)
    except ElementTree.ParseError:
        feed = None
    if feed is None or not feed.tag.endswith("}feed"):
        raise JarvisError("arXiv's reply was not a feed. Try again later.")
    return [_metadata(entry) for entry in feed.findall("entry", _NAMES) if entry.find("published", _NAMES) is not None]


def _metadata(entry: ElementTree.Element) -> Metadata:
    def text(name: str) -> str:
        return one_line(entry.findtext(name, "", _NAMES))

    year = text("published")[:4]
    return Metadata(
        origin="arxiv",
        title=text("title") or None,
        authors=[one_line(name.text or "") for name in entry.findall("author/name", _NAMES)],
        year=int(year) if year.isdecimal() else None,
        abstract=text("summary") or None,
        doi=as_doi(text("arxiv:doi").partition(" ")[0]),
        arxiv_id=as_arxiv_id(text("id")),
    )
