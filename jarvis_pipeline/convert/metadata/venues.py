"""Finding where a paper appeared, from its "cite this" line, running heads, masthead and XMP."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from jarvis_core.lists import distinct
from jarvis_core.text.hyphens import unwrap
from jarvis_core.text.strings import one_line, squash
from jarvis_pipeline.convert.metadata.citation_lines import parse_citation, plain_line
from jarvis_pipeline.convert.metadata.identifiers import CITES, before_references
from jarvis_pipeline.convert.metadata.journal_names import abbreviates, best_spelling, journal_name
from jarvis_pipeline.convert.metadata.paper_text import FrontMatter, PaperText
from jarvis_pipeline.convert.metadata.publication import PREPRINT_SERVER, Publication, page_range
from jarvis_pipeline.convert.metadata.work_types import book, conference_paper, is_preprint, report, thesis

_CITE_THIS = re.compile(
    r"\bcite (?:this|as|it as)(?: (?:article|paper))?(?: as)?:?|"
    r"^[^\w\n]*(?:\w+ )?citation\b:?|^Source:|ACM Reference format",
    re.I | re.M,
)
_CITATION_LENGTH = 900
# The ways in which a first page names its journal with no volume beside it.
_NAMED_JOURNAL = re.compile(
    r"^(?P<homepage>.+)\n\s*j ?o ?u ?r ?n ?a ?l ?h ?o ?m ?e ?p ?a ?g ?e|"
    r"The Authors?(?:\(s\))?\.\s(?P<licence>[^.©]{3,90}?)\spublished\sby|"
    r"^(?P<hindawi>.+)\nVolume \d{4}, Article ID|^(?P<issn>[^,\n]+), [EP]?-?ISSN",
    re.M,
)
_PMID = re.compile(r"\b(?:PMID|PubMed ID):? ?([1-9][0-9]{4,8})\b")
_RUNNING_PAGES = 5


def find_publication(paper: PaperText, front: FrontMatter) -> Publication:
    """Where the paper appeared. A field stays empty unless the paper itself gives it."""
    found = thesis(paper.texts) or conference_paper(paper, front) or _article(paper, front)
    if not found and is_preprint(paper, front):
        found = Publication(type="misc")
    found = found or report(front.pages[0]) or book(paper.texts) or Publication()
    pmids = {pmid for page in front.pages for pmid in _PMID.findall(before_references(page))}
    return replace(found, pmid=pmids.pop()) if len(pmids) == 1 else found


def _article(paper: PaperText, front: FrontMatter) -> Publication | None:
    running = distinct(line.strip() for margin in paper.margins[:_RUNNING_PAGES] for line in margin.split("\n"))
    declared = _declared(front)
    cited = [*_cite_this(paper, front), *_in_lines(running, front), *_in_masthead(paper, front), *declared]
    cited = [found for found in cited if _fits_year(found, front) and not PREPRINT_SERVER.match(found.journal or "")]
    numbered = [found for found in cited if found.volume]
    if is_preprint(paper, front):
        # A manuscript in a journal's template names the journal before it has been accepted.
        numbered = [found for found in numbered if found.journal and found.pages and found.year]
        cited = numbered
        if not cited:
            return None
    names = [found.journal for found in cited if found.journal]
    journal = next((found.journal for found in numbered if found.journal), None)
    journal = journal or _named_journal(running, front, has_volume=bool(numbered)) or next(iter(names), None)
    if not journal:
        return None
    merged = _merged(numbered)
    return replace(
        merged,
        type="article",
        journal=best_spelling(journal, names + _printed_names(journal, running, front)),
        pages=_pages(merged, paper.labels),
    )


def _cite_this(paper: PaperText, front: FrontMatter) -> Iterator[Publication]:
    """What follows the title where the paper says how to cite it. Some journals say so on the last page."""
    title_end = r"[\W_]*".join(map(re.escape, squash(front.metadata.title or "")[-16:]))
    for index, page in enumerate([*front.pages, *paper.texts[len(front.pages) :][-1:]]):
        for label in _CITE_THIS.finditer(page):
            following = page[label.end() : label.end() + _CITATION_LENGTH]
            text = unwrap(following, paper.known_words)
            title = re.search(rf"{title_end}[\W_]*", text, re.I) if title_end else None
            options = [text[title.end() :]] if title else []
            if index < len(front.pages):
                options.append(" ".join(following.strip().split("\n")[:2]))
            citations = (parse_citation(_up_to_link(option)) for option in options)
            if found := next(filter(None, citations), None):
                yield found


def _up_to_link(text: str) -> str:
    return re.split(r"\bdoi\b|https?:|©|\b(?:Received|Published|Editor|Copyright)\b", text[:170], flags=re.I)[0]


def _in_lines(lines: list[str], front: FrontMatter) -> Iterator[Publication]:
    for line in lines:
        if found := parse_citation(_without_own_words(line, front)):
            yield found


def _without_own_words(line: str, front: FrontMatter) -> str:
    """The line without the paper's title, or the authors' family names, in front of the journal."""
    title = front.metadata.title
    if title and title in line:
        return line.partition(title)[2]
    families = "|".join(re.escape(name.split()[-1]) for name in front.metadata.authors[:3] if name.split())
    first_word = re.match(r"([A-Z][a-z]{3,})\. [^\W\d]", line)
    if not families and first_word and re.search(rf"[A-Z][a-z]+ {first_word[1]} [a-z]", front.pages[-1]):
        # No byline was found, but a sentence uses the word as a name.
        families = first_word[1]
    return re.sub(rf"^.{{0,40}}\b(?:{families})\b(?!,? et al)[.,:]? ", "", line) if families else line


def _in_masthead(paper: PaperText, front: FrontMatter) -> Iterator[Publication]:
    """The citations at the top and bottom of the first page, or beside its DOI. A footnote's are another work's."""
    doi = front.metadata.doi
    for page, edges in zip(front.pages, paper.edges, strict=False):
        lines = before_references(page).split("\n")
        edge_lines = {line for block in edges for line in block.split("\n")}
        for index, line in enumerate(lines):
            is_beside_doi = doi is not None and any(doi in near for near in lines[max(index - 2, 0) : index + 3])
            follows_authors = index > 0 and CITES.search(lines[index - 1]) and line.rstrip().endswith(".")
            if is_beside_doi or (line in edge_lines and not follows_authors):
                dated = _in_lines([line], front)
                yield from (found for found in dated if found.year or is_beside_doi or "vol" in line.lower())


def _declared(front: FrontMatter) -> list[Publication]:
    """What the PDF's XMP and subject say. A template may have left another paper's subject, so its DOI must fit."""

    def prism(name: str) -> str | None:
        match = re.search(rf"prism\d?:{name}(?:>|=[\"'])([^<\"]{{1,200}})", front.xmp)
        return one_line(html.unescape(match[1])) or None if match else None

    def number(name: str) -> str | None:
        value = prism(name) or ""
        return value if re.fullmatch(r"[A-Za-z]{0,5}[0-9]{1,9}(?:-[0-9]{1,9})?", value) and value != "0" else None

    is_journal = (prism("aggregationType") or "journal").lower() == "journal"
    in_xmp = Publication(
        journal=journal_name(prism("publicationName") or ""),
        volume=number("volume"),
        number=number("number"),
        pages=page_range(number("startingPage"), number("endingPage")) or number("pageRange"),
    )
    found = [in_xmp] if is_journal else []
    doi = front.metadata.doi
    if doi and doi.lower() in front.subject.lower():
        name = re.split(r",? (?:\d{4}\b|\|)|,? ?\|", plain_line(front.subject))[0]
        found.append(parse_citation(front.subject) or Publication(journal=journal_name(name)))
    return found


def _fits_year(found: Publication, front: FrontMatter) -> bool:
    """Whether the citation's year can be the paper's, which may be printed some years after it went online."""
    year = front.metadata.year
    return not (year and found.year) or -1 <= found.year - year <= 3


def _merged(citations: list[Publication]) -> Publication:
    """The first citation, with its gaps filled from those that have the same volume."""
    if not citations:
        return Publication()
    agreeing = [found for found in citations if found.volume == citations[0].volume]
    number = next((found.number for found in agreeing if found.number), None)
    # A running head's `96:45` gives a page in most journals, and an issue in a few.
    pages = [found.pages for found in agreeing if found.pages and (found.number or found.pages != number)]
    return replace(
        citations[0],
        number=number,
        pages=next(iter(pages), None),
        year=next((found.year for found in agreeing if found.year), None),
    )


def _pages(found: Publication, labels: list[str]) -> str | None:
    """The cited pages, or else the range of the printed page numbers, unless they merely count from 1."""
    numbers = [label for label in labels if label]
    if found.pages or not found.volume or not numbers or not all(map(str.isdecimal, numbers)):
        return found.pages
    is_one_run = int(numbers[-1]) - int(numbers[0]) == len(numbers) - 1
    return page_range(numbers[0], numbers[-1]) if is_one_run and int(numbers[0]) > 2 else None


def _named_journal(running: list[str], front: FrontMatter, *, has_volume: bool) -> str | None:
    """The journal's name where it is printed without a volume: in a set phrase, or in a running head beside a link."""
    phrases = [match for page in front.pages for match in _NAMED_JOURNAL.finditer(page)]
    options = [one_line(match[match.lastgroup or 0]) for match in phrases]
    options += [line.partition("|")[0] for line in running if re.search(r"\| *(?:www\.|https?:|DOI)", line)]
    if has_volume or front.metadata.doi:
        journal_words = re.compile(r"\b(?:journal|annals|transactions|letters|bulletin|frontiers in|acta)\b", re.I)
        options += [plain_line(line).partition("|")[0] for line in running if journal_words.search(line)]
    title = squash(front.metadata.title or "")
    return next((name for name in map(journal_name, options) if name and squash(name) not in title), None)


def _printed_names(journal: str, running: list[str], front: FrontMatter) -> list[str]:
    """The fuller names of the journal that the front pages and running heads print, on up to three lines."""
    lines = [line.strip() for page in front.pages for line in page.split("\n") if len(line) < 100]
    pairs = [f"{upper} {lower}" for upper, lower in pairwise(lines)]
    triples = [f"{pair} {lower}" for pair, lower in zip(pairs, lines[2:], strict=False)]
    phrases = [match[match.lastgroup or 0] for page in front.pages for match in _NAMED_JOURNAL.finditer(page)]
    parts = [part for line in running for part in line.split("|")]
    initial = journal[0].lower()
    options = [
        one_line(text)
        for text in (*phrases, *parts, *lines, *pairs, *triples)
        if text.strip().lower().removeprefix("the ").startswith(initial)
    ]
    return [name for text in options if abbreviates(journal, text) and (name := journal_name(text))]
