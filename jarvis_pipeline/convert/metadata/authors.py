"""Finding the byline, and the names in it."""

import re
from itertools import pairwise

from jarvis_core.lists import distinct
from jarvis_core.text.names import given_family
from jarvis_core.text.strings import one_line, squash
from jarvis_pipeline.convert.metadata.lines import Line

_PARTICLES = frozenset("al bin da das de del della den der di do dos du el la le ten ter van von y zu".split())  # noqa: SIM905
_INSTITUTION = re.compile(
    r"\b(?:univ\w*|institut\w*|istituto|depart\w+|dipart\w+|dept|school|college|fa[ck]ult\w+|laborator\w+|labs?|"
    r"cent(?:er|re|ro)|hospital|clinic|division|research|sciences?|technolog\w+|engineering|medicine|medical|"
    r"national|academy|society|inc|ltd|gmbh|corp\w*|company|foundation|google|microsoft|deepmind|facebook)\b",
    re.I,
)
_NOT_A_PERSON = re.compile(
    rf"{_INSTITUTION.pattern}|\b(?:group|(?-i:AI)|usa|uk|united|state|journal|press|abstract|introduction|keywords|"
    r"received|accepted|published|submitted|editor|edited|corresponding|member|fellow|ieee|access|article|authors?|"
    r"thesis|dissertation|doctor|master|bachelor|philosophy|degree|street|road|report|number|project|section|"
    r"january|february|july|september|october|november|december|anonymous|the|of|for|in|on|with|from)\b",
    re.I,
)
_DEGREES = re.compile(
    r"\b(?:Ph\.? ?D|M\.?D|M\.?Sc|B\.?Sc|MPH|MBBS|MBA|DPhil|FRCP\w*|RN|Prof|Dr|Ing|Dipl)\b\.?(?=[ ,;]|$)|\(.*?\)"
)
_BYLINE_PREFIX = re.compile(
    r"^(?:(?:chapter )?authors?(?:\(s\))? ?:|(?:submitted |presented )?by\b:?|"
    r"(?:vorgelegt )?von(?= [A-Z]\w+ \w)|par\b)",
    re.I,
)
_SEPARATOR = re.compile(r"\b(?:and|AND|und|et)\b|[^\w\s.'’‐-]|\d")
_COMMA_OR_AND = re.compile(r",|\band\b")
_END_OF_BYLINE = re.compile(
    r"a ?b ?s ?t ?r ?a ?c ?t|summary|key ?words|(?:\d\.? )?introduction|to cite|source:|supervis|advis[eo]r", re.I
)
_MAX_LINES_BEFORE = 8


def names_in(text: str, known_words: set[str]) -> list[str]:
    """The names in a byline, or none if it reads as something else. `known_words` are the paper's lower-case words."""

    def without_degree(degree: re.Match[str]) -> str:
        # At the very start, `MD` or `M.D.` is part of a name.
        is_given_name = degree[0].startswith("M") and text.startswith(degree[0] + " ")
        return degree[0] if is_given_name else ","

    cleaned = _DEGREES.sub(without_degree, _BYLINE_PREFIX.sub("", text))
    parts = (one_line(part).strip(" .") for part in _SEPARATOR.split(cleaned))
    pieces = [part for part in parts if len(part) > 3]
    names = [_as_name(piece, known_words) for piece in pieces]
    if not names or not names[0]:
        return []
    # `MARIE CURIE, Sorbonne Paris, France`: the affiliation begins at an institution's word, or where the capitals end.
    for index, piece in enumerate(pieces):
        if _INSTITUTION.search(piece) or (pieces[0].isupper() and not piece.isupper()):
            names = names[:index]
            break
    if names.count(None) > len(names) / 2:
        return []
    return [name for name in names if name]


def find_authors(lines: list[Line], title: list[Line], known_words: set[str]) -> list[str]:
    """The names below the title: the first line that has some, and then the lines in the same type."""
    left = min(line.left for line in title)
    right = max(line.right for line in title)
    below = [line for line in lines if line.y > title[-1].y + 2]
    below.sort(key=lambda line: (round(line.y / 4), line.left))
    in_column = [line for line in below if line.overlaps(left, right)][:_MAX_LINES_BEFORE]
    after_by = [line for above, line in pairwise(in_column) if above.text.lower().strip(":") in ("by", "von", "par")]
    for first in [*after_by, *in_column]:
        if _END_OF_BYLINE.match(first.text) or _is_prose(first.text):
            break
        if names_in(first.unmarked, known_words):
            return _byline(first, [line for line in below if line.y > first.y - 3], known_words, left)
    return []


def embedded_authors(raw: str, page_text: str | None, known_words: set[str]) -> list[str]:
    """The names in the PDF's author field. That is often the typesetter, so all must be in `page_text`, if given."""
    parts = raw.split(";")
    inverted = all(part.count(",") == 1 and len(part.split()) <= 3 for part in parts)
    names = names_in("; ".join(map(given_family, parts)) if inverted else raw, known_words)
    is_confirmed = page_text is None or all(squash(name) in squash(page_text) for name in names)
    return names if is_confirmed else []


def _byline(first: Line, lines: list[Line], known_words: set[str], left: float) -> list[str]:
    """Collect the names from `first` on, in the lines that are set in its type."""
    rows: list[str] = []
    last = first
    for line in lines:
        same_type = abs(line.size - first.size) < 0.3 and line.main.font == first.main.font
        if line.right < left and not same_type:
            continue
        if _END_OF_BYLINE.match(line.text) or _is_prose(line.text) or line.y - last.y > 9 * first.size:
            break
        if not same_type:
            continue
        is_next_line = 3 < line.y - last.y < 1.8 * first.size
        if rows and is_next_line and _is_name_split(last.unmarked, line.unmarked):
            separator = "" if rows[-1].endswith("-") else " "
            rows[-1] += separator + line.unmarked
            last = line
        elif names_in(line.unmarked, known_words):
            rows.append(line.unmarked)
            last = line
        elif rows and _is_affiliation(line.text) and len(names_in(rows[0], known_words)) > 1:
            # With one author to a row, more may follow an affiliation. With several, the byline ends there.
            break
    return distinct(name for row in rows for name in names_in(row, known_words))


def _is_name_split(upper: str, lower: str) -> bool:
    """Whether a list of names wraps from the upper line to the lower in the middle of a name."""
    if "," not in upper:
        return False
    last_words = _COMMA_OR_AND.split(upper)[-1].split()
    first_words = _COMMA_OR_AND.split(lower)[0].split()
    return len(last_words) == 1 or len(first_words) == 1 or upper.endswith((".", "-"))


def _is_affiliation(text: str) -> bool:
    has_email = re.search(r"\S@\S", text)
    return bool(_NOT_A_PERSON.search(text)) and not has_email


def _as_name(piece: str, known_words: set[str]) -> str | None:
    """The piece of a byline as a person's name, or None if it is not one."""
    spaced = re.sub(r"\.(?=[^\W\d]{2})", ". ", piece)
    # An ORCID logo reads as `ID`, and a lone letter is an affiliation mark.
    tokens = re.sub(r"(?<=[a-z])ID$| ID$| [a-z]$|^[a-z] ", "", spaced).split()
    proper = [token for token in tokens if token not in _PARTICLES]
    spelled_out = [token for token in proper if len(token.strip(".")) > 1 and "." not in token]
    if not 2 <= len(proper) <= 5 or not spelled_out or _NOT_A_PERSON.search(piece):
        return None
    is_capitalised = all(re.sub(r"^(?:d['’]|al-|el-)", "", token)[:1].isupper() for token in proper)
    if not is_capitalised or "." in proper[-1][:-1]:
        return None
    # Mark Long is a person, and Deep Learning is not: the paper uses both of those words in lower case.
    common_words = sum(token.lower() in known_words for token in spelled_out)
    if len(spelled_out) == len(proper) and common_words > len(spelled_out) / 2:
        return None

    def in_title_case(token: str) -> str:
        is_word_in_capitals = token.isupper() and token in spelled_out and (len(token) > 2 or piece.isupper())
        return token.title() if is_word_in_capitals else token

    return " ".join(map(in_title_case, tokens))


def _is_prose(text: str) -> bool:
    if len(text) <= 60:
        return False
    without_emails = re.sub(r"\S+@\S+", "", text)
    lower_case_words = re.findall(r"\b[a-z]{3,}\b", without_emails)
    return len(lower_case_words) > 0.65 * len(text.split())
