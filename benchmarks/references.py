"""How well reference lists are split and parsed, and citations tied to their entries, against publishers' markup."""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

import pymupdf

from benchmarks.common import Table
from benchmarks.structured import PARTS, LabelledPaper, labelled_papers
from jarvis_core.model.references import ReferenceEntry
from jarvis_core.text.strings import squash, words
from jarvis_pipeline.convert.printed.page import printed_page
from jarvis_pipeline.references.extraction import read_references

Labels = dict[str, Any]
LEAST_OVERLAP = 0.7
LEAST_TITLE_LIKENESS = 0.9
CONTEXT_LETTERS = 25


def letter_triples(text: str) -> set[str]:
    """The markup has the parts of an entry in another order than the page, and with other identifiers."""
    without_addresses = re.sub(r"(?:https?:|www\.|10\.\d{4,9}/)\S+|\[(?:CrossRef|PubMed)\]|PMID", " ", text)
    long_words = [word for word in words(without_addresses) if word.isalpha() and len(word) > 2]
    return {word[start : start + 3] for word in long_words for start in range(len(word) - 2)}


def paired(entries: list[ReferenceEntry], references: list[Labels]) -> dict[int, ReferenceEntry]:
    """The entry found for each labelled reference, by its number. Pairs are one to one, the most alike first."""
    found = [letter_triples(entry.text) for entry in entries]
    candidates = []
    for number, reference in enumerate(references, 1):
        labelled = letter_triples(reference["text"])
        for index, triples in enumerate(found):
            overlap = len(labelled & triples) / max(len(labelled), len(triples), 1)
            if overlap >= LEAST_OVERLAP:
                candidates.append((-overlap, abs(index + 1 - number), number, index))
    pairs: dict[int, int] = {}
    for *_, number, index in sorted(candidates):
        if number not in pairs and index not in pairs.values():
            pairs[number] = index
    return {number: entries[index] for number, index in pairs.items()}


def has_title_and_year(entry: ReferenceEntry, reference: Labels) -> bool:
    likeness = SequenceMatcher(None, squash(entry.title or ""), squash(reference["title"]), autojunk=False).ratio()
    return likeness >= LEAST_TITLE_LIKENESS and str(entry.year) == reference["year"][:4]


def letters(text: str) -> str:
    return re.sub(r"\d", "", squash(text))


def is_sentence_of(sentence: str, citation: Labels) -> bool:
    """Whether the sentence has the words before the citation, or opens with the last of them."""
    context = letters(citation["before"] + citation["marker"])[-CONTEXT_LETTERS:]
    text = letters(sentence)
    return context in text or any(text.startswith(context[start:]) for start in range(len(context) - 4))


def within_ranges(citations: list[Labels]) -> list[Labels]:
    """The citations that `[3–6]` implies. The markup has only its ends, or its start with the range as the marker."""
    implied = []
    for citation in citations:
        for first, last in re.findall(r"(\d+) ?[-–−] ?(\d+)", citation["marker"]):
            implied += [citation | {"reference": number} for number in range(int(first), int(last) + 1)]
    for first, last in pairwise(citations):
        if re.search(r"[-–−] ?\[?$", last["before"]):
            implied += [first | {"reference": number} for number in range(first["reference"], last["reference"])]
    return implied


def count_citations(entries: list[ReferenceEntry], pairs: dict[int, ReferenceEntry], cited: list[Labels]) -> Counter:
    counts = Counter(citations=len(cited), mentions=sum(len(entry.mentions) for entry in entries))
    allowed = cited + within_ranges(cited)
    for number, entry in pairs.items():
        sentences = [mention.text for mention in entry.mentions]
        labelled = [citation for citation in cited if citation["reference"] == number]
        possible = [citation for citation in allowed if citation["reference"] == number]
        counts["tied"] += sum(any(is_sentence_of(text, citation) for text in sentences) for citation in labelled)
        counts["confirmed"] += sum(any(is_sentence_of(text, citation) for citation in possible) for text in sentences)
    return counts


def count(entries: list[ReferenceEntry], labels: Labels) -> Counter:
    references = labels["references"]
    pairs = paired(entries, references)
    counts = Counter(references=len(references), entries=len(entries), split=len(pairs))
    for number, reference in enumerate(references, 1):
        if reference["title"] and reference["year"]:
            counts["titled"] += 1
            counts["parsed"] += number in pairs and has_title_and_year(pairs[number], reference)
    # Some publishers do not mark citations up at all.
    if labels["mentions"]:
        counts += count_citations(entries, pairs, labels["mentions"])
    return counts


def count_paper(paper: LabelledPaper) -> Counter:
    with pymupdf.open(paper.path) as document:
        return count(read_references([printed_page(page) for page in document]), paper.labels)


def scores(counts: Counter) -> dict[str, float]:
    return {
        "Reference entries split, F1": 2 * counts["split"] / max(counts["references"] + counts["entries"], 1),
        "Entries with the right title and year": counts["parsed"] / max(counts["titled"], 1),
        "In-text citations tied to their entry": counts["tied"] / max(counts["citations"], 1),
        "Citing sentences that the markup confirms": counts["confirmed"] / max(counts["mentions"], 1),
    }


def measure() -> Table:
    parts = [scores(sum(map(count_paper, labelled_papers(part)), Counter())) for part in PARTS]
    rows = [[name, *(f"{part[name]:.2f}" for part in parts)] for name in parts[0]]
    return Table([["Measure", *PARTS], *rows])
