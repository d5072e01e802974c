"""The one analyser that turns documents and queries into keyword terms."""

import re
from dataclasses import dataclass
from functools import cache

import tantivy

from jarvis_core.lists import distinct
from jarvis_core.text.strings import fold

CJK = "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_CJK_RUN = re.compile(f"[{CJK}]+")
_ARXIV_VERSION = re.compile(r"v(?:(?<=\d\.\d{4}v)|(?<=\d\.\d{5}v)|(?<=/\d{7}v))\d+\b")
_PLUS_PLUS = re.compile(r"(?<![a-z0-9])([a-z0-9]*[a-z])\+\+(?![a-z+])")
# Markdown may have a backslash before the sign.
_SHARP = re.compile(r"(?<![a-z0-9])([a-z])(?:\\?#|♯)(?![a-z#])")
# `m^2` and `Ca^2+` are typed as `m2` and `Ca2+`. After a longer word the digit is a citation mark.
_RAISED_DIGIT = re.compile(r"\^(?:(?<=(?<![a-z])[a-z]\^)|(?<=(?<![a-z])[a-z]{2}\^))(?=[234](?![\d,–-]))")
_VOWEL_MARKS = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points and cantillation
    "\u0640\u064b-\u065f\u0670\ufc5e-\ufc63\ufe70-\ufe7f"  # Arabic tatweel and vowels, and their stand-alone forms
    "\u0610-\u061a\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u08d3-\u08ff"  # Quranic signs
    "\u0711\u0730-\u074a]"  # Syriac points
)
_MARKED_ALEF = re.compile("[\u0622\u0623\u0625\u0671]")
_NOT_WORD = re.compile(r"[\W_]+")
_STOP_WORDS = (
    "a about an and are as at be been but by can did do does for from had has have how if in into is it its of on or "
    "s such than that the their then there these they this to was were what when where which who why will with"
)


@cache
def stemmer() -> tantivy.TextAnalyzer:
    """The half of the analyser that runs inside tantivy, on `prepare`d text."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    return builder.filter(tantivy.Filter.remove_long(120)).filter(tantivy.Filter.stemmer("english")).build()


@dataclass(frozen=True)
class Analyser:
    """The rules that one keyword index was written by. A query of that index must follow the same ones."""

    version: int
    """Version 1 keeps vowel marks, and reads `C++` and `C#` as `C`."""

    def prepare(self, text: str) -> str:
        folded = _ARXIV_VERSION.sub("", self._fold(text))
        return folded if folded.isascii() else _CJK_RUN.sub(_cjk_grams, folded)

    def terms(self, text: str) -> list[str]:
        return stemmer().analyze(self.prepare(text))

    def content_terms(self, text: str) -> list[str]:
        stop_terms = _stop_terms()
        return [term for term in self.terms(text) if term not in stop_terms]

    def query_terms(self, text: str) -> list[str]:
        """The distinct terms without stop words, unless there is nothing else."""
        return distinct(self.content_terms(text) or self.terms(text))

    def squash(self, text: str) -> str:
        """The letters and digits of the text's words, unstemmed, by which wording is compared exactly."""
        return _NOT_WORD.sub("", self._fold(text))

    def _fold(self, text: str) -> str:
        # Stored keys and privacy depend on `fold`, so what only search needs is added here.
        if self.version == 1:
            return fold(text)
        return _with_signs_spelled(fold_vowels(text))


ANALYSER = Analyser(version=2)
"""The present rules. When they change, raise the version: the next sync then rebuilds the keyword index."""
terms = ANALYSER.terms
content_terms = ANALYSER.content_terms
query_terms = ANALYSER.query_terms


def fold_vowels(text: str) -> str:
    """The folded text, also without the marks that Arabic, Hebrew and Syriac are written with or without."""
    if text.isascii():
        return fold(text)
    # Folding turns a mark's stand-alone form into a space, and frees the marks of letters that have one built in.
    folded = fold(_VOWEL_MARKS.sub("", text))
    return _MARKED_ALEF.sub("\u0627", _VOWEL_MARKS.sub("", folded))


def _with_signs_spelled(folded: str) -> str:
    """The text with `c++` as `cplusplus`, `c#` as `csharp` and `m^2` as `m2`, since any sign would part words."""
    if "++" in folded:
        folded = _PLUS_PLUS.sub(_spelled_plus_plus, folded)
    if "^" in folded:
        folded = _RAISED_DIGIT.sub("", folded)
    if "#" in folded or "♯" in folded:
        folded = _SHARP.sub(r"\1sharp ", folded)
    return folded


def _spelled_plus_plus(found: re.Match[str]) -> str:
    """A longer name also stays as it is, so that `PointNet` finds `PointNet++`, though `C` does not find `C++`."""
    name = found[1]
    return f"{name}plusplus " if len(name) == 1 else f"{name} {name}plusplus "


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
