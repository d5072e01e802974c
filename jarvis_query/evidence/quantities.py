"""Reading the numbers of a text as values, each with its unit, its precision and any word that hedges it."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from jarvis_query.evidence import number_words
from jarvis_query.evidence.units import CURRENCIES, PERCENT, TIMES, Unit, unit_at


class Hedge(Enum):
    NONE = auto()
    ABOUT = auto()
    OVER = auto()
    UNDER = auto()


class Form(Enum):
    DIGITS = auto()
    WORDS = auto()
    FRACTION = auto()
    """Such as `a third` or `one in four`. Its value is a percentage."""


@dataclass(frozen=True)
class Quantity:
    figure: str
    """The number as it is written, without its unit."""
    start: int
    end: int
    """Where it ends in the text, after its unit."""
    value: float
    step: float
    """The place of the last digit that is written: 0.1 for `8.5`, and 1 for `2,000`."""
    form: Form = Form.DIGITS
    unit: Unit | None = None
    hedge: Hedge = Hedge.NONE
    hedge_words: str = ""
    in_range: bool = False
    """Whether it is one end of a range."""

    @cached_property
    def dimension(self) -> str | None:
        return self.unit.dimension if self.unit else None

    @property
    def digits(self) -> int:
        """How many significant digits it has. The zeros that end a whole number are not counted."""
        written = str(round(abs(self.value) / self.step))
        return len(written if self.step < 1 else written.rstrip("0")) or 1

    @cached_property
    def is_year(self) -> bool:
        return self.unit is None and bool(re.fullmatch(r"1[89]\d\d|20[0-4]\d", self.figure))


_FIGURE = (
    r"(?P<grouped>[1-9]\d{0,2}(?:(?:,\d{3}){1,6}|(?: \d{3}){1,6}|(?:['’]\d{3}){1,6})(?!\d)(?:\.\d{1,15})?)"
    r"|(?P<continental>[1-9]\d{0,2}(?:(?:\.\d{3}){2,6}(?:,\d{1,15})?|\.\d{3},\d{1,2})(?![\d.]\d)"
    r"|(?<!\d,)(?:0,\d{1,15}|\d{1,15},\d{1,2})(?!\d|[,.]\d))"
    r"|(?P<simple>\d{1,18}(?:\.\d{1,15}|\. \d{1,3}(?![\d.]\d))?|(?<![)\].])\.\d{1,15})"
)
_POWER = r"\(?[-−–+]? ?\d{1,2}\)?"
# The 1 of `BRCA1`, the 19 of `COVID-19` and the 0 of `C16:0` are parts of names, and `shown.12` cites.
_NUMBER = re.compile(
    r"(?P<minus>(?<![\w)\]%°+/-])(?<![\d%] )[-−–])?(?<![^\W\u3040-\u9fff])"
    r"(?<![\^])(?<!\d\.)(?<!\^[-−–])(?<![^\W\d]{2}[-–])"
    r"(?<![^\W\d]\d[:/])(?<![^\W\d]\d\d[:/])(?<![a-z]{3}[.,])"
    rf"(?<![A-Z][-–])(?:10\^(?P<power>{_POWER})|(?:{_FIGURE})(?!\d|\.\d)"
    rf"(?:[eE](?P<e>[-−+]?\d{{1,2}})\b| ?[×x·] ?10(?:\^|(?=[-−–]|[3-9]\b))(?P<times>{_POWER}))?"
    r"(?:[ -](?P<scale>(?i:thousand|million|billion|trillion))\b|(?P<letter>k|K|bn|M|B)\b)?)"
    rf"|\b(?i:(?P<fraction>{number_words.FRACTION})|(?P<multiple>{number_words.MULTIPLE})"
    rf"|(?P<cardinal>{number_words.CARDINAL}))",
)
_LETTER_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9}
_NAME_ENDING = re.compile(r"(?:st|nd|rd|th|[A-Z]|['’]s)\b|[^\W\d]+\d|['′]")
_LOCANTS = re.compile(r"\d{1,2}(?:,\d{1,2})+-[^\W\d]")
"""As in `1,8-cineole`."""
_DECADE = re.compile(r"(?:1\d|20)\d0s\b")
_HEDGES = {
    Hedge.UNDER: r"(?:no|not) more than|(?:less|fewer|lower|smaller) than|under|below|at most|up to|within|[<≤]=?",
    Hedge.OVER: r"(?:more|greater|higher|larger) than|over|above|at least|exceed\w*|upwards of|in excess of|[>≥]=?",
    Hedge.ABOUT: r"about|around|roughly|approx\w*\.?|nearly|almost|some|close to|circa|ca\.|estimated|[~∼≈]",
}
_ANY_HEDGE = "|".join(f"(?P<{hedge.name}>{words})" for hedge, words in _HEDGES.items())
_HEDGE = re.compile(rf"(?:\b|(?=\W))(?:{_ANY_HEDGE}) ?[$€£]?$", re.I)
_RANGE = re.compile(r" ?[-–—−] ?| to ")
_SHARED_UNIT = re.compile(rf"{_RANGE.pattern}|-? ?(?:,? (?:and|or|vs\.?|versus)|±|\+/-) ?")
_SHARE = re.compile(r" ?[/⁄] ?| (?:\w+ )?(?:out )?of (?:the |all )?| in (?:every )?")
_AMBIGUOUS_SEPARATOR = re.compile(r"(?<=\d)(?:,(?=\d{1,2}\b)| (?=\d{3}\b)|\.(?= \d))")


def quantities_in(text: str) -> list[Quantity]:
    """The quantities of `plain` text, in order."""
    found = [quantity for match in _NUMBER.finditer(text) if (quantity := _quantity(match))]
    for position in reversed(range(len(found) - 1)):
        first, second = found[position : position + 2]
        between = text[first.end : second.start]
        if _RANGE.fullmatch(between):
            first = found[position] = replace(first, in_range=True)
            found[position + 1] = replace(second, in_range=True)
        if first.unit is None and not first.is_year and _SHARED_UNIT.fullmatch(between):
            found[position] = _sharing_unit(first, second)
    return found


def every_reading(text: str) -> list[Quantity]:
    """The quantities of a paper's text, with both readings of `12,15` and `5 200`, and the share that `3 of 12` is."""
    found = quantities_in(text)
    shares = [share for part, whole in pairwise(found) if (share := share_of(text, part, whole))]
    separated = _AMBIGUOUS_SEPARATOR.sub(";", text)
    others = [quantity for quantity in quantities_in(separated) if quantity not in found] if separated != text else []
    return [*found, *others, *shares]


def share_of(text: str, part: Quantity, whole: Quantity) -> Quantity | None:
    """The percentage that two neighbouring numbers such as `3 of 12` or `one in four` stand for."""
    are_counts = part.unit is None and whole.unit is None and part.step == whole.step == 1 and not whole.is_year
    if not (are_counts and 0 < part.value < whole.value and _SHARE.fullmatch(text, part.end, whole.start)):
        return None
    percentage = 100 * part.value / whole.value
    written = text[part.start : whole.end]
    return Quantity(
        written, part.start, whole.end, percentage, 1, Form.FRACTION, Unit(PERCENT), part.hedge, part.hedge_words
    )


def _quantity(match: re.Match[str]) -> Quantity | None:
    text = match.string
    unit, end = unit_at(text, match.end())
    form = Form.WORDS
    step = 1.0
    if match["fraction"]:
        value = number_words.fraction_value(match[0])
        if unit is None:
            value, form, unit = 100 * value, Form.FRACTION, Unit(PERCENT)
    elif match["multiple"]:
        value, unit, end = number_words.multiple_value(match[0]), Unit(TIMES), match.end()
    elif match["cardinal"]:
        value = number_words.cardinal_value(match[0])
    elif _DECADE.match(text, match.start()) or (unit is None and _is_in_name(match)):
        return None
    else:
        value, step = _value_and_step(match)
        form = Form.DIGITS
    unit = unit or CURRENCIES.get(text[match.start() - 1 : match.start()])
    return _hedged(Quantity(match[0], match.start(), end, value, step, form, unit), text)


def _is_in_name(match: re.Match[str]) -> bool:
    return bool(_NAME_ENDING.match(match.string, match.end()) or _LOCANTS.match(match.string, match.start()))


def _value_and_step(match: re.Match[str]) -> tuple[float, float]:
    if match["continental"]:
        digits = match["continental"].replace(".", "").replace(",", ".")
    else:
        digits = re.sub(r"[, '’]", "", match["grouped"] or match["simple"] or "1")
    power = re.sub(r"[() ]", "", match["power"] or match["e"] or match["times"] or "0")
    scale = number_words.SCALES.get((match["scale"] or "").lower()) or _LETTER_SCALES.get(match["letter"], 1)
    factor = Decimal(int(scale)).scaleb(int(re.sub("[−–]", "-", power)))
    value = Decimal(digits) * factor
    step = factor.scaleb(-len(digits.partition(".")[2]))
    return float(-value if match["minus"] else value), float(step)


def _hedged(quantity: Quantity, text: str) -> Quantity:
    found = _HEDGE.search(text, max(quantity.start - 24, 0), quantity.start)
    if not (found and found.lastgroup):
        return quantity
    return replace(quantity, hedge=Hedge[found.lastgroup], hedge_words=found[0].lower())


def _sharing_unit(first: Quantity, second: Quantity) -> Quantity:
    """The first of `10–20 mg` or `2 to 3 million`, with what only the second spells out."""
    scale = number_words.SCALES.get(second.figure.rpartition(" ")[2], 1)
    if scale > 1 and first.value < second.value / scale:
        first = replace(first, value=first.value * scale, step=first.step * scale)
    return first if second.form is Form.FRACTION else replace(first, unit=second.unit)
