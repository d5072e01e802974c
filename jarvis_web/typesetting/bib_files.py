"""Preparing a copy of a .bib file for BibTeX, which knows neither Unicode nor biblatex. Every line keeps its number."""

import re
from collections.abc import Callable, Iterator

from jarvis_core.text.bib_entries import ENTRY_START, entry_checksums
from jarvis_core.text.strings import squash

_PRINTED_FIELDS = (
    "author|editor|title|booktitle|journal|journaltitle|series|publisher|institution|school|organization|address|"
    "location|note|howpublished|type|volume|number|pages"
)
_AS_WRITTEN = r"\\(?:url|href|doi|path)\{[^{}]*\}|\\ensuremath\{.*?\}|\\\(.*?\\\)|\\[A-Za-z]+|\\.|\$[^$]*\$"
_BARE_SIGN = re.compile(rf"{_AS_WRITTEN}|(?P<sign>[&#%_])")
_WORD = re.compile(rf"{_AS_WRITTEN}|(?P<word>[^\W_]+)")
_HEX_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")
_LETTERS_AS_HEX = str.maketrans("ghijklmnop", "0123456789")
_DISGUISED = re.compile(r"\{\\jarvis([a-p]+)\{[^{}]*\}\}")
_ENTRY_TYPE = re.compile(r"\A(\s*@)(\w+)")
_TYPES = {
    "thesis": "phdthesis",
    "report": "techreport",
    "collection": "book",
    "mvbook": "book",
    "inreference": "inbook",
}
_FIELDS = {"journaltitle": "journal", "location": "address"}
_VENUE_FIELDS = ("journal", "booktitle", "howpublished", "note", "url", "doi")


def with_entries_closed(text: str) -> str:
    """Add the braces that an entry lacks at its end. BibTeX would otherwise take the entries after it as its text."""
    return "".join(_closed(entry) for entry in ENTRY_START.split(text))


def unclosed_keys(text: str) -> list[str]:
    return [key for entry in ENTRY_START.split(text) if _open_braces(entry) for key in entry_checksums(entry)]


def with_disguised_names(text: str) -> str:
    """Write each letter of a name that is not ASCII as a TeX group, which BibTeX takes as one letter.

    It would otherwise cut an initial in half, sort Å after Z, and take Émile for a particle such as `von`.
    """
    return _with_values_changed(text, "author|editor", _disguised_names)


def undisguised(text: str) -> str:
    """The reverse of `with_disguised_names`, for what BibTeX has written."""
    return _DISGUISED.sub(lambda found: chr(int(found[1].translate(_LETTERS_AS_HEX), 16) % 0x110000), text)


def with_signs_escaped(text: str) -> str:
    """Escape the `&`, `#`, `%` and `_` that exports leave bare. They stop TeX, or silently cut a line short."""

    def escaped(value: str) -> str:
        return _BARE_SIGN.sub(lambda found: f"\\{found['sign']}" if found["sign"] else found[0], value)

    return _with_values_changed(text, _PRINTED_FIELDS, escaped)


def for_bibtex_styles(text: str) -> str:
    """Give biblatex's types and fields, which Zotero exports, the names that BibTeX's styles print.

    Words such as `DNA` and `McKay` are also kept from the styles that put a title in lower case.
    """
    classic = "".join(map(_classic_entry, ENTRY_START.split(text)))
    return _with_values_changed(classic, "title", _with_capitals_kept)


def _with_values_changed(text: str, names: str, change: Callable[[str], str]) -> str:
    """Apply `change` to the value of each field whose name matches. An unclosed brace affects only its own entry."""
    return "".join(_entry_with_values_changed(entry, names, change) for entry in ENTRY_START.split(text))


def _entry_with_values_changed(text: str, names: str, change: Callable[[str], str]) -> str:
    parts = []
    position = 0
    for field in re.finditer(rf'{_field(f"(?:{names})")}([{{"])', text, re.I):
        if field.start() < position:
            continue
        closer = "}" if field[2] == "{" else '"'
        ends = (index for index, depth in _depths(text, field.end()) if depth == 0 and text[index] == closer)
        end = next(ends, None)
        if end is None:
            break
        parts += [text[position : field.end()], change(text[field.end() : end])]
        position = end
    return "".join(parts) + text[position:]


def _closed(entry: str) -> str:
    written = entry.rstrip()
    return written + "}" * _open_braces(entry) + entry[len(written) :]


def _open_braces(entry: str) -> int:
    return max(entry.count("{") - entry.count("}"), 0)


def _depths(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Each offset from `start`, with the number of braces that are open before it."""
    depth = 0
    for index in range(start, len(text)):
        yield index, depth
        depth += {"{": 1, "}": -1}.get(text[index], 0)


def _disguised_names(names: str) -> str:
    """What is in braces is already one unit."""
    characters = []
    for index, depth in _depths(names):
        character = names[index]
        is_plain = depth > 0 or character.isascii() or not character.isalpha()
        characters.append(character if is_plain else _disguised(character))
    return "".join(characters)


def _with_capitals_kept(title: str) -> str:
    if title.isupper():
        return title
    depths = dict(_depths(title))

    def kept(word: re.Match[str]) -> str:
        is_open = word["word"] and depths[word.start()] == 0
        return f"{{{word[0]}}}" if is_open and any(letter.isupper() for letter in word[0][1:]) else word[0]

    return _WORD.sub(kept, title)


def _disguised(letter: str) -> str:
    """BibTeX sorts by what follows the command's name, and takes the letter's case from that."""
    plain = squash(letter)
    sorted_as = plain if letter.islower() else plain.capitalize()
    code = f"{ord(letter):x}".translate(_HEX_AS_LETTERS)
    return f"{{\\jarvis{code}{{{sorted_as}}}}}"


def _classic_entry(entry: str) -> str:
    entry = _ENTRY_TYPE.sub(lambda found: found[1] + _TYPES.get(found[2].lower(), found[2]), entry)
    renamed = _FIELDS | ({"institution": "school"} if re.match(r"\s*@\w*thesis", entry, re.I) else {})
    for old, new in renamed.items():
        if not _has_field(entry, new):
            entry = re.sub(_field(old), rf"\g<1>{new} = ", entry, count=1, flags=re.I)
    if not _has_field(entry, "year"):
        entry = re.sub(_field("date") + r'(?=[{"](\d{4}))', r"\g<1>year = {\2}, date = ", entry, count=1, flags=re.I)
    if re.search("arxiv", entry, re.I) and not any(_has_field(entry, name) for name in _VENUE_FIELDS):
        entry = re.sub(_field("eprint") + r"(?=\{([\w./-]+)\})", r"\g<1>note = {arXiv:\2}, eprint = ", entry, count=1)
    return entry


def _field(name: str) -> str:
    return rf"(,\s*){name}[ \t]*=[ \t]*"


def _has_field(entry: str, name: str) -> bool:
    return re.search(_field(name), entry, re.I) is not None
