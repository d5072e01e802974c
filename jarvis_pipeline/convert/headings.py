"""The level of a paper's heading, judged by its words: pages are converted one by one, so sizes cannot be compared."""

import re

REFERENCES = (
    r"references?(?: and notes| cited| list)?|bibliograph(?:y|ie)|(?:literature|works) cited|"
    r"literatur(?:e|verzeichnis)?|r e f e r e n c e s|r[ée]f[ée]rences|referencias|参考文献|참고\s?문헌"
)
_STANDALONE = (
    rf"abstract|summary|key ?words|acknowledge?ments?|funding|author contributions?|competing interests?|"
    rf"conflicts? of interest|data availability(?: statement)?|{REFERENCES}"
)
_MAIN = (
    r"introduction|background|related work|(?:materials? and |online )?methods?(?: and materials)?|methodology|"
    r"experiments|results(?: and discussion)?|discussion|conclusions?|appendix.{0,60}|"
    r"(?:supplementary|supporting|additional) (?:information|materials?)"
)
_NUMBER = re.compile(r"(?:(\d{1,2}(?:\.\d{1,2})*|[A-H](?:\.\d{1,2})+)\.?|[IVX]{1,4}\.)[\s|]+(?=[^\W\d])")


def is_standalone(heading: str) -> bool:
    """Whether it is a section that has no subsections."""
    return re.fullmatch(_STANDALONE, _name(heading), re.I) is not None


def is_references(heading: str) -> bool:
    return re.fullmatch(REFERENCES, _name(heading), re.I) is not None


def level(heading: str) -> int:
    if number := _NUMBER.match(heading):
        return min((number[1] or "").count(".") + 1, 3)
    return 1 if is_known(heading) else 4


def looks_like_heading(line: str, *, alone: bool) -> bool:
    """Judge a line of plain text by its words. `alone` says that the line is a block of its own."""
    if len(line) > 80 or not _name(line)[:1].isalpha() or _name(line)[:1].islower():
        return False
    numbered = alone and _NUMBER.match(line) and re.fullmatch(r"[^\W\d]{2}(?:[^\W\d]|[ :/‐-]){3,}", _name(line))
    return not line.endswith(".") and (is_known(line) or bool(numbered))


def is_known(heading: str) -> bool:
    """Whether it has one of the names that sections usually have."""
    return re.fullmatch(f"{_STANDALONE}|{_MAIN}", _name(heading), re.I) is not None


def _name(heading: str) -> str:
    """The heading without the section number before it, or a colon or page number after it."""
    return re.sub(r"^(?:[\d.]+|[IVX]{1,4}\.)?[\s|■]*|[\s:]*\d*$", "", heading)
