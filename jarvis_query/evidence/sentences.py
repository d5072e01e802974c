"""Finding the sentence that a citation belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from jarvis_query.evidence.wording import QUOTATION

_BLOCK_START = r"[ \t]*(?:[-*+•] |\d{1,3}[.)] |#{1,6} |\||\\item\b)"
_BLOCK_END = re.compile(rf"\n[ \t>]*\n\s*|\n(?={_BLOCK_START})|(?:(?<=\|)|(?<=\\\\))\n|^(?:#{{1,6}} .*)\n", re.M)
# A citation that lower case follows is the subject of the next sentence.
_STOP = re.compile(r"[.!?][\"”’')*_]*(?:[ ,;~]*\0+\.?)*\s+(?=[^a-z\s\0]|\0+ [a-z])|[。！？]\0*")
_ABBREVIATION = re.compile(r"(?:\b(?:al|e\.g|i\.e|cf|vs|figs?|eqs?|refs?|no|pp?|approx|ca|dr|prof|sp|spp))\.$", re.I)
_INITIAL = re.compile(r"(?<![°\d] )(?<![^\s.(])[A-Z]\.$")
_LIST_NUMBER = re.compile(r"^[ \t>#]*\d{1,3}[.)] ")


@dataclass(frozen=True)
class Sentence:
    start: int
    claim: str
    """Its words, without the citations."""
    citations: list[re.Match[str]]


def cited_sentences(text: str, citation: re.Pattern[str]) -> list[Sentence]:
    """A citation just after a full stop, or on a line of its own, belongs to the sentence before it."""
    found = list(citation.finditer(text))
    # A stand-in of the same length hides the full stops inside citations, and keeps every offset.
    masked = citation.sub(lambda one: "\0" * len(one[0]), text)
    spans: list[list[int]] = []
    for start, end in _spans(masked):
        if spans and not re.search(r"\w", masked[start:end]):
            spans[-1][1] = end
        else:
            spans.append([start, end])
    sentences = []
    for start, end in spans:
        if cited := [one for one in found if start <= one.start() < end]:
            words = re.sub(r"[ ~]*\0+", "", _LIST_NUMBER.sub("", masked[start:end])).strip()
            sentences.append(Sentence(start, words, cited))
    return sentences


def _spans(text: str) -> Iterator[tuple[int, int]]:
    quoted = [one.span() for one in QUOTATION.finditer(text)]
    ends = {one.end() for one in _BLOCK_END.finditer(text)} | {len(text)}
    for stop in _STOP.finditer(text):
        before = text[max(stop.start() - 12, 0) : stop.start() + 1]
        inside = any(first < stop.start() and stop.end() < last for first, last in quoted)
        numbering = re.search(r"(?:^|\n)[ \t>#]*\d{1,3}\.$", before)
        if not (inside or numbering or _ABBREVIATION.search(before) or _INITIAL.search(before)):
            ends.add(stop.end())
    ordered = sorted(ends)
    return zip([0, *ordered], ordered, strict=False)
