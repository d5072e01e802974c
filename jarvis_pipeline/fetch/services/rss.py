"""Reading an RSS or Atom feed. All of its text is untrusted HTML."""

import datetime
import io
import re
from typing import Any
from urllib.parse import parse_qsl, unquote_plus, urljoin, urlsplit
from xml.sax import SAXException

import feedparser

from jarvis_core.errors import JarvisError
from jarvis_core.model.identifiers import as_arxiv_id, as_doi, canonical_ids, doi_in_url
from jarvis_core.text.names import split_names
from jarvis_pipeline import calendar_days
from jarvis_pipeline.fetch.services.biorxiv import unversioned_doi
from jarvis_pipeline.fetch.services.http import Reply, reading_reply
from jarvis_pipeline.fetch.services.markup import unmarked
from jarvis_pipeline.fetch.services.records import bibliography_of
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import FeedPaper, Metadata

MAX_MB = 20
# Some sites write a missing date as zeros, or as the start of 1970.
_EARLIEST_YEAR = 1971
MAX_ABSTRACT_CHARACTERS = 5_000
_SHORTEST_TOKEN = 8
_FEED_END = re.compile(rb"</(?:rss|(?:\w+:)?feed|rdf:RDF)\s*>", re.I)
_BREAK = re.compile(r"</?(?:p|br|div|li|h\d)\b[^<>]*>", re.I)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.I)
_AUTHORS_LINE = re.compile(r"Author(?:s|\(s\))?: (.+)")
# What publishers put in a description beside the abstract, or in place of one.
_DETAILS_LINE = re.compile(r"(?:Publication date|Source|Author(?:s|\(s\))?):|Volume \d+, |\W*$")
_TRACKING = re.compile(r"[?&](?:utm_\w+|dgcid|af|rss|rss_ref|ref)=[^&#]*")


def parse_items(reply: Reply) -> list[FeedPaper]:
    if len(reply.body) > MAX_MB * 2**20:
        raise JarvisError(f"it is larger than {MAX_MB} MB.")
    with reading_reply("The site"):
        # Given bytes, feedparser would try them as a file's name first.
        parsed = feedparser.parse(io.BytesIO(reply.body), response_headers={"content-type": reply.content_type})
        if not parsed.get("version"):
            raise JarvisError("it sent a web page and no feed, perhaps a check for robots.")
        # feedparser forgives the stray `&` of many feeds, and would forgive a missing half too.
        if isinstance(parsed.get("bozo_exception"), SAXException) and not _FEED_END.search(reply.body):
            raise JarvisError("the feed was cut short. Try again later.")
        title = _plain(parsed.feed.get("prism_publicationname") or parsed.feed.get("title"))
        venue = title.removeprefix("ScienceDirect Publication: ")
        return [_item(entry, reply.requested, venue) for entry in parsed.entries]


def _item(entry: Any, feed_url: str, venue: str) -> FeedPaper:
    # The query can hold a token.
    shown_url = feed_url.partition("?")[0]
    link = _web_address(shown_url, _without_tokens(entry.get("link", ""), feed_url))
    doi = _doi(entry, link or "")
    arxiv_id = as_arxiv_id(link or "") or as_arxiv_id(doi or "")
    lines = [_plain(line) for line in _BREAK.split(entry.get("summary", ""))]
    abstract = " ".join(line for line in lines if not _DETAILS_LINE.match(line))
    today = calendar_days.today_in_utc()
    dated = _date(entry)
    is_preprint = bool(arxiv_id) or bool(doi and unversioned_doi(doi))
    metadata = Metadata(
        origin="rss",
        title=_title(entry),
        authors=_authors(entry, lines),
        year=dated.year if dated else None,
        abstract=abstract[:MAX_ABSTRACT_CHARACTERS] or None,
        doi=doi,
        arxiv_id=arxiv_id,
        bibliography=[] if is_preprint else bibliography_of(type="article", journal=venue),
    )
    identifiers = canonical_ids(arxiv_id, doi, link)
    return FeedPaper(
        id=identifiers[0] if identifiers else _own_id(entry, feed_url),
        server="RSS",
        day=str(min(dated or today, today)),
        metadata=metadata,
        is_published=not is_preprint,
        same_as=identifiers[1:],
        link=link or (None if identifiers else shown_url),
    )


def _title(entry: Any) -> str | None:
    """Atom says which titles are plain text, in which `<` opens no tag."""
    title = entry.get("title", "")
    is_plain = entry.get("title_detail", {}).get("type") == "text/plain"
    return unmarked(title) if is_plain else _plain(title) or None


def _date(entry: Any) -> datetime.date | None:
    # Asked for a missing `updated_parsed`, feedparser's own `get` warns.
    parts = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
    return datetime.date(*parts[:3]) if parts and parts[0] >= _EARLIEST_YEAR else None


def _without_tokens(link: str, feed_url: str) -> str:
    """The link without the parameters that repeat a long value of the feed's own address."""
    tokens = {value for _, value in parse_qsl(feed_url.partition("?")[2]) if len(value) >= _SHORTEST_TOKEN}
    page, hash_sign, fragment = link.partition("#")
    address, _, query = page.partition("?")
    kept = [pair for pair in query.split("&") if unquote_plus(pair.partition("=")[2]) not in tokens]
    return f"{address}?{'&'.join(kept)}".removesuffix("?") + hash_sign + fragment


def _web_address(feed_url: str, link: str) -> str | None:
    """A link that runs a script or opens a file is dropped."""
    try:
        address = urljoin(feed_url, link.strip())
        return address if link and urlsplit(address).scheme in ("http", "https") else None
    except ValueError:
        return None


def _doi(entry: Any, link: str) -> str | None:
    for name in ("prism_doi", "dc_identifier", "id"):
        if doi := as_doi(entry.get(name, "").removeprefix("info:doi/").partition("?")[0]):
            return doi
    return doi_in_url(link)


def _own_id(entry: Any, feed_url: str) -> str:
    """An entry's id that is no URL, such as `17`, means something only in its feed."""
    entry_id = entry.get("id") or entry.get("link") or entry.get("title", "")
    scope = "" if "://" in entry_id else feed_url
    return f"rss:{key_of(scope, _TRACKING.sub('', entry_id))[:12]}"


def _authors(entry: Any, description_lines: list[str]) -> list[str]:
    lists = [_plain(author.get("name")) for author in entry.get("authors", [])]
    if not any(lists):
        lists = [match[1] for match in map(_AUTHORS_LINE.match, description_lines) if match]
    return [name for listed in lists for name in split_names(listed)]


def _plain(text: str | None) -> str:
    return unmarked(_TAG.sub("", text or "")) or ""
