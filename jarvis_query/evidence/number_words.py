"""Numbers that are written in English words: `twenty-one`, `two million`, `a third`, `twice`."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_MULTIPLES = {"twice": 2, "doubl": 2, "thric": 3, "tripl": 3, "trebl": 3, "quadr": 4}

_DIGIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_DIGIT})\b)?|{'|'.join(reversed(_SMALL.split()))})"
_SCALE = "|".join(SCALES)
_PART = "|".join(list(_PARTS)[1:])
_AFTER_HEDGE = "|".join(f"(?<={word} )" for word in ("about", "around", "roughly", "nearly", "almost", "over"))
CARDINAL = (
    rf"(?:{_BELOW_100}|(?:half )?a(?= (?:{_SCALE})))(?:[ -](?:{_SCALE})\b(?:(?: and)? {_BELOW_100}\b)?)*(?:\b|(?=fold))"
)
# `A third group` and `the second half` count, and do not divide.
FRACTION = (
    rf"(?:{_DIGIT})[ -](?:half|{_PART})s?\b|an? (?:{_PART})(?= (?:of|were|was|had|did|are|have|\w+ed)\b|[.,;)]|$)"
    rf"|(?:{_AFTER_HEDGE})an? (?:{_PART})\b"
    r"|(?<!first )(?<!second )(?<!other )half\b(?!-| a (?:million|billion))"
)
MULTIPLE = r"(?:twice|thrice|(?:doubl|tripl|trebl|quadrupl)(?:ed|es|ing)|double(?= th))\b"


def cardinal_value(words: str) -> float:
    total = group = 0.0
    for word in re.split("[ -]", words.lower()):
        if word in _VALUES:
            group += _VALUES[word]
        elif word == "half":
            group = 0.5
        elif word in SCALES:
            group = (group or 1) * SCALES[word]
            if SCALES[word] > 100:
                total += group
                group = 0
    return total + group


def fraction_value(words: str) -> float:
    *count, part = re.split("[ -]", words.lower())
    numerator = _VALUES.get(count[0], 1) if count else 1
    return numerator / _PARTS[part.removesuffix("s")]


def multiple_value(word: str) -> float:
    return _MULTIPLES[word.lower()[:5]]


def word_for(value: float) -> str | None:
    """The one word that writes a value, if there is one."""
    return next((word for word, known in _VALUES.items() if known == value), None)
