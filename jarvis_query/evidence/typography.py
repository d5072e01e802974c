"""Text without the markup and typography that hide what it says."""

import re
import unicodedata

_RAISED = re.compile("[⁺⁻]?[²³¹⁰⁴-⁹]+")
# Layout analysis writes an italic decimal point as `0 _._ 05`.
_ITALIC_POINT = re.compile(r"(?<=\d) ?[_*]+([.,])[_*]+ ?(?=\d)")
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*\*_|\*\*|[*_])(?=[^\s*_])([^*_]{1,300})(?<![\s\\])(?:_\*\*|\1)(?![\w*])")
_ESCAPED = re.compile(r"\\([^\w\s]|_)")
_REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[\u00ad\u200b-\u200d\u2060\ufeff]", ""),
        (r"\]\([^)\]\s]*\)|https?://\S+|\b10\.\d{4,}/\S+", " "),
        (r"<sup>", "^"),
        (r"<br>", " "),
        (r"</?(?:su[pb]|u|mark)>", ""),
        (_ITALIC_POINT.pattern, r"\1"),
        (r"(?<=\d)·(?=\d)", "."),
        # Dollar signs around mathematics, unlike those before two prices, have no space on their inner sides.
        (r"\$(?=\S)([^$\n]{1,200})(?<=\S)\$(?!\d)", r"\1"),
        (r"\\(?:times|cdot)\b", "×"),
        (r"\\(?:approx|sim)\b", "~"),
        (r"\\pm\b", "±"),
        (r"\\leq?\b", "≤"),
        (r"\\geq?\b", "≥"),
        (r"\\mu\b ?", "μ"),
        (r"\^\{?\\circ\}?", "°"),
        (r"\\[,;: ]", " "),
        (r"\\(?:text|math)[a-z]*|\\(?=\W)|[_*`{}]", ""),
        (r"[‐‑]", "-"),
        # Text from a PDF keeps the hyphens of its line ends.
        (r"(?<=[a-z])-\s+(?!(?:and|or|to)\b)(?=[a-z])", ""),
        (r"\s+", " "),
    )
]
# A bracket after a number is more often its interval than a reference.
_REFERENCE_MARK = re.compile(
    r"(?<![\d%] )(?<![\d%])\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|(?<=[^\W\d]{3}|.[^\W\d][.,;)])\^[\d,–-]+"
)


def plain(text: str) -> str:
    """The text on one line, with exponents as `10^6` and without Markdown, TeX or numbered references."""
    if not text.isascii():
        raised = _RAISED.sub(
            lambda found: "^" + found[0], text.replace("º", "°").replace("˚", "°").replace("◦", "°").replace("∘", "°")
        )
        text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼½¾])", " ", raised))
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    return _REFERENCE_MARK.sub("", text).strip()


def without_markdown(text: str) -> str:
    """Converted text as its page prints it, without the escapes and emphasis that the conversion added."""
    joined = _ITALIC_POINT.sub(r"\1", text)
    return _ESCAPED.sub(r"\1", _EMPHASIS.sub(r"\2", joined))


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces for what the pattern matches, so that every offset stays."""
    return pattern.sub(lambda found: " " * len(found[0]), text)
