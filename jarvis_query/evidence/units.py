"""Units of measure, so that `0.5 g` equals `500 mg` and differs from `0.5 mg`."""

import re
from dataclasses import dataclass, replace

PERCENT = "percent"
TIMES = "times"


@dataclass(frozen=True)
class Unit:
    dimension: str
    size: float = 1
    per: "Unit | None" = None


_DAY = 86_400
_PREFIXES = {"p": 1e-12, "n": 1e-9, "μ": 1e-6, "u": 1e-6, "m": 1e-3, "c": 0.01, "d": 0.1, "": 1}
_PREFIXES |= {"k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
_PREFIX_WORDS = {"pico": 1e-12, "nano": 1e-9, "micro": 1e-6, "milli": 1e-3, "centi": 0.01, "deci": 0.1, "": 1}
_PREFIX_WORDS |= {"kilo": 1e3, "mega": 1e6, "giga": 1e9, "tera": 1e12}
# The symbols and the words of each dimension that takes a prefix.
_METRIC = {
    "mass": ("g", "gram gramme"),
    "length": ("m", "metre meter"),
    "volume": ("l L", "litre liter"),
    "time": ("s", "second sec"),
    "amount": ("mol", "mole"),
    "molarity": ("M", "molar"),
    "frequency": ("Hz", "hertz"),
    "voltage": ("V", "volt"),
    "power": ("W", "watt"),
    "energy": ("J", "joule"),
    "energy used": ("Wh", ""),
    "food energy": ("cal", "calorie"),
    "particle energy": ("eV", "electronvolt"),
    "pressure": ("Pa", "pascal"),
    "molecular mass": ("Da", "dalton"),
    "data": ("B", "byte"),
    "dose": ("Gy", ""),
}
_OTHER_WORDS = {
    "percent pct": Unit(PERCENT),
    "fold time": Unit(TIMES),
    "min minute": Unit("time", 60),
    "hr hour": Unit("time", 3600),
    "day": Unit("time", _DAY),
    "wk week": Unit("time", 7 * _DAY),
    "mo month": Unit("time", 30.4375 * _DAY),
    "yr year": Unit("time", 365.25 * _DAY),
    "decade": Unit("time", 3652.5 * _DAY),
    "mile": Unit("length", 1609.344),
    "ft foot feet": Unit("length", 0.3048),
    "inch inches": Unit("length", 0.0254),
    "lb": Unit("mass", 453.592),
    "tonne ton": Unit("mass", 1e6),
    "ha hectare": Unit("length^2", 1e4),
    "degree deg": Unit("degrees"),
    "dollar usd": Unit("dollars"),
    "euro eur": Unit("euros"),
    "gbp": Unit("pounds"),
    "basepair": Unit("bases"),
    "kilobase": Unit("bases", 1e3),
    "ppm": Unit("parts", 1e-6),
    "ppb": Unit("parts", 1e-9),
    "mmhg": Unit("pressure", 133.322),
}
CURRENCIES = {"$": Unit("dollars"), "€": Unit("euros"), "£": Unit("pounds")}
_OTHER_SYMBOLS = {
    "%": Unit(PERCENT),
    "‰": Unit(PERCENT, 0.1),
    "×": Unit(TIMES),
    "x": Unit(TIMES),
    "h": Unit("time", 3600),
    "d": Unit("time", _DAY),
    "y": Unit("time", 365.25 * _DAY),
    "°": Unit("degrees"),
    "°C": Unit("degrees"),
    "°F": Unit("fahrenheit"),
    "Å": Unit("length", 1e-10),
    "kD": Unit("molecular mass", 1e3),
    "KB": Unit("data", 1e3),
    "bp": Unit("bases"),
    "kb": Unit("bases", 1e3),
    "Mb": Unit("bases", 1e6),
    "€": CURRENCIES["€"],
}
_NAME = (
    r"[%‰€]|×(?! ?\d)|° ?[CF]\b|°|mm Hg|base pairs?|per ?cent(?:age[ -]points?)?\b|[^\W\d_]+(?:\^?[23](?![\d.]))?(?!\w)"
)
_UNIT = re.compile(rf"[ -]?(?P<name>{_NAME})(?:(?: ?/ ?| per )(?P<per>{_NAME}))?")


def _metric_units() -> tuple[dict[str, Unit], dict[str, Unit]]:
    symbols: dict[str, Unit] = {}
    words: dict[str, Unit] = {}
    for dimension, (own_symbols, own_words) in _METRIC.items():
        for symbol in own_symbols.split():
            symbols |= {prefix + symbol: Unit(dimension, size) for prefix, size in _PREFIXES.items()}
        for word in own_words.split():
            words |= {prefix + word: Unit(dimension, size) for prefix, size in _PREFIX_WORDS.items()}
    for names, unit in _OTHER_WORDS.items():
        words |= dict.fromkeys(names.split(), unit)
    # `3 pm` is a time of day, and `7 M` or `7 B` as often a million or a billion.
    for ambiguous in ("pm", "B"):
        del symbols[ambiguous]
    return symbols | _OTHER_SYMBOLS, words


_SYMBOLS, _WORDS = _metric_units()


def unit_at(text: str, position: int) -> tuple[Unit | None, int]:
    """The unit that follows a number which ends at `position`, and where it ends."""
    found = _UNIT.match(text, position)
    unit = unit_named(found["name"]) if found else None
    if not (found and unit):
        return None, position
    per = unit_named(found["per"]) if found["per"] else None
    return (replace(unit, per=per), found.end()) if per else (unit, found.end("name"))


def unit_named(name: str) -> Unit | None:
    if name.endswith(("2", "3")):
        base = unit_named(name[:-1].rstrip("^"))
        is_length = base is not None and base.dimension == "length"
        return Unit(f"length^{name[-1]}", base.size ** int(name[-1])) if base and is_length else None
    name = name.replace(" ", "")
    word = "percent" if name.startswith("percentage") else name.lower()
    return _SYMBOLS.get(name) or _WORDS.get(word) or _WORDS.get(word.removesuffix("s"))


def conversion(source: Unit, target: Unit) -> float | None:
    """What to multiply by to go from one unit to the other, or None if they measure different things."""
    if source.dimension != target.dimension:
        return None
    factor = source.size / target.size
    if not (source.per and target.per):
        return factor
    divisor = conversion(source.per, target.per)
    return factor / divisor if divisor else None
