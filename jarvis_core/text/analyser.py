"""The one analyser that turns documents and queries into keyword terms."""

import re
from functools import cache

import tantivy

from jarvis_core.lists import distinct
from jarvis_core.text.strings import fold

CJK = "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_CJK_RUN = re.compile(f"[{CJK}]+")
_ARXIV_VERSION = re.compile(r"v(?:(?<=\d\.\d{4}v)|(?<=\d\.\d{5}v)|(?<=/\d{7}v))\d+\b")
_STOP_WORDS = (
    "a about an and are as at be been but by can did do does for from had has have how if in into is it its of on or "
    "s such than that the their then there these they this to was were what when where which who why will with"
)


@cache
def stemmer() -> tantivy.TextAnalyzer:
    """The half of the analyser that runs inside tantivy, on `prepare`d text."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    return builder.filter(tantivy.Filter.remove_long(120)).filter(tantivy.Filter.stemmer("english")).build()


def prepare(text: str) -> str:
    folded = _ARXIV_VERSION.sub("", fold(text))
    return folded if folded.isascii() else _CJK_RUN.sub(_cjk_grams, folded)


def terms(text: str) -> list[str]:
    return stemmer().analyze(prepare(text))


def content_terms(text: str) -> list[str]:
    return [term for term in terms(text) if term not in _stop_terms()]


def query_terms(text: str) -> list[str]:
    """The distinct terms without stop words, unless there is nothing else."""
    return distinct(content_terms(text) or terms(text))


@cache
def _stop_terms() -> frozenset[str]:
    return frozenset(terms(_STOP_WORDS))


def _cjk_grams(run: re.Match[str]) -> str:
    """Split a run of CJK characters into ones and pairs: ABC becomes `A AB B BC C`.

    Any word inside the run is then a phrase of it, a one-character word included.
    """
    text = run[0]
    grams = " ".join(f"{text[start]} {text[start : start + 2]}" for start in range(len(text) - 1))
    return f" {grams} {text[-1]} "
