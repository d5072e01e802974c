"""Finding the sentence that a citation belongs to."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from jarvis_query.evidence.claims import CITED_HERE
from jarvis_query.evidence.wording import QUOTATION

_BLOCK_START = r"[ \t]*(?:[-*+•] |\d{1,3}[.)] |#{1,6} |\||\\item\b)"
_BLOCK_END = re.compile(rf"\n[ \t>]*\n\s*|\n(?={_BLOCK_START})|(?:(?<=\|)|(?<=\\\\))\n|^(?:#{{1,6}} .*)\n", re.M)
_FOOTNOTE = r"\[\^[^\]\s]{1,100}\]"
# A citation that lower case follows is the subject of the next sentence.
# The repeats are possessive: one that gave characters back would try every way to split a run of stand-ins.
_STOP = re.compile(
    rf"[.!?][\"”’')*_]*+(?:{_FOOTNOTE})*+(?:[ ,;~]*+\0++\.?){{0,100}}\s++(?=[^a-z\s\0]|\0++ [a-z])|[。！？]\0*"
)
_ABBREVIATION = re.compile(r"(?:\b(?:al|e\.g|i\.e|cf|vs|figs?|eqs?|refs?|no|pp?|approx|ca|dr|prof|sp|spp))\.$", re.I)
_INITIAL = re.compile(r"(?<![°\d] )(?<![^\s.(])[A-Z]\.$")
_LIST_NUMBER = re.compile(r"^[ \t>#]*\d{1,3}[.)] ")


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    marked: str
    """Its words, with `CITED_HERE` for each citation."""
    citations: list[re.Match[str]]

    @property
    def claim(self) -> str:
        """Its words, without the citations."""
        return self.marked.replace(CITED_HERE, "").strip()


def cited_sentences(text: str, citation: re.Pattern[str]) -> list[Sentence]:
    return [sentence for sentence in all_sentences(text, citation) if sentence.citations]


def all_sentences(text: str, citation: re.Pattern[str]) -> list[Sentence]:
    """The text's sentences. A citation just after a full stop, or on its own line, goes with the one before."""
    found = list(citation.finditer(text))
    # A stand-in of the same length hides the full stops inside citations, and keeps every offset.
    masked = citation.sub(lambda match: "\0" * len(match[0]), text.replace("\0", " ").replace(CITED_HERE, " "))
    spans: list[list[int]] = []
    for start, end in _spans(masked):
        if spans and not re.search(r"\w", masked[start:end]):
            spans[-1][1] = end
        else:
            spans.append([start, end])
    sentences = []
    starts = [match.start() for match in found]
    for start, end in spans:
        cited = found[bisect_left(starts, start) : bisect_left(starts, end)]
        edges = [start, *chain.from_iterable(match.span() for match in cited), end]
        pieces = [masked[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True)]
        words = CITED_HERE.join([*(piece.rstrip(" ~") for piece in pieces[:-1]), pieces[-1]])
        marked = re.sub(" {2,}", " ", _LIST_NUMBER.sub("", words).strip())
        sentence = masked[start:end]
        sentences.append(Sentence(end - len(sentence.lstrip()), start + len(sentence.rstrip()), marked, cited))
    return sentences


def _spans(text: str) -> Iterator[tuple[int, int]]:
    quoted = [match.span() for match in QUOTATION.finditer(text)]
    ends = {match.end() for match in _BLOCK_END.finditer(text)} | {len(text)}
    for stop in _STOP.finditer(text):
        before = text[max(stop.start() - 12, 0) : stop.start() + 1]
        # Quotations do not overlap, so only the last one to open before the stop can hold it.
        opened = bisect_left(quoted, stop.start(), key=lambda span: span[0])
        inside = opened > 0 and stop.end() < quoted[opened - 1][1]
        numbering = re.search(r"(?:^|\n)[ \t>#]*\d{1,3}\.$", before)
        if not (inside or numbering or _ABBREVIATION.search(before) or _INITIAL.search(before)):
            ends.add(stop.end())
    ordered = sorted(ends)
    return zip([0, *ordered], ordered, strict=False)
