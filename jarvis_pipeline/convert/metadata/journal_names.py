"""Telling whether some words can be a journal's name, and matching an abbreviation to its name."""

import re

from jarvis_core.text.strings import words

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?|"
    r"Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_SMALL_WORDS = frozenset("a an and at da de del der des di do du e et for für in la of on the to und y".split())  # noqa: SIM905
_ACRONYMS = frozenset("acm acs aids aip bmc bmj embo febs ieee jama mnras plos pnas rna dna rsc siam".split())  # noqa: SIM905
_WORD = re.compile(r"\(?[^\W\d_][\w&'’/.:,)-]*|&|-")
_NOT_A_JOURNAL = re.compile(
    rf"^(?:{MONTH}|fig\w*\.?|table|pages?|section|chapter|received|accepted|revised|published|available|downloaded|"
    r"posted|version|tel\.?|fax\.?|phone|room|box|suite|see|in|copyright|supplement\w*|no\.?|vol\.?|et)(?: |:|$)|"
    r"^(?:(?:original|research|review|open|access|article|paper|journal|case|report|letter) ?)+$|"
    r"latex class|journal (?:name|title)|\bxxx|\bet al\b|\bpublish(?:ing|ers?)\b|\bpreprint|\bsubmitted\b|"
    r"\b(?:department|street|road|avenue|ltd|inc|gmbh)\b",
    re.I,
)
_AUTHORS = re.compile(r"^.*\bet ?al\b\.?[,:]? ?(?:\(\d{4}\)[,.]?)?|^.* / |^.*\(\d{4}\)[,.] ")
_LEAD_IN = re.compile(r"^\W*(?:cite this|cite as|citation|source|published in)\s*:|^\W*\d{2,}\s", re.I)


def journal_name(text: str) -> str | None:
    """The text as a journal's name, without authors or a page number before it. None if it does not read as one."""
    name = _LEAD_IN.sub("", _AUTHORS.sub("", text)).strip(" ,;:|(-").lstrip(". ")
    name = re.sub(r"\.(?=[^\W\d]{2})", ". ", name)
    tokens = name.split()
    if not 1 <= len(tokens) <= 14 or len(name) < 3 or _NOT_A_JOURNAL.search(name):
        return None
    named = tokens[1:] if re.fullmatch("[1-9]", tokens[0]) else tokens
    if not all(map(_WORD.fullmatch, named)) or name.count("(") != name.count(")"):
        return None
    # An abbreviation may be in lower case after its first word, as in `R. Soc. open sci.`
    lower_case = [token for token in named if token.islower() and token not in _SMALL_WORDS]
    if name.islower() or (lower_case and not (name.count(".") > 1 or lower_case == ["npj"])) or len(lower_case) > 2:
        return None
    if named[0] in _SMALL_WORDS or named[-1] in _SMALL_WORDS:
        return None
    # A full stop after the only word, or after unabridged words, ends the sentence.
    return name.removesuffix(".") if name.count(".") == 1 and len(named[-1]) > 6 else name


def abbreviates(short: str, full: str) -> bool:
    """Whether the words of `short` begin those of `full`, one for one, apart from words such as `of` and `the`."""
    short_words, full_words = _main_words(short), _main_words(full)
    if not short_words or len(short_words) != len(full_words):
        return False
    return all(_shortens(brief, word) for brief, word in zip(short_words, full_words, strict=True))


def best_spelling(name: str, printed: list[str]) -> str:
    """The fullest of the printed names that `name` abbreviates, in mixed case rather than capitals."""
    spellings = [name, *(other for other in printed if abbreviates(name, other))]
    best = max(spellings, key=lambda spelling: (len("".join(_main_words(spelling))), not spelling.isupper()))
    return _in_title_case(best) if best.isupper() and len(best) > 8 and "&" not in best[:3] else best


def _main_words(name: str) -> list[str]:
    found = words(name)
    # A last letter names a series, as in `Physical Review A`.
    return [word for word in found[:-1] if word not in _SMALL_WORDS] + found[-1:]


def _shortens(brief: str, word: str) -> bool:
    """Whether `brief` begins the word, or is a contraction of it such as `natl`."""
    return word.startswith(brief) or (len(brief) > 3 and word.startswith(brief[:-1]) and word.endswith(brief[-1]))


def _in_title_case(name: str) -> str:
    def recased(word: re.Match[str]) -> str:
        lower = word[0].lower()
        if lower in _SMALL_WORDS and len(lower) > 1 and word.start() > 0:
            return lower
        is_acronym = lower in _ACRONYMS or (len(lower) <= 3 and lower != "the" and "." not in name)
        return word[0] if is_acronym else word[0].capitalize()

    return re.sub(r"[^\W\d]+", recased, name)
