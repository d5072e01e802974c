"""Telling a paper's own DOI and arXiv id from those of the works and data that it cites."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from jarvis_core.model.identifiers import ARXIV, as_arxiv_id, trim_doi
from jarvis_core.text.strings import squash
from jarvis_pipeline.convert.headings import REFERENCES

_DOI = re.compile(r"(?<![\d.])10\. ?\n?\d{4,9}\n?/ ?\n?[!#-~]+")
_STAMP = re.compile(rf"^\s*arXiv:\s*({ARXIV})\s*(?:\[[\w.-]+\])?\s*(\d\d? \w{{3}} \d{{4}})?\s*$", re.I | re.M)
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
_CITES = re.compile(r"et al\b|\b[A-Z][a-z]+,? [A-Z]{1,2}\b[.,]|\b[A-Z]\. [A-Z][a-z]+,|\(\d{4}\)[.,]")


@dataclass(frozen=True)
class Mention:
    doi: str
    before: str
    """The text that leads up to it."""
    line: str
    """What else is on its line."""


def find_arxiv_id(first_page: str) -> str | None:
    """The stamp in the margin, or an id on a line of its own above any reference list."""
    found = [*_STAMP.finditer(first_page)]
    stamped = [match for match in found if match[2]] or [*_STAMP.finditer(_before_references(first_page))]
    alone = [m for m in stamped if m[2] or not _CITES.search(first_page[max(m.start() - 150, 0) : m.start()])]
    return as_arxiv_id(alone[0][1]) if alone else None


def find_doi(front: list[str], margins: list[str], embedded: str, title: str | None, author: str | None) -> str | None:
    """The DOI with the best evidence, or none if two have the same. `front` is the first page and any cover sheet."""
    running = Counter(doi.lower() for margin in margins for doi in {found.doi for found in _mentions(margin)})
    declared = {found.doi.lower() for found in _mentions(embedded.replace("<", " "))}
    scores: dict[str, float] = {}
    spelling = {}
    mentions = [
        (found, _score(found, title, author)) for page in front for found in _mentions(_before_references(page))
    ]
    mentions += [
        (found, 0.0) for margin in margins[:4] for found in _mentions(margin) if running[found.doi.lower()] > 1
    ]
    for found, score in mentions:
        doi = found.doi.lower()
        score += 4 * (running[doi] > 1) + 3 * (doi in declared)
        scores[doi], spelling[doi] = max(score, scores.get(doi, score)), found.doi
    ranked = sorted((doi for doi in scores if scores[doi] > 0), key=lambda doi: (-scores[doi], len(doi)))
    # `….001` is a figure of the paper whose DOI it extends.
    rivals = [doi for doi in ranked[1:] if scores[doi] == scores[ranked[0]] and not doi.startswith(ranked[0])]
    return spelling[ranked[0]] if ranked and not rivals else None


def _score(found: Mention, title: str | None, author: str | None) -> float:
    if re.search(r"jstor\.org/\w+/$", found.before):
        return -10
    sentence = re.split(r"(?<=[a-z]{3}\.)\s(?=[A-Z])", found.before[-160:])[-1]
    label_only = re.fullmatch(r"(?:digital object identifier|doi|https?|dx|org|\W)*", found.line, re.I) is not None
    starts_afresh = label_only and not re.search(
        r"(?:\b(?:at|in|from|under|code|data)|[(,]):?\s*\n[^\n]*$", found.before, re.I
    )
    if found.doi.startswith(_DATA_PREFIXES):
        labelled = starts_afresh and re.search(r"(?:^|\n)DOI:?\s*$", found.before)
        return 1 if labelled else -10
    if title and squash(title)[-40:] in squash(found.before) and not _ANOTHER_WORK.search(found.line):
        return -5 if re.search(r"(?:correction|erratum|corrigendum) to\W*$", found.line, re.I) else 3
    if _ANOTHER_WORK.search(found.line if starts_afresh else sentence):
        return -5
    names_author = author is not None and squash(author.split()[-1]) in squash(found.before[-200:])
    if _CITES.search(found.line if starts_afresh else found.before[-200:]) and not names_author:
        return 0
    if starts_afresh or _OWN_WORK.search(sentence):
        return 2
    is_prose = len(re.findall(r"\b[a-z]{2,}\b", re.sub(r"https?:\S*|doi", "", found.line))) > 4
    return 0 if is_prose or label_only else 1


def _mentions(text: str) -> Iterator[Mention]:
    text = re.sub("[\u200b\u00ad]", "", text).replace("‐", "-")
    for match in _DOI.finditer(text):
        doi, end = re.sub(r"\s", "", match[0]), match.end()
        while (rest := re.match(r" ?\n([!#-~]+)", text[end:])) and _wraps(doi, rest[1]):
            doi, end = doi + rest[1], end + rest.end(1)
        doi = trim_doi(re.split(r"[?&]|(?<=\d)/-/|;(?=[a-z]{3})", doi)[0])
        if re.search(r"/.*\d", doi) and not _NEVER_A_PAPER.search(doi) and not doi.endswith(("-", "/", "_")):
            before = text[max(match.start() - 400, 0) : match.start()]
            yield Mention(doi, before, before.rpartition("\n")[2] + text[end:].partition("\n")[0])


def _wraps(doi: str, following: str) -> bool:
    """Whether the next line begins with the rest of the DOI."""
    if not re.search(r"\d", following) or ":/" in following:
        return False
    if doi.endswith(("-", "/", "_")) or not re.search(r"/.*\d", doi) or following[0] in ".-/_":
        return True
    # After a full stop, `1` or `2019` more likely begins a footnote or a date.
    return (
        doi.endswith(".")
        and re.fullmatch(r"(?:\d{5,}|\d+[.\-/][\w.\-/]+|[a-z]+[.\d][\w.\-/]*)\W?", following) is not None
    )


def _before_references(page: str) -> str:
    return re.split(rf"^\s*(?:{REFERENCES})\s*$(?!\nLinked)", page, maxsplit=1, flags=re.I | re.M)[0]
