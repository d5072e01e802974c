"""Reading the label with which a caption begins."""

import re
from dataclasses import dataclass


def _spaced(word: str) -> str:
    return " ?".join(word)


_LABEL = re.compile(
    rf"""
    (?:(?P<series>(?i:supp(?:lement(?:al|ary)|l?\.?)|supporting|extended\ data|appendix|online))\ )?
    (?:(?P<early_number>S\d{{1,3}})\ )?
    (?P<word>(?=[A-Z])(?i:{"|".join(_spaced(word) for word in ("figure", "table", "scheme")).replace(" ", "[ ]")}
        |fig|tab|chart|plate))
    (?(early_number)|\.?\ ?[-–]?\ ?
        (?P<number>(?:[A-Z][-.]?\ ?)?\d{{1,3}}(?:\.\d{{1,2}}(?=[.:]?(?:\ |$)))?(?:[A-Za-z](?=[.:](?:\ |$)))?(?!\d)
        |[IVX]{{1,6}}\b|[A-H](?=[.:]\ )))
    """,
    re.VERBOSE,
)
_ORNAMENT = re.compile(r"^[■□▪▶►◂◀▲▼●•\ufffd] ?")
_BRACKETED_NUMBER = re.compile(r"(?i)^(fig\.?|figure|table) ?\((\d{1,3})\)")
_SPACED_DIGITS = re.compile(r"^(F I G U R E|T A B L E) (\d) (\d)\b")
_PART = re.compile(r" ?[—–-] ?(figure supplement \d+)")
_IN_APPENDIX = re.compile(r"^Appendix (\d)[—–](figure|table) ")
_CONTINUED_FIRST = re.compile(r"(?i)^(?:continued|continuation of|cont\.):? ((?:table|figure) \S+).*")
_SEPARATOR = re.compile(r" ?(?:[.:|—–│]|-(?= ))[ .:|—–]*")
_CONTINUED = re.compile(r"(?i)[(\[]?[. …]*(?:continued|continuation|cont(?:['’]?d)?)(?![a-z]| (?!from|on)[a-z])[.)\]]*")
_CONTINUED_AT_END = re.compile(r"(?i)[(\[](?:continued|cont(?:['’]?d)?\.?)[)\]]\.?$")
_WORDS = {"fig": "Figure", "tab": "Table"}


@dataclass(frozen=True)
class Label:
    name: str
    """Such as `Figure 2`, however it is printed."""
    kind: str
    has_separator: bool
    """Whether a mark such as a colon sets the label off from `rest`."""
    rest: str
    """The rest of the line."""


def read_label(text: str) -> Label | None:
    """The label with which a line begins. The line may be a caption, or a sentence that mentions the figure."""
    text = _in_usual_form(text)
    appendix = _IN_APPENDIX.match(text)
    if appendix:
        text = f"{appendix[2].title()} {text[appendix.end() :]}"
    found = _LABEL.match(text)
    if not found:
        return None
    word = found["word"].replace(" ", "").lower()
    word = _WORDS.get(word, word.capitalize())
    name = _name(found["series"], word, (found["early_number"] or found["number"]).replace(" ", ""))
    if appendix:
        name = f"Appendix {appendix[1]}—{name.lower()}"
    rest = text[found.end() :]
    if part := _PART.match(rest):
        name, rest = f"{name}—{part[1]}", rest[part.end() :]
    separator = _SEPARATOR.match(rest)
    if separator:
        rest = rest[separator.end() :]
    return Label(name, "table" if word == "Table" else "figure", bool(separator), rest)


def _in_usual_form(text: str) -> str:
    text = _ORNAMENT.sub("", " ".join(text.split()))
    text = _SPACED_DIGITS.sub(r"\1 \2\3", text)
    text = _BRACKETED_NUMBER.sub(r"\1 \2", text)
    return _CONTINUED_FIRST.sub(r"\1 continued", text)


def _name(series: str | None, word: str, number: str) -> str:
    if not series or number.startswith("S"):
        return f"{word} {number}"
    if series.lower().startswith("supp"):
        return f"{word} S{number}"
    return f"{series.title()} {word} {number}"


def after_continued(text: str) -> str | None:
    """What follows the word in a caption such as `(continued)`, or None if the caption continues nothing."""
    if found := _CONTINUED.match(text.strip()):
        return text.strip()[found.end() :].strip()
    return "" if _CONTINUED_AT_END.search(text) else None
