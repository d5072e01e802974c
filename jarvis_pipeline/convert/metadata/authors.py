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
_LEAD_IN = re.compile(
    r"^(?:(?:chapter )?authors?(?:\(s\))? ?:|(?:submitted |presented )?by\b:?|"
    r"(?:vorgelegt )?von(?= [A-Z]\w+ \w)|par\b)",
    re.I,
)
_SEPARATOR = re.compile(r"\b(?:and|AND|und|et)\b|[^\w\s.'’‐-]|\d")
_END = re.compile(
    r"a ?b ?s ?t ?r ?a ?c ?t|summary|key ?words|(?:\d\.? )?introduction|to cite|source:|supervis|advis[eo]r", re.I
)
_MAX_LINES_BEFORE = 8


def names_in(text: str, known: set[str]) -> list[str]:
    """The names in a byline, or none if it reads as something else. `known` holds the document's lower-case words."""
    text = _DEGREES.sub(
        lambda found: found[0] if text.startswith(found[0] + " ") and found[0][0] == "M" else ",",
        _LEAD_IN.sub("", text),
    )
    pieces = [piece for part in _SEPARATOR.split(text) if len(piece := one_line(part).strip(" .")) > 3]
    names = [_name(piece, known) for piece in pieces]
    if not names or not names[0]:
        return []
    # `MARIE CURIE, Sorbonne Paris, France`: the affiliation begins at an institution's word, or where the capitals end.
    for index, piece in enumerate(pieces):
        if _INSTITUTION.search(piece) or (pieces[0].isupper() and not piece.isupper()):
            names = names[:index]
            break
    return [name for name in names if name] if names.count(None) <= len(names) / 2 else []


def find_authors(lines: list[Line], title: list[Line], known: set[str]) -> list[str]:
    """The names below the title: the first line that has some, and then the lines in the same type."""
    left, right = min(line.left for line in title), max(line.right for line in title)
    below = sorted(
        (line for line in lines if line.y > title[-1].y + 2), key=lambda line: (round(line.y / 4), line.left)
    )
    in_column = [line for line in below if line.overlaps(left, right)][:_MAX_LINES_BEFORE]
    after_by = [b for a, b in pairwise(in_column) if a.text.lower().strip(":") in ("by", "von", "par")]
    for first in [*after_by, *in_column]:
        if _END.match(first.text) or _is_prose(first.text):
            break
        if names_in(first.unmarked, known):
            return _byline(first, [line for line in below if line.y > first.y - 3], known, left)
    return []


def embedded_authors(raw: str, page_text: str | None, known: set[str]) -> list[str]:
    """The PDF's author field is often the typesetter, so given a page, it counts only if that has those names."""
    parts = raw.split(";")
    inverted = all(part.count(",") == 1 and len(part.split()) <= 3 for part in parts)
    names = names_in("; ".join(map(given_family, parts)) if inverted else raw, known)
    return names if page_text is None or all(squash(name) in squash(page_text) for name in names) else []


def _byline(first: Line, lines: list[Line], known: set[str], left: float) -> list[str]:
    rows: list[str] = []
    last = first
    for line in lines:
        same_type = abs(line.size - first.size) < 0.3 and line.main.font == first.main.font
        if line.right < left and not same_type:
            continue
        if _END.match(line.text) or _is_prose(line.text) or line.y - last.y > 9 * first.size:
            break
        runs_on = bool(rows) and 3 < line.y - last.y < 1.8 * first.size and same_type
        halves = (
            len(re.split(r",|\band\b", last.unmarked)[-1].split()),
            len(re.split(r",|\band\b", line.unmarked)[0].split()),
        )
        if runs_on and "," in last.unmarked and (1 in halves or last.unmarked.endswith((".", "-"))):
            rows[-1] += " " * (not rows[-1].endswith("-")) + line.unmarked
        elif same_type and names_in(line.unmarked, known):
            rows.append(line.unmarked)
        else:
            if (
                same_type
                and _NOT_A_PERSON.search(line.text)
                and not re.search(r"\S@\S", line.text)
                and len(names_in(rows[0], known) if rows else []) > 1
            ):
                break
            continue
        last = line
    return distinct(name for row in rows for name in names_in(row, known))


def _name(piece: str, known: set[str]) -> str | None:
    tokens = re.sub(r"(?<=[a-z])ID$| ID$| [a-z]$|^[a-z] ", "", re.sub(r"\.(?=[^\W\d]{2})", ". ", piece)).split()
    proper = [token for token in tokens if token not in _PARTICLES]
    full = [token for token in proper if len(token.strip(".")) > 1 and "." not in token]
    if not 2 <= len(proper) <= 5 or not full or _NOT_A_PERSON.search(piece):
        return None
    if not all(re.sub(r"^(?:d['’]|al-|el-)", "", token)[:1].isupper() for token in proper) or "." in proper[-1][:-1]:
        return None
    # Mark Long is a person, and Deep Learning is not: the paper uses both of those words in lower case.
    if len(full) > 1 and len(full) == len(proper) and sum(token.lower() in known for token in full) > len(full) / 2:
        return None
    return " ".join(
        token.title() if token.isupper() and token in full and (len(token) > 2 or piece.isupper()) else token
        for token in tokens
    )


def _is_prose(text: str) -> bool:
    return len(text) > 60 and len(re.findall(r"\b[a-z]{3,}\b", re.sub(r"\S+@\S+", "", text))) > 0.65 * len(text.split())
