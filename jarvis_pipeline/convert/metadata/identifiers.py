"""Telling a paper's own DOI and arXiv id from those of the works and data that it cites."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from jarvis_core.model.identifiers import ARXIV, as_arxiv_id, trim_doi
from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.headings import REFERENCES

_DOI = re.compile(r"(?<![\d.])10\. ?\n?\d{4,9}\n?/ ?\n?[!#-~]+")
_STAMP = re.compile(
    rf"^\s*arXiv:\s*(?P<id>{ARXIV})\s*(?:\[[\w.-]+\])?\s*(?P<date>\d\d? \w{{3}} \d{{4}})?\s*$", re.I | re.M
)
# Zenodo, Dryad, figshare, OSF, Dataverse, Mendeley Data, PANGAEA and GBIF.
_DATA_PREFIXES = ("10.5281/", "10.5061/", "10.6084/", "10.17605/", "10.7910/", "10.17632/", "10.1594/", "10.15468/")
_NEVER_A_PAPER = re.compile(r"^10\.(?:13039|48550)/|n{5}|x{4}|/1122445\.1122456|0{7}\.0{7}|\(issn\)", re.I)
_ANOTHER_WORK = re.compile(
    r"\b(?:data(?:sets?|base)?|code|software|repository|archived?|deposited|artifact|protocol|see|cf|version of|"
    r"(?:earlier|previous|preliminary|conference|extended) version|related|companion|linked|original article|"
    r"(?:correction|erratum|corrigendum|comment(?:ary)?|reply|response) (?:to|on))\b",
    re.I,
)
_OWN_WORK = re.compile(
    r"cite (?:this|as)|citation:|to link to|copyright|©|preprint|this article|reference format", re.I
)
CITES = re.compile(r"et al\b|\b[A-Z][a-z]+,? [A-Z]{1,2}\b[.,]|\b[A-Z]\. [A-Z][a-z]+,|\(\d{4}\)[.,]")


@dataclass(frozen=True)
class Mention:
    doi: str
    before: str
    """The text that leads up to it."""
    line: str
    """What else is on its line."""


def find_arxiv_id(first_page: str) -> str | None:
    """The id in arXiv's dated stamp in the margin, or else one on a line of its own above any reference list."""
    for match in _STAMP.finditer(first_page):
        if match["date"]:
            return as_arxiv_id(match["id"])
    for match in _STAMP.finditer(before_references(first_page)):
        lead_up = first_page[max(match.start() - 150, 0) : match.start()]
        if match["date"] or not CITES.search(lead_up):
            return as_arxiv_id(match["id"])
    return None


def find_doi(front: list[str], margins: list[str], embedded: str, title: str | None, author: str | None) -> str | None:
    """The DOI with the best evidence, or none if two have the same. `front` is the first page and any cover sheet."""
    running = _running_dois(margins)
    declared = {mention.doi.lower() for mention in _mentions(embedded.replace("<", " "))}
    scores: dict[str, float] = {}
    spelling = {}

    def record(mention: Mention, score: float) -> None:
        doi = mention.doi.lower()
        if doi in running:
            score += 4
        if doi in declared:
            score += 3
        scores[doi] = max(score, scores.get(doi, score))
        spelling[doi] = mention.doi

    for page in front:
        for mention in _mentions(before_references(page)):
            record(mention, _score(mention, title, author))
    for margin in margins[:4]:
        for mention in _mentions(margin):
            if mention.doi.lower() in running:
                record(mention, 0)
    ranked = sorted((doi for doi in scores if scores[doi] > 0), key=lambda doi: (-scores[doi], len(doi)))
    if not ranked:
        return None
    best, *others = ranked
    # `….001` is a figure of the paper whose DOI it extends.
    is_tied = any(scores[doi] == scores[best] and not doi.startswith(best) for doi in others)
    return None if is_tied else spelling[best]


def _running_dois(margins: list[str]) -> set[str]:
    """The DOIs, in lower case, that the pages' margins repeat."""
    counts: Counter[str] = Counter()
    for margin in margins:
        spellings = {mention.doi for mention in _mentions(margin)}
        counts.update(doi.lower() for doi in spellings)
    return {doi for doi, count in counts.items() if count > 1}


def _score(mention: Mention, title: str | None, author: str | None) -> float:
    """How strongly the words around a DOI say that it is the paper's own. Below 0, they say that it is not."""
    if re.search(r"jstor\.org/\w+/$", mention.before):
        return -10
    sentence = re.split(r"(?<=[a-z]{3}\.)\s(?=[A-Z])", mention.before[-160:])[-1]
    label_only = re.fullmatch(r"(?:digital object identifier|doi|https?|dx|org|\W)*", mention.line, re.I) is not None
    continues_line_above = re.search(r"(?:\b(?:at|in|from|under|code|data)|[(,]):?\s*\n[^\n]*$", mention.before, re.I)
    stands_alone = label_only and not continues_line_above
    if mention.doi.startswith(_DATA_PREFIXES):
        labelled = stands_alone and re.search(r"(?:^|\n)DOI:?\s*$", mention.before)
        return 1 if labelled else -10
    if title and squash(title)[-40:] in squash(mention.before) and not _ANOTHER_WORK.search(mention.line):
        return -5 if re.search(r"(?:correction|erratum|corrigendum) to\W*$", mention.line, re.I) else 3
    if _ANOTHER_WORK.search(mention.line if stands_alone else sentence):
        return -5
    names_author = author is not None and squash(author.split()[-1]) in squash(mention.before[-200:])
    if CITES.search(mention.line if stands_alone else mention.before[-200:]) and not names_author:
        return 0
    if stands_alone or _OWN_WORK.search(sentence):
        return 2
    is_prose = len(re.findall(r"\b[a-z]{2,}\b", re.sub(r"https?:\S*|doi", "", mention.line))) > 4
    return 0 if is_prose or label_only else 1


def _mentions(text: str) -> Iterator[Mention]:
    text = re.sub("[\u200b\u00ad]", "", text).replace("‐", "-")
    for match in _DOI.finditer(text):
        doi = re.sub(r"\s", "", match[0])
        end = match.end()
        while next_line := re.match(r" ?\n([!#-~]+)", text[end:]):
            if not _continues_doi(doi, next_line[1]):
                break
            doi += next_line[1]
            end += next_line.end(1)
        doi = trim_doi(re.split(r"[?&]|(?<=\d)/-/|;(?=[a-z]{3})", doi)[0])
        if re.search(r"/.*\d", doi) and not _NEVER_A_PAPER.search(doi) and not doi.endswith(("-", "/", "_")):
            before = text[max(match.start() - 400, 0) : match.start()]
            yield Mention(doi, before, before.rpartition("\n")[2] + text[end:].partition("\n")[0])


def _continues_doi(doi: str, following: str) -> bool:
    """Whether the next line begins with the rest of the DOI."""
    if not re.search(r"\d", following) or ":/" in following:
        return False
    if doi.endswith(("-", "/", "_")) or not re.search(r"/.*\d", doi) or following[0] in ".-/_":
        return True
    # After a full stop, `1` or `2019` more likely begins a footnote or a date.
    looks_like_suffix = re.fullmatch(r"(?:\d{5,}|\d+[.\-/][\w.\-/]+|[a-z]+[.\d][\w.\-/]*)\W?", following)
    return doi.endswith(".") and looks_like_suffix is not None


def before_references(page: str) -> str:
    """The page's text above any reference list."""
    return re.split(rf"^\s*(?:{REFERENCES})\s*$(?!\nLinked)", page, maxsplit=1, flags=re.I | re.M)[0]
