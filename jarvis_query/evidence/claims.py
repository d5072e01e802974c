"""What a cited sentence asserts that can be compared: its words, its numbers and its quotations."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

from jarvis_query.evidence.mentions import Mention
from jarvis_query.evidence.overlap import overlap_terms
from jarvis_query.evidence.quantities import Form, Quantity, quantities_in, share_of
from jarvis_query.evidence.subjects import LABEL, mentions_in, tokens_of
from jarvis_query.evidence.typography import blanked, plain
from jarvis_query.evidence.units import TIMES
from jarvis_query.evidence.vocabulary import REPORTING_TERMS
from jarvis_query.evidence.wording import QUOTATION

CITED_HERE = "\ue000"
"""Stands where a citation stood, so that each part of a sentence can be held to its own."""
LONGEST_CLAIM = 5000
_YEAR = r"(?:1[89]|20)\d\d[a-z]?"
_NAME = r"[A-Z][^\W\d]+(?:[-'’][^\W\d]+)?"
_ATTRIBUTION = re.compile(
    rf"(?:\b{_NAME}(?: [A-Z]{{1,3}})?,? )?(?:et al\b\.?|and colleagues|and co-?workers)(?:['’]s)?"
    rf",?(?: ?[(\[]?{_YEAR}\b[)\]]?)?"
    rf"|\b{_NAME}(?:(?: and | & ){_NAME})? ?\({_YEAR}\)|(?<=[(;]) ?{_NAME}(?:(?: and | & ){_NAME})?,? {_YEAR}(?=[);])"
    rf"|\({_YEAR}\)"
)
# The numbers of a list within a sentence, and numbered references.
_ENUMERATION = re.compile(
    r"(?<![^\s:])\(?[1-9]\)(?= \w)|(?<=[^\W\d]{3} )\(\d{1,2}(?:, ?\d{1,2})*\)(?= [a-z])|(?<=[^\W\d]\))\d{1,3}(?= )"
)
_TERM_OPENING = re.compile(r"\b(?:an?|the|so-called|this|such|of) $", re.I)
_REPORTING_VERB = re.compile(
    r"\b(?:say|said|writ|wrote|stat|call|term|describ|not|conclud|argu|report|quot|according|speak|refer|dub|coin|nam)"
    r"(?:e|es|s|ed|ing|bed)?\b",
    re.I,
)
_NUMBERED = overlap_terms("type phase stage grade class level version group step day week month visit wave experiment")
_FIRST_PERSON = re.compile(
    r"\b(?:[Ww]e|[Oo]urs?|[Tt]he (?:present|current) (?:study|work|paper))\b(?! (?:know|note|see))"
)
# A sentence that points to the writer's own figure, or cites a paper for a method, has the writer's own numbers.
_OWN_WORK = re.compile(
    r"\((?:Supplementary )?(?:Fig|Table)|\bour (?:previous|earlier)\b|\bas (?:previously )?described\b"
    r"|\b(?:[Ss]imilar to|[Cc]onsistent with|[Ii]n (?:line|agreement) with) (?:previous|earlier|prior)\b"
)
_CONTRAST = re.compile(r";|\b(?:whereas|while|but|compared|than|they|their|who|unlike)\b| {6}")
# As in `receptor 2 (HER2)` and `Study 2`.
_NAMED_NUMBER = re.compile(r"\d \(?[A-Z]{2}")
_PROPER_NAME = re.compile(r"\w [A-Z]\w+ $")
_LONGEST_TERM = 4
_SMALL_COUNT = 3


@dataclass(frozen=True)
class ClaimedNumber:
    mention: Mention
    is_name: bool
    """Whether it names something with the word before it, as in `type 2` and `day 14`."""
    is_loose: bool
    """Whether it is such as `two` or a year, which writers add of their own, or stands in a clause with `we`."""

    @property
    def may_be_own(self) -> bool:
        return self.is_name or self.is_loose

    @property
    def quantity(self) -> Quantity:
        return self.mention.quantity

    @property
    def is_incidental(self) -> bool:
        """Whether it only dates or names something."""
        return self.is_name or self.quantity.is_year


@dataclass(frozen=True)
class Quotation:
    text: str
    start: int
    may_be_own: bool = False
    """Whether it reads as a term in quotation marks, which is not put in the paper's mouth."""


@dataclass(frozen=True)
class Claim:
    text: str
    terms: frozenset[str]
    numbers: list[ClaimedNumber]
    quotations: list[Quotation]
    labels: list[re.Match[str]]
    """Such as `Table 2`. They are the writer's own, unless the sentence is copied from the paper."""
    citation_offsets: list[int]
    is_cut: bool

    @property
    def has_particulars(self) -> bool:
        """Whether it has a number or a quotation."""
        return bool(self.numbers or self.quotations)

    @property
    def particular_offsets(self) -> list[int]:
        """Where each number and quotation starts."""
        return [number.quantity.start for number in self.numbers] + [quoted.start for quoted in self.quotations]


def read_claim(sentence: str) -> Claim:
    pieces = plain(sentence[:LONGEST_CLAIM]).split(CITED_HERE)
    text = "".join(pieces)
    offsets = list(accumulate(map(len, pieces[:-1])))
    quoted = _quoted_spans(text)
    quotations = [_quotation(text, span) for span in quoted]
    unattributed = blanked(_ATTRIBUTION, text)
    own_words = blanked(_ENUMERATION, blanked(LABEL, unattributed))
    mentions = mentions_in(own_words, _quantities(own_words))
    outside = [mention for mention in mentions if not any(mention.quantity.start in span for span in quoted)]
    is_own_work = _OWN_WORK.search(text) is not None
    numbers = [
        ClaimedNumber(found, _is_name(own_words, found), is_own_work or _is_loose(own_words, found, offsets))
        for found in outside
    ]
    terms = frozenset().union(*(token.terms for token in tokens_of(own_words))) - REPORTING_TERMS
    return Claim(text, terms, numbers, quotations, list(LABEL.finditer(text)), offsets, len(sentence) > LONGEST_CLAIM)


def _quoted_spans(text: str) -> list[range]:
    spans = [range(*found.span(found.lastindex or 0)) for found in QUOTATION.finditer(text)]
    return [range(1, len(text))] if text.startswith(">") and not spans else spans


def _quotation(text: str, span: range) -> Quotation:
    words = re.sub(r"(?:^| )>(?= )", "", text[span.start : span.stop]).strip()
    before = text[: span.start - 1]
    is_term = len(words.split()) <= _LONGEST_TERM and _TERM_OPENING.search(before) is not None
    is_attributed = _REPORTING_VERB.search(before) or _ATTRIBUTION.search(before)
    is_file_name = re.fullmatch(r"\S+\.[a-z]{2,4}", words) is not None
    return Quotation(words, span.start, is_file_name or (is_term and not is_attributed))


def _quantities(text: str) -> list[Quantity]:
    """The claim's quantities. `One in four` is a single one, and `one` alone is a pronoun as often as a number."""
    found = quantities_in(text)
    for part, whole in pairwise(list(found)):
        share = share_of(text, part, whole)
        is_ratio = " in " in text[part.end : whole.start] or text[part.end : whole.start] == "⁄"
        if share and is_ratio and part in found and part.value < 10:
            found[found.index(part) : found.index(whole) + 1] = [share]
    return [quantity for quantity in found if quantity.figure.lower() != "one" or quantity.unit]


def _is_name(text: str, mention: Mention) -> bool:
    quantity = mention.quantity
    if quantity.unit or mention.is_count or quantity.step != 1:
        return False
    looks_named = _NAMED_NUMBER.match(text, quantity.start) is not None or _PROPER_NAME.search(text, 0, quantity.start)
    return bool(mention.label & _NUMBERED or (mention.label and len(quantity.figure) == 1 and looks_named))


def _is_loose(text: str, mention: Mention, citation_offsets: list[int]) -> bool:
    quantity = mention.quantity
    clause = re.split(_CONTRAST, text[: quantity.start])[-1]
    after_citation = re.sub(r"\([^()]*\)?", "", text[max(citation_offsets, default=len(text)) : quantity.start])
    if _FIRST_PERSON.search(clause) or ";" in after_citation:
        return True
    if quantity.form is Form.WORDS:
        return quantity.value <= _SMALL_COUNT and quantity.dimension in (None, TIMES)
    is_loose_half = quantity.figure.lower() == "half" and mention.after[:1] not in (("of",), ("the",))
    return is_loose_half or quantity.is_year
