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
_OPENS_WITH_NUMBER = re.compile(r"[-−–+]? ?\d")
_WORD = re.compile(r"[^\W\d_][a-z]{2}")
"""Longer than an element's symbol, so that what is raised before it marks a footnote and not an isotope."""
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "o"})
_SPACE_BEFORE_POWER = re.compile(rf"(?<=\b10) (?={RAISE}[-−–+]?\d+{LOWER}(?!\w))")
_SUM_BEFORE = re.compile(r"\([^()]{0,12}[+−/][^()]{0,12}\)$")


def is_raised(span: Span, baseline: float, size: float) -> bool:
    """Whether the span is smaller and higher than the text of its row, or else a number that is much higher."""
    rise = baseline - span.baseline
    if span.size < 0.9 * size:
        return rise > 0.15 * size
    return 0.25 * size < rise < 0.6 * size and span.size <= size and span.text.strip().isdecimal()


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
    """A match of `RAISED` as it is typed: `10^6`, `s^-1`, `moss^3,4` and `dose^a`, but `2nd` and `13C`."""
    raised = mark[1].strip()
    before = mark.string[mark.start() - 1 : mark.start()]
    after = mark.string[mark.end() : mark.end() + 1]
    is_prefix = not before.strip() or (before in "([/-" and after.isalpha())
    is_ordinal = before.isdigit() and raised in _ORDINAL_ENDINGS
    if is_prefix and _WORD.match(mark.string, mark.end()):
        return f"{raised} "
    if is_prefix or is_ordinal:
        return raised
    if _SIGNED_NUMBER.fullmatch(raised):
        raised = re.sub("[−–]", "-", raised).replace(" ", "")
    elif not (_OPENS_WITH_NUMBER.match(raised) or (before.isalnum() and raised[:1].isalpha())):
        return raised
    return f"^{raised} " if after.isalnum() else f"^{raised}"


def typed(marked_text: str) -> str:
    """The text with its raised parts as they are typed."""
    return unmarked(RAISED.sub(as_plain_text, _SPACE_BEFORE_POWER.sub("", marked_text)))
