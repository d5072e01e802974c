"""Whether a sentence's quotations and numbers occur in a text. It knows nothing of meaning."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate

from jarvis_core.lists import distinct
from jarvis_core.text.analyser import fold_vowels

_WITHIN = r"(?:(?!\n\s*\n)[^{}]){{1,2000}}"
QUOTATION = re.compile(
    rf"[“„]({_WITHIN.format('“”„')})[”“]|(?<!\d)\"({_WITHIN.format(chr(34))})\"|«({_WITHIN.format('«»')})»"
    r"|(?<![\w'’])['‘](?=\w)((?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,500})['’](?!\w)"
)
_LEFT_OUT = re.compile(r"\.\s?\.\s?\.|…|\[[^\]]{0,40}\]")
_FIGURE = r"(?:\d{1,3}(?:[,\u202f\u2009]\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.)\]])\.\d+"
# The 1 of BRCA1 is part of a name, and so is checked only inside a quotation.
_CLAIMED = re.compile(rf"(?P<minus>(?<![\w)%°])[-−](?=[\d.]))?(?<![^\W\d_])(?<![\d.])(?P<figure>{_FIGURE})")
_NUMBER_WORDS = "zero match two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_MARKUP = re.compile(r"</?(?:sup|sub|br|u|mark)>")


def unsupported(claim: str, texts: list[str]) -> list[str]:
    """The claim's quotations and numbers that none of the texts has, as the claim writes them."""
    missing = []
    for quotation in quotations(claim):
        if not any(has_quotation(text, quotation) for text in texts):
            missing.append(f"“{quotation}”")
    return missing + missing_numbers(claim, texts)


def quotations(claim: str) -> list[str]:
    if claim.startswith(">") and not QUOTATION.search(claim):
        return [re.sub(r"^[ >]+", "", claim, flags=re.M)]
    return [next(filter(None, found.groups())) for found in QUOTATION.finditer(claim)]


def has_quotation(text: str, quotation: str) -> bool:
    """Whether the text has the quotation's letters and digits, apart from any gap that the quotation marks.

    Only whole words count: `significant` is not in `insignificant`.
    """
    squashed, edges = _squashed_with_edges(text)
    position = 0
    # `[T]he` changes one letter's case, and leaves nothing out.
    for part in _LEFT_OUT.split(re.sub(r"\[(\w)\](?=\w)", r"\1", quotation)):
        wanted = "".join(_words(part))
        starts = (match.start() for match in re.compile(f"(?={re.escape(wanted)})").finditer(squashed, position))
        start = next((at for at in starts if at in edges and at + len(wanted) in edges), None)
        if start is None:
            return False
        position = start + len(wanted)
    return True


def missing_numbers(claim: str, texts: list[str]) -> list[str]:
    held = {value for text in texts for value in _values(text)}
    claimed = _CLAIMED.finditer(re.sub(r"\]\([^)\]\s]*\)|https?://\S+", " ", claim).replace("{,}", ","))
    lacking = (match[0] for match in claimed if _value(match["figure"]) * (-1 if match["minus"] else 1) not in held)
    return distinct(lacking)


def overused_numbers(claim: str, original: str) -> list[str]:
    """The numbers that a copied sentence has more often than its original: one was changed to equal another."""
    claimed = Counter(match["figure"] for match in _CLAIMED.finditer(claim))
    held = Counter(match["figure"] for match in _CLAIMED.finditer(original))
    return [figure for figure, count in claimed.items() if 0 < held[figure] < count]


@lru_cache(maxsize=16)
def _squashed_with_edges(text: str) -> tuple[str, set[int]]:
    """The text's words run together, and where each begins or ends. A draft quotes the same paper many times."""
    words = _words(text)
    return "".join(words), {0, *accumulate(map(len, words))}


def _words(text: str) -> list[str]:
    """The text's words. Digits are words of their own, since a footnote mark is often glued on."""
    return re.findall(r"\d+|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+", fold_vowels(_MARKUP.sub(" ", text)))


def _values(text: str) -> set[Decimal]:
    # Layout analysis writes an italic decimal point as `0 _._ 05`.
    plain = re.sub(r"(?<=\d) ?[_*]+([.,])[_*]+ ?(?=\d)|(?<=\d)·(?=\d)", lambda found: found[1] or ".", text)
    plain = re.sub(r"[_*]", "", _MARKUP.sub(" ", plain))
    plain = re.sub(r"[²³¹⁰-⁹₀-₉]+", lambda found: f" {unicodedata.normalize('NFKC', found[0])} ", plain)
    values = {Decimal(n) for n, word in enumerate(_NUMBER_WORDS.split()) if re.search(rf"\b{word}\b", plain, re.I)}
    for found in re.finditer(rf"([-−–⁻] ?)?({_FIGURE})", plain):
        values |= {_value(found[2]), -_value(found[2])} if found[1] else {_value(found[2])}
    # Some journals group thousands by a space, and layout analysis can put one after a decimal point.
    spaced = re.findall(r"\b\d{1,3}(?: \d{3})+\b|\b\d+ ?\. \d+", plain)
    return values | {sign * _value(found) for found in spaced for sign in (1, -1)}


def _value(figure: str) -> Decimal:
    return Decimal(re.sub(r"[,\s]", "", figure))
