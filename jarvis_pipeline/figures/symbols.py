"""Mending signs that a PDF stores as other characters, or as none. Unmended, `2.0 × 10` would read `2.0 9 10`."""

import re
from dataclasses import replace

from jarvis_pipeline.convert.printed.page import Span

_UNKNOWN = "\ufffd"
_MATH_PI = str.maketrans("123568,.", "+−×=±°<>")
_SYMBOL_GREEK = str.maketrans("abdghmst", "αβδγημστ")
_FONTS = {
    "AdvP4C4E74": str.maketrans("¼þðÞ0", "=+()′"),
    "AdvP4C4E51": str.maketrans(":;", ".,"),
    "AdvPS586B": _MATH_PI,
    "AdvP7DED": _MATH_PI,
    "AdvPSMP4": str.maketrans("\\[", "<>"),
    "AdvTir_symb": str.maketrans("9?", "×+"),
    "AdvPSMP13": str.maketrans("abcdl", "αβγδμ"),
    "AdvP3E2F88": _SYMBOL_GREEK,
    "AdvP697C": _SYMBOL_GREEK,
}
"""The symbol fonts of the Advent 3B2 typesetting system, which many publishers use."""

_GUESSES = (
    (re.compile(rf"(?<=\d\^){_UNKNOWN}(?=\d)"), "−"),
    (re.compile(rf"(?<=\d) ?{_UNKNOWN} ?(?=10\^)"), " × "),
    (re.compile(rf"(?<=\d) {_UNKNOWN} (?=\d+\.\d)"), " ± "),
    # Before a level of significance, the sign is more likely `≤`.
    (re.compile(rf"(?<![\w.]){_UNKNOWN}(?!0?\.0+[15]\b)(?=\d*\.\d)"), "−"),
)


def with_true_signs(span: Span) -> Span:
    _, prefix, name = span.font.partition("Adv")
    if prefix + name in _FONTS:
        return replace(span, text=span.text.translate(_FONTS[prefix + name]))
    if span.font.endswith("Maths_Symbols") and set(span.text) == {_UNKNOWN}:
        # Of the signs that have no character in this font of TeX's, the asterisk is the common one half an em wide.
        is_asterisk = span.box.width < 0.6 * span.size * len(span.text)
        return replace(span, text="*" * len(span.text)) if is_asterisk else span
    return span


def with_guessed_signs(value: str) -> str:
    """A table's value, with each sign that has no character named where its place leaves little doubt."""
    if _UNKNOWN in value:
        for pattern, sign in _GUESSES:
            value = pattern.sub(sign, value)
    return value
