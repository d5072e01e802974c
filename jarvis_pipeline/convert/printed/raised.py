"""Raised text, which is marked within a row's text until it is known to be an exponent or a citation."""

import re

from jarvis_pipeline.convert.printed.page import Span

RAISE = "\x02"
LOWER = "\x03"
"""Raised text stands between these two. No span's text has either, since they are control characters."""
RAISED = re.compile(f"{RAISE}([^{RAISE}{LOWER}]*){LOWER}")

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁻]+")
_ORDINARY = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
# A list of raised numbers often comes in pieces, with spaces or commas that are not raised themselves.
_BETWEEN_PIECES = re.compile(rf"{LOWER}(\s*){RAISE}|(?<=\d){LOWER}([,–-] ?){RAISE}(?=\d)")
_SIGNED_NUMBER = re.compile(r"[-−–+]? ?\d+(?:[./]\d+)?")
_NUMBER_BEFORE = re.compile(r"(?<![\w.,–-])(?!(?:19|20)\d\d$)\d+(?:\.\d+)?$|[×x–-]10$")
_UNIT_BEFORE = re.compile(r"(?<![^\W\d])(?:[kcdmnµμ]?m|[mµμ]?s|ft|mi|Hz|[kMG]eV|fm|sin|cos|tan|log|[Cc]hi|Å)$")
_SYMBOL_BEFORE = re.compile(r"(?<![\w.’'-])(?<![Vv]itamin )[A-Za-z]$|[α-ωΑ-Ω\U0001d400-\U0001d7ff|]$")
_SUM_BEFORE = re.compile(r"\([^()]{0,12}[+−/][^()]{0,12}\)$")


def is_raised(span: Span, baseline: float, size: float) -> bool:
    """Whether the span is smaller and higher than the text of its row."""
    return span.size < 0.9 * size and span.baseline < baseline - 0.15 * size


def with_whole_marks(text: str) -> str:
    """Mark Unicode's superscript digits too, and join the marks that follow one another."""
    if not text.isascii():
        text = _SUPERSCRIPTS.sub(lambda digits: RAISE + digits[0].translate(_ORDINARY) + LOWER, text)
    return _BETWEEN_PIECES.sub(r"\1\2", text) if RAISE in text else text


def unmarked(text: str) -> str:
    return text.replace(RAISE, "").replace(LOWER, "")


def is_exponent(mark: re.Match[str]) -> bool:
    """Whether a match of `RAISED` is a power of the number, unit or symbol before it."""
    raised = mark[1].strip()
    if not _SIGNED_NUMBER.fullmatch(raised):
        return False
    before = mark.string[max(mark.start() - 30, 0) : mark.start()]
    if not raised.isdecimal() or _NUMBER_BEFORE.search(before):
        return True
    is_small = raised in ("2", "3", "4")
    return is_small and any(base.search(before) for base in (_UNIT_BEFORE, _SYMBOL_BEFORE, _SUM_BEFORE))


def as_plain_text(mark: re.Match[str]) -> str:
    """A match of `RAISED` as it is typed: `10^6` and `s^-1`, but `2nd` and `13C`."""
    raised = mark[1].strip()
    before = mark.string[mark.start() - 1 : mark.start()]
    if before.strip() and _SIGNED_NUMBER.fullmatch(raised):
        return "^" + re.sub("[−–]", "-", raised).replace(" ", "")
    return raised
