"""Putting the front matter together. Where the evidence is weak, a value stays empty."""

import datetime
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import pymupdf

from jarvis_core.text.strings import one_line, squash
from jarvis_pipeline.convert.metadata.abstracts import find_abstract
from jarvis_pipeline.convert.metadata.authors import embedded_authors, find_authors
from jarvis_pipeline.convert.metadata.identifiers import find_arxiv_id, find_doi
from jarvis_pipeline.convert.metadata.lines import Line, page_lines
from jarvis_pipeline.convert.metadata.paper_text import FrontMatter, PaperText
from jarvis_pipeline.convert.metadata.posting import posting_stamp
from jarvis_pipeline.convert.metadata.supplements import SUPPLEMENT_LABEL
from jarvis_pipeline.convert.metadata.titles import Title, embedded_title, find_title
from jarvis_pipeline.convert.metadata.venues import find_publication
from jarvis_pipeline.store.records import Metadata

_COVER_SHEET = re.compile(
    r"to cite this (?:version|article)|HAL (?:Id|is a multi)|jstor\.org/stable|researchgate\.net/publication|"
    r"repository copy|citation for (?:the )?(?:published|original)|take ?down policy|"
    r"(?:recommended|suggested) citation|"
    r"this is (?:an?|the) (?:\w+ ){0,3}(?:accepted|author|peer.reviewed)[\w' ’-]{0,30}(?:version|manuscript)|"
    r"manuscript draft",
    re.I,
)
_YEAR = r"\b((?:19|20)\d\d)\b"
_MONTH = r"\b(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
# The ways in which a first page gives its year, the most reliable first.
_YEAR_PATTERNS = (
    rf"^[^\n]{{0,70}}(?:{_YEAR}[,;] ?(?:vol\. )?\d+ ?[:,(]|\({_YEAR}\),? ?\d+[:,]|"
    rf"\d \({_YEAR}\) \d|volume {_YEAR}|{_YEAR} ?\| ?vol)",
    rf"(?:published|posted|publication date|available online)(?! by)[^\n\d]{{0,25}}\n?[^\n]{{0,15}}?{_YEAR}",
    rf"(?:©|\(c\)|copyright)[^\n\d]{{0,50}}{_YEAR}",
    rf"accepted[^\n]{{0,25}}?{_YEAR}",
    rf"^[^\n]{{0,30}}{_MONTH} (?:\d\d?,? )?{_YEAR}[^\n]{{0,25}}$|^{_YEAR}$",
)
# A word in lower case that is no part of an email address or a URL.
_LOWER_CASE_WORD = re.compile(r"(?<![\w.@/{,-])[a-z]{2,}(?![\w@]|[.,]\w|[}, a-z]{0,60}@)")


def has_cover_sheet(first_page: str) -> bool:
    """Whether the first page is a repository's or a publisher's sheet in front of the paper."""
    return _COVER_SHEET.search(first_page) is not None and len(first_page) < 3500


def paper_metadata(document: pymupdf.Document, paper: PaperText) -> list[Metadata]:
    """Return what the page says, and then what the PDF's own fields say where the page confirms them."""
    texts = paper.texts

    @cache
    def lines_of(index: int) -> list[Line]:
        return page_lines(document[index]) if index < len(texts) and texts[index] else []

    fields = {key: value or "" for key, value in (document.metadata or {}).items()}
    embedded = embedded_title(fields.get("title", ""))
    lower_case = set(_LOWER_CASE_WORD.findall("\n".join(texts[:30])))
    title_index, title = _title_page(document, lines_of, texts, embedded, lower_case)
    authors = find_authors(lines_of(title_index), title.lines, lower_case) if title else []
    title_text = _title_text(title, lines_of(title_index)) if title else None
    min_front_pages = 2 if _COVER_SHEET.search(texts[0]) else 1
    front = texts[: max(title_index + 1, min_front_pages)]
    arxiv_id = find_arxiv_id("\n".join(front))
    xmp = document.get_xml_metadata()[:20_000]
    declared = f"{fields.get('subject', '')} {fields.get('title', '')} {xmp}"
    stamp = posting_stamp("\n".join(front))
    on_page = Metadata(
        title=title_text,
        authors=authors,
        year=_year("\n".join(front), arxiv_id),
        abstract=find_abstract(lines_of, paper, title_index, title),
        doi=find_doi(front, paper.margins, declared, title_text, authors[0] if authors else None),
        arxiv_id=arxiv_id,
        version=stamp.version,
        posted=stamp.day,
    )
    publication = find_publication(paper, FrontMatter(front, on_page, fields.get("subject", ""), xmp))
    on_page = replace(on_page, year=publication.year or on_page.year, bibliography=publication.pairs())
    return [on_page, _embedded_metadata(embedded, fields.get("author", ""), title_text, texts, lower_case)]


def _embedded_metadata(
    title: str | None, author: str, printed_title: str | None, texts: list[str], lower_case: set[str]
) -> Metadata:
    """The PDF's own title and author fields, as far as its first pages confirm them."""
    opening = "\n".join(texts[:3])
    # With no title on the page, fields that read like a real title and real names are all that we have.
    is_trusted = printed_title is None and len((title or "").split()) >= 3
    is_confirmed = is_trusted or (title and squash(title) in squash(opening))
    listed = embedded_authors(one_line(author), None if is_trusted else opening, lower_case)
    return Metadata(origin="embedded", title=title if is_confirmed else None, authors=listed)


def _title_text(title: Title, lines: list[Line]) -> str:
    """The title, with a prefix if it is a supplement's: that carries its paper's title and DOI, and is another work."""
    if title.text and any(SUPPLEMENT_LABEL.fullmatch(line.text) and line.y < 250 for line in lines[:4]):
        return f"Supplementary information: {SUPPLEMENT_LABEL.sub('', title.text)}".removesuffix(": ")
    return title.text


def _title_page(
    document: pymupdf.Document,
    lines_of: Callable[[int], list[Line]],
    texts: list[str],
    embedded: str | None,
    known_words: set[str],
) -> tuple[int, Title | None]:
    """Find the title, and the index of its page. That is the first, unless it is a cover sheet or nearly blank."""

    def title_on(index: int) -> Title | None:
        lines = lines_of(index)
        return find_title(lines, document[index].cropbox.height, embedded, known_words) if lines else None

    first = title_on(0)
    second = title_on(1) if has_cover_sheet(texts[0]) else None
    if second and squash(second.text) in squash(texts[0]):
        # A cover sheet cites the paper behind it, but may set the repository's name in the largest type.
        same = first is not None and squash(first.text) in squash(second.text)
        cover_suffices = first and same and find_authors(lines_of(0), first.lines, known_words)
        if not cover_suffices and len(second.text) > 15:
            return 1, second
    if first or len(texts[0]) > 200:
        return 0, first
    for index in (1, 2):
        if title := title_on(index):
            return index, title
    return 0, None


def _year(front: str, arxiv_id: str | None) -> int | None:
    if arxiv_id:
        short = int(arxiv_id.rpartition("/")[2][:2])
        return short + (1900 if short > 90 else 2000)
    front = re.sub(r"(?im)^.*(?:download|accessed|retrieved).*$|[ \t]+$", "", front)
    for pattern in _YEAR_PATTERNS:
        for match in re.finditer(pattern, front, re.I | re.M):
            year = int(next(group for group in match.groups() if group))
            if year <= datetime.date.today().year + 1:
                return year
    return None
