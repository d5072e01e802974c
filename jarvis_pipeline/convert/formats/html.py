"""Reading the article in a web page, unless the page is a login or a paywall."""

import re
from dataclasses import replace
from functools import partial

import trafilatura
from bs4 import BeautifulSoup

from jarvis_core.errors import UnreadableError
from jarvis_core.model.identifiers import as_arxiv_id, as_doi
from jarvis_core.text.names import given_family
from jarvis_core.text.strings import one_line
from jarvis_pipeline.convert.formats.common import reading_of
from jarvis_pipeline.convert.metadata.publication import PREPRINT_SERVER, Publication, page_range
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
    values = partial(_meta_values, soup)
    dates = " ".join(values("citation_publication_date", "citation_date", "article:published_time"))
    year = re.search(r"\b[12]\d{3}\b", dates)
    return Metadata(
        origin="embedded",
        title=[*values("citation_title", "og:title"), title][0] or None,
        authors=[given_family(name) for name in values("citation_author")] or values("author"),
        year=int(year[0]) if year else None,
        abstract=next(map(_without_markup, values("citation_abstract")), None),
        doi=next(map(as_doi, values("citation_doi")), None),
        arxiv_id=next(map(as_arxiv_id, values("citation_arxiv_id")), None),
        bibliography=_publication(soup).pairs(),
    )


def _meta_values(soup: BeautifulSoup, *names: str) -> list[str]:
    """The contents of the page's `meta` tags with these names, in the order of the names."""
    attributes = [{key: name} for name in names for key in ("name", "property")]
    tags = [tag for attribute in attributes for tag in soup.find_all("meta", dict(attribute))]
    contents = [one_line(str(tag.get("content", ""))) for tag in tags]
    return [content for content in contents if content]


def _without_markup(text: str) -> str:
    """Some publishers put an abstract's paragraph and heading tags inside the attribute."""
    spaced = re.sub(r"</?(?:p|h\d|br|div)\b[^<>]*>", " ", text)
    return one_line(re.sub(r"</?(?:[biu]|em|strong|su[bp]|span)>", "", spaced))


def _publication(soup: BeautifulSoup) -> Publication:
    """Where the article appeared, by the `citation_*` tags that publishers write for Google Scholar."""

    def first(*names: str) -> str | None:
        return next(iter(_meta_values(soup, *(f"citation_{name}" for name in names))), None)

    journal = first("journal_title", "journal_abbrev")
    if first("arxiv_id") or PREPRINT_SERVER.fullmatch(journal or ""):
        return Publication(type="misc", pmid=first("pmid"))
    numbers = Publication(
        volume=first("volume"),
        number=first("issue"),
        pages=page_range(first("firstpage"), first("lastpage")),
        pmid=first("pmid"),
    )
    if conference := first("conference_title", "conference"):
        return replace(numbers, type="inproceedings", booktitle=conference)
    if journal:
        return replace(numbers, type="article", journal=journal)
    if book := first("inbook_title"):
        return replace(numbers, type="incollection", booktitle=book)
    if school := first("dissertation_institution"):
        is_masters = re.search(r"master|\bM\.?Sc?\b", first("dissertation_name") or "", re.I)
        return Publication(type="mastersthesis" if is_masters else "phdthesis", school=school)
    if institution := first("technical_report_institution"):
        return Publication(type="techreport", institution=institution, number=first("technical_report_number"))
    return numbers
