"""The questions that are put to every paper: its aim, conclusion, limitations and funding.

They share no words with their answers, so search does not find those. Papers state them in set phrases.
"""

import re
from dataclasses import dataclass, replace
from itertools import chain

from jarvis_core.text.analyser import content_terms
from jarvis_query.documents import Excerpt
from jarvis_query.evidence.statements import split_statements
from jarvis_query.search.extracts import CELL_LENGTH
from jarvis_query.search.snippets import window

_THIS_STUDY = (
    r"(?:this|our|the (?:present|current)) (?:\w+ )?(?:study|work|paper|research|article|review|trial|analysis)"
)
_FILLERS = "main key primary overall study paper work research article authors its their any source reported stated"


@dataclass(frozen=True)
class UsualQuestion:
    words: str
    """A question is this one if it has some of these words, and otherwise only fillers."""
    heading: str
    phrases: tuple[str, ...]
    """Patterns for the sentence that answers, the surest first."""
    reach: int | None = None
    """How many of the paper's first chunks are read, if not all."""
    prefers_last: bool = False
    """Whether the last such sentence is taken, as earlier ones sum up only their own section."""


_USUAL = (
    UsualQuestion(
        "aim objective purpose goal",
        r"aims?|objectives?|purpose",
        (
            r"^\W*(?:aims?|objectives?|purpose)\W*:",
            rf"\b(?:aims?|objectives?|purpose|goal) of {_THIS_STUDY}",
            rf"\b(?:we|{_THIS_STUDY}) (?:aim(?:s|ed)?|sought|set out|was (?:undertaken|designed|conducted) to)\b",
            rf"\b(?:here|herein|in {_THIS_STUDY}),? we\b",
        ),
        reach=15,
    ),
    UsualQuestion(
        "conclusion conclude finding find found result",
        r"(?:\w+ and )?conclusions?(?: and [\w ]+)?|concluding remarks",
        (
            r"^\W*(?:conclusions?\W*:|in (?:conclusion|summary)\b|to (?:conclude|sum up)\b)|\bwe conclude\b",
            r"\b(?:our|these) (?:results|findings) (?:suggest|show|indicate|demonstrate|reveal)",
        ),
        prefers_last=True,
    ),
    UsualQuestion(
        "limitation weakness",
        r"(?:\w+ ){0,2}limitations?(?: \w+){0,3}",
        (rf"\blimitations? (?:of|to) {_THIS_STUDY}|\b(?:has|have|had|are) (?:\w+ ){{0,3}}limitations\W*$",),
    ),
    UsualQuestion(
        "funded funder sponsor financed",
        r"funding(?: \w+)?|financial support",
        (
            r"^\W*funding\W*:",
            rf"{_THIS_STUDY} (?:was|is|has been) (?:\w+ )?(?:supported|funded|financed)",
            r"\bfinancial(?:ly)? support|\b(?:funded|financed) (?:in part )?by\b",
        ),
    ),
)


def usual_question(question: str) -> UsualQuestion | None:
    asked = set(content_terms(question)) - set(content_terms(_FILLERS))
    return next((usual for usual in _USUAL if asked and asked <= set(content_terms(usual.words))), None)


def usual_answer(usual: UsualQuestion, excerpts: list[Excerpt]) -> Excerpt | None:
    """The opening of the section with that heading, or else the text from such a sentence on."""
    statements = [
        (excerpt, statement) for excerpt in excerpts[: usual.reach] for statement in split_statements(excerpt.text)
    ]
    sentences = [(excerpt, statement) for excerpt, statement in statements if not statement.is_row]
    heading = re.compile(rf"(?:^|> )[\d\W]*(?:{usual.heading})\W*$", re.I)
    headed = ((excerpt, sentence) for excerpt, sentence in sentences if heading.search(excerpt.section or ""))
    in_order = sentences[::-1] if usual.prefers_last else sentences
    phrased = (
        (excerpt, sentence)
        for phrase in usual.phrases
        for excerpt, sentence in in_order
        if re.search(phrase, sentence.text, re.I)
    )
    found = next(chain(headed, phrased), None)
    if not found:
        return None
    excerpt, sentence = found
    paragraph = excerpt.text[sentence.start :].partition("\n\n")[0]
    return replace(excerpt, text=window(paragraph, [], CELL_LENGTH))
