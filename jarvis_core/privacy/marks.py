"""The ways in which people mark a note or a reference as private. Any doubt counts as a mark."""

import re
from dataclasses import dataclass

from jarvis_core.home.files import checksum_of
from jarvis_core.text.frontmatter import Frontmatter
from jarvis_core.text.notes import CODE, Note, as_labels
from jarvis_core.text.sketches import sketch_of
from jarvis_core.text.strings import one_line, squash

_NEGATIVE_VALUES = {"false", "no", "off", "0", "n", "public"}
_SWITCH_KEYS = "private|is_?private|confidential"
_LEVEL_KEYS = "visibility|privacy|access|audience|classification|sensitivity"
_LIST_KEYS = "tags?|keywords?|labels?"
_GROUP_KEYS = "groups|mendeley-tags|mendeley-groups"
# `type: private` may describe a company or a school, so it gets a warning, and `private: false` settles it.
_AMBIGUOUS_KEYS = "category|categories|type|status"

_LINE_START = r"(?:^[ \t>*%+-]*|(?<=[\[(])|(?:<!--|%%)[ \t]*)[\"']?"
# Possessive, since what follows can also take spaces, and sharing out a long run of them takes quadratic time.
_ASSIGNMENT = r"[\"'*]*+[ \t]*+(?:::?|=)[ \t*]*+"
_TAG = r"#(?:[\w-]+/)*private(?:/[\w/-]*)?(?![^\W_]|-)"
_NOT_WORD_OR_STOP = re.compile(r"[^\w.?!]+")
_MARK_IN_TEXT = re.compile(
    rf"""{CODE}
    |(?P<tag>(?:(?<![^\W_])(?<![\\/&\#])(?<!\]\()(?<!\[\[)(?:\#[\w/-]{{1,100}}){{0,20}}?){_TAG.replace("#", "[#]")})
    |{_LINE_START}(?:{_SWITCH_KEYS}){_ASSIGNMENT}["']?(?:true|yes|y|on|1)\b
    |{_LINE_START}(?:{_LEVEL_KEYS}){_ASSIGNMENT}(?:\n[ \t]*-[ \t]*)?["'\[\#]*(?:private|confidential)(?![\w-])
    |{_LINE_START}(?:{_LIST_KEYS}){_ASSIGNMENT}(?:[^\n]{{0,500}}?[,\[/]|(?:\n[ \t]*-[^\n]*){{0,100}}?\n[ \t]*-)?
        [ \t"'\#]*private[ \t"']*(?:[,\]/]|$)
    |(?:<!--|%%|\[!)[ \t]*private[ \t]*(?:-->|%%|\])
    """,
    re.I | re.M | re.X,
)


@dataclass(frozen=True, kw_only=True)
class NoteMark:
    """Whether one version of a note is marked private.

    Its other fields let a later sync tell a mark that was taken off from one that was lost.
    """

    marked: bool = False
    doubt: str | None = None
    """A warning for the person, where the mark is not in a usual form."""
    mark_end: int = 0
    """Where the mark ends in the note. A version that is shorter than this may have lost it by being cut short."""
    length: int = 0
    unmarked_key: str = ""
    """A checksum of the body's words and full stops, which stays the same when only a mark is taken off."""
    sketch: str = ""
    broken: bool = False
    """Whether its frontmatter cannot be parsed."""


def is_private_label(label: str) -> bool:
    """Whether a tag, keyword, group or collection says private, as `Private`, `#private` and `work/private` do."""
    if "priva" not in label.lower():
        return False
    parts = re.split(r"[/\\>:|]", label)
    return any(squash(part) == "private" for part in parts) or re.search(_TAG, label, re.I) is not None


def fields_say_private(fields: dict[str, list[str]]) -> bool:
    """Whether a note's frontmatter or a BibTeX entry's fields, by lower-case key, hold a mark."""
    return (
        any(value.lower() not in _NEGATIVE_VALUES for value in _values(fields, _SWITCH_KEYS))
        or any(squash(value) == "confidential" for value in _values(fields, _LEVEL_KEYS))
        or any(is_private_label(value) for value in _values(fields, f"{_LEVEL_KEYS}|{_LIST_KEYS}|{_GROUP_KEYS}"))
    )


def declares_private(note: Note) -> bool:
    return note_mark(note).marked


def note_mark(note: Note) -> NoteMark:
    frontmatter = note.frontmatter
    in_frontmatter = _frontmatter_is_marked(frontmatter)
    in_text = _first_mark(note.text)
    doubt = None if in_frontmatter else _doubtful_words(frontmatter, in_text)
    marked = bool(in_frontmatter or in_text or doubt) or any(map(is_private_label, note.tags))
    # A note that is cut inside its frontmatter is broken, so only the first characters need to be counted for that.
    mark_end = in_text.end() if in_text and not in_frontmatter else len("---\nprivate: true")
    unmarked = _MARK_IN_TEXT.sub(lambda found: found["code"] or "", note.body) if in_text else note.body
    warning = f"it is treated as private, because of `{doubt}`. Write `private: true` in its frontmatter."
    return NoteMark(
        marked=marked,
        doubt=warning if doubt else None,
        mark_end=mark_end,
        length=len(note.text),
        unmarked_key=checksum_of(_NOT_WORD_OR_STOP.sub("", unmarked).encode()),
        sketch=sketch_of(note.body or frontmatter.raw),
        broken=frontmatter.problem is not None,
    )


def _frontmatter_is_marked(frontmatter: Frontmatter) -> bool:
    if frontmatter.problem:
        return "priva" in frontmatter.raw.lower()
    return fields_say_private(frontmatter.fields)


def _first_mark(text: str) -> re.Match[str] | None:
    lowered = text.lower()
    if "private" not in lowered and "confidential" not in lowered:
        return None
    return next((found for found in _MARK_IN_TEXT.finditer(text) if not found["code"]), None)


def _doubtful_words(frontmatter: Frontmatter, in_text: re.Match[str] | None) -> str | None:
    """The words of a mark that is not in a usual form, to quote in a warning, or None if there is no such mark."""
    if in_text:
        return None if in_text["tag"] else one_line(in_text[0])[:80]
    if frontmatter.values("private"):
        return None
    for key in _AMBIGUOUS_KEYS.split("|"):
        for value in frontmatter.values(key):
            if is_private_label(as_labels(value)):
                return f"{key}: {one_line(value)}"
    return None


def _values(fields: dict[str, list[str]], keys: str) -> list[str]:
    """The values of these keys, however they are nested, with links read as their labels."""
    wanted = (key for key in fields if re.fullmatch(keys, key.rpartition(".")[2]))
    return [as_labels(value) for key in wanted for value in fields[key]]
