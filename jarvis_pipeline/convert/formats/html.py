"""Reading the article in a web page, unless the page is a login or a paywall."""

import re

import trafilatura
from bs4 import BeautifulSoup

from jarvis_core.errors import UnreadableError
from jarvis_core.model.identifiers import as_arxiv_id, as_doi
from jarvis_core.text.names import given_family
from jarvis_core.text.strings import one_line
from jarvis_pipeline.convert.formats.common import reading_of
from jarvis_pipeline.store.records import Metadata
from jarvis_pipeline.store.tables.readings import Reading

_WALL_WORDS = re.compile(
    r"(?:sign|log) ?-?in (?:to|with|via|through|required)|please (?:sign|log) ?in|"
    r"(?:subscribe|register) to (?:continue|read|view|access)|"
    r"(?:purchase|buy|rent) (?:this |the )?(?:article|pdf|access)|"
    r"(?:institutional|get full|do not have|don.t have) access|"
    r"access (?:denied|through your)|subscri\w+ (?:only|required|content)|requires a subscription|already a subscriber|"
    r"enable (?:javascript|cookies)|verify(?:ing)? (?:that )?you are (?:a )?human|"
    r"checking your browser|just a moment\.\.\.",
    re.I,
)
_WALL_TITLE = re.compile(r"(?:^|[|–—-] )(?:sign|log) ?-?in(?:$| to | [|–—-])", re.I)
# An article can have a login box beside it, so only a page with little else counts as a wall.
_WALL_LENGTH = 2500


def read(data: bytes) -> Reading:
    if b"\0" in data[:1024] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UnreadableError("it is not a web page. Give it its real extension.")
    soup = BeautifulSoup(data, "lxml")
    text = trafilatura.extract(str(soup), output_format="markdown", include_comments=False)
    text = text or (soup.body or soup).get_text(" ", strip=True)
    title = one_line(soup.title.get_text()) if soup.title else ""
    asks_password = soup.find("input", {"type": "password"}) is not None and len(text) < _WALL_LENGTH / 5
    says_so = _WALL_WORDS.search(f"{title}\n{text}") or _WALL_TITLE.search(title) or soup.select_one("[class*=paywall]")
    if len(text) < _WALL_LENGTH and (asks_password or says_so):
        raise UnreadableError("it is a login or paywall page. Save the article from your browser and add that file.")
    return reading_of(text, _metadata(soup, title))


def _metadata(soup: BeautifulSoup, title: str) -> Metadata:
    def values(*names: str) -> list[str]:
        attributes = [{key: name} for name in names for key in ("name", "property")]
        tags = [tag for attribute in attributes for tag in soup.find_all("meta", dict(attribute))]
        contents = [one_line(str(tag.get("content", ""))) for tag in tags]
        return [content for content in contents if content]

    dates = " ".join(values("citation_publication_date", "citation_date", "article:published_time"))
    year = re.search(r"\b[12]\d{3}\b", dates)
    return Metadata(
        origin="embedded",
        title=[*values("citation_title", "og:title"), title][0] or None,
        authors=[given_family(name) for name in values("citation_author")] or values("author"),
        year=int(year[0]) if year else None,
        doi=next(map(as_doi, values("citation_doi")), None),
        arxiv_id=next(map(as_arxiv_id, values("citation_arxiv_id")), None),
    )
