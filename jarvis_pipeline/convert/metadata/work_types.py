"""Recognising the works that are not journal articles: theses, conference papers, preprints, reports and books."""

import re

from jarvis_core.text.hyphens import unwrap
from jarvis_core.text.strings import one_line
from jarvis_pipeline.convert.metadata.identifiers import CITES
from jarvis_pipeline.convert.metadata.paper_text import FrontMatter, PaperText
from jarvis_pipeline.convert.metadata.publication import Publication, page_range

_MAX_TITLE_PAGE_LENGTH = 1800
_THESIS = re.compile(
    r"(?:thesis|dissertation)\s+(?:is\s+)?(?:submitted|presented)|partial\s+fulfil|for\s+the\s+degree\s+of|"
    r"zur\s+Erlangung|^\W*(?:an? )?(?:(?:doctoral|ph\.? ?d\.?|master.?s?|m\.?sc\.?) (?:thesis|dissertation)|"
    r"dissertation|masterarbeit|thèse de doctorat)\W*$",
    re.I | re.M,
)
_DOCTORATE = re.compile(r"\bdo[ck]tor|\bph\.? ?d\b|\bd\.?phil\b", re.I)
_MASTERS = re.compile(r"\bmaster|\bm\.?sc\b|\bm\.?phil\b", re.I)
_BACHELORS = re.compile(r"\bbachelor", re.I)
_SCHOOL = re.compile(
    r"(?:(?!The |THE |At |AT )[A-ZÀ-Ý][\w’'-]+ ){0,4}"
    r"(?i:universit(?:y|ät|é|à|eit|at)|universidade?|institute of technology)"
    r"(?: (?:of|de|di|zu|at))?(?: [A-ZÀ-Ý][\w’'-]+){0,4}"
)
_MEETING = r"(?:Conference|Symposium|Workshop|Meeting|Congress)"
_PAGES = r"(?P<first>[0-9]+) ?[-–] ?(?P<last>[0-9]+)"
# The ways in which the head or foot of a first page names a conference.
_CONFERENCE_LINES = tuple(
    re.compile(pattern, re.M)
    for pattern in (
        rf"^(?P<name>(?:Proceedings|Findings) of [^©]{{10,200}}?),\s+(?:pages|pp\.)\s+{_PAGES}",
        rf"^(?P<name>Proceedings of the [^,©]{{0,80}}{_MEETING}[^,©]{{0,100}}),",
        r"^Published as a conference paper at (?P<name>[A-Z]\w+ [0-9]{4})",
        rf"^(?P<name>(?:The )?(?:[0-9]{{4}}|[0-9]+(?:st|nd|rd|th)|[A-Z][a-z-]+(?:st|nd|rd|th)) [\w /-]{{0,50}}"
        rf"{_MEETING} on [^,.©\n]{{5,120}})",
        rf"\(Eds?\.\): (?P<name>[^,\n]{{3,40}}), [A-Z]{{4,6}} (?P<volume>[0-9]+), pp\. {_PAGES}",
    )
)
_ACM_REFERENCE = re.compile(
    r"ACM Reference Format:.{20,500}?[.?!] In (?P<name>.{10,200}?\([^()]{2,30}[0-9]{2}\))", re.I
)
_TEMPLATE = re.compile(r"Conference acronym|Conference.17|Woodstock|ACM Conference \(|\bXX", re.I)
_PREPRINT = re.compile(
    r"\b\w{2,8}Rxiv preprint|^Preprint(?:\.| submitted| version|$)|preprint (?:has not|that has not|which was not)|"
    r"^Under review as a|available at:? (?:https?://)?ssrn\.com",
    re.I | re.M,
)
# bioRxiv and medRxiv, Research Square, Preprints.org, SSRN, ChemRxiv, and OSF with PsyArXiv and SocArXiv.
_PREPRINT_DOI = re.compile(r"10\.(?:(?:1101|64898)/[0-9]|21203/|20944/|2139/ssrn|26434/|312(?:19|34|35)/)")
_REPORT = re.compile(
    r"^ *(?:Technical|Research) Report(?:,? (?:No\.? |Number |#)?(?P<number>[\w/.-]*[0-9][\w/-]*))? *$", re.I | re.M
)
_MIN_BOOK_PAGES = 80


def thesis(texts: list[str]) -> Publication | None:
    """A doctoral or master's thesis, known by the formula on its sparse title page."""
    for page in texts[:3]:
        if len(page) > _MAX_TITLE_PAGE_LENGTH:
            return None
        formula = _THESIS.search(page)
        if not formula:
            continue
        # The author's earlier degrees and the examiners' come on the same page, so the one after the formula counts.
        for text in (page[formula.start() : formula.end() + 150], page):
            if _DOCTORATE.search(text):
                return Publication(type="phdthesis", school=_school(page))
            if _MASTERS.search(text):
                return Publication(type="mastersthesis", school=_school(page))
            if _BACHELORS.search(text):
                return None
    return None


def conference_paper(paper: PaperText, front: FrontMatter) -> Publication | None:
    page = front.pages[-1]
    matches = []
    if "acm reference format" in page.lower():
        matches.append(_ACM_REFERENCE.search(unwrap(page, paper.known_words)))
    for block in paper.edges[len(front.pages) - 1]:
        for pattern in _CONFERENCE_LINES:
            match = pattern.search(block)
            is_footnote = match and match.start("name") == match.start() and CITES.search(block[: match.start()])
            matches.append(None if is_footnote else match)
    for match in filter(None, matches):
        fields = match.groupdict()
        name = unwrap(fields["name"], paper.known_words)
        if not _TEMPLATE.search(name) and "National Academy" not in name:
            pages = page_range(fields.get("first"), fields.get("last"))
            return Publication(type="inproceedings", booktitle=name, volume=fields.get("volume"), pages=pages)
    return None


def is_preprint(paper: PaperText, front: FrontMatter) -> bool:
    stamps = "\n".join([*paper.edges[0], paper.margins[0]])
    return bool(front.metadata.arxiv_id or _PREPRINT_DOI.match(front.metadata.doi or "") or _PREPRINT.search(stamps))


def report(first_page: str) -> Publication | None:
    """A technical report. Journals head some articles `Research Report`, so it needs a number or a sparse page."""
    match = _REPORT.search(first_page)
    if not match or not (match["number"] or len(first_page) < _MAX_TITLE_PAGE_LENGTH):
        return None
    return Publication(type="techreport", number=match["number"])


def book(texts: list[str]) -> Publication | None:
    has_isbn = any(re.search(r"\bISBN\b\D{0,12}[0-9][0-9 -]{8}", page) for page in texts[:8])
    is_book = len(texts) >= _MIN_BOOK_PAGES and len(texts[0]) < _MAX_TITLE_PAGE_LENGTH and has_isbn
    return Publication(type="book") if is_book else None


def _school(title_page: str) -> str | None:
    """The university that the page names. A line with the author's earlier degree names another."""
    for line in map(one_line, title_page.split("\n")):
        match = _SCHOOL.search(line)
        if match and " " in match[0] and not re.match(r"[BM]\.? ?(?:A|S|Sc|Eng)\b", line):
            name = re.sub(r"^.*\b(?:OF|AT|TO) THE ", "", match[0])
            return re.sub(r" Of\b", " of", name.title()) if name.isupper() else name
    return None
