"""Reading the authors, year, title, venue and identifiers out of one reference string."""

import re
import unicodedata

from jarvis_core.model.references import CitedWork
from jarvis_pipeline.references.parsing.identifiers import find_arxiv_id, find_doi
from jarvis_pipeline.references.parsing.names import Name, split_names
from jarvis_pipeline.references.parsing.tagger import Part, labelled_parts

MAX_CHARACTERS = 3000
"""A longer string loses its middle. In a real reference, that is a part of a very long author list."""

_UNPRINTED = re.compile(
    r"(?<=[a-z])\xad\s+| (?=[\u0300-\u036f])|[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200d\ufeff\ud800-\udfff]"
)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]\d\d|20\d\d)(?!\d)")
_LONE_YEAR = re.compile(r"(?<![\w/–-])(?<!\d\.)(?:1[89]\d\d|20[0-4]\d)(?=[a-z]?(?![\w/–-]|\.\d))")
_ACCESS_DATE = re.compile(r"\b(?:accessed|retrieved|cited|visited|viewed)\b[^()\[\];]{0,30}?\d{4}", re.I)
_PAGE = re.compile(r"[A-Za-z]{0,4}\d+[A-Za-z]?\d*")
_MEDIUM = re.compile(r" ?\[(?:[A-Z]{1,2}(?:/OL)?|Internet|[Oo]nline)\]?$")
_CLOSING_QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'", "«": "»", "„": "“", "[": "]"}
_QUOTED = re.compile(r"“([^“”]+)”|(?<!\S)\"([^\"]+)\"")
_SEPARATORS = " .,;:"


def parse_reference(text: str) -> CitedWork:
    """Parse one entry of a reference list, given without its number. Any text is accepted."""
    text = clean(text)
    parts = labelled_parts(text)
    names = _names(parts)
    page = _PAGE.search(_first(parts, "page") or "")
    return CitedWork(
        authors=[str(name) for name in names],
        first_family_name=names[0].family if names else None,
        year=_year(parts, text),
        title=_title(parts, text),
        venue=_first(parts, "venue"),
        volume=_first(parts, "volume"),
        first_page=page[0] if page else None,
        doi=find_doi(text),
        arxiv_id=find_arxiv_id(text),
    )


def clean(text: str) -> str:
    """The text on one line, of bounded length, with composed accents and no invisible characters."""
    if len(text) > MAX_CHARACTERS:
        half = MAX_CHARACTERS // 2
        text = f"{text[:half]} {text[-half:]}"
    printed = unicodedata.normalize("NFC", _UNPRINTED.sub("", text).translate(_LIGATURES))
    return " ".join(printed.split())


def _texts(parts: list[Part], label: str) -> list[str]:
    return [part.text for part in parts if part.label == label and any(map(str.isalnum, part.text))]


def _first(parts: list[Part], label: str) -> str | None:
    return next((text.strip(_SEPARATORS) for text in _texts(parts, label)), None)


def _names(parts: list[Part]) -> list[Name]:
    names = []
    for part in parts:
        if part.label == "author":
            names.extend(split_names(part.text))
        elif part.label in ("title", "venue") and names:
            break
    return names


def _year(parts: list[Part], text: str) -> int | None:
    """The year of publication. The date on which a web page was read is not one."""
    undated = _ACCESS_DATE.sub("", text)
    for date in _texts(parts, "date"):
        year = _YEAR.search(date)
        if year and year[0] in undated:
            return int(year[0])
    year = _LONE_YEAR.search(undated)
    return int(year[0]) if year else None


def _title(parts: list[Part], text: str) -> str | None:
    """The first title, without quotes. Where the CRF marked only a part of a quotation, the title is all of it."""
    title = _first(parts, "title")
    if not title:
        return None
    quotations = (match[1] or match[2] for match in _QUOTED.finditer(text))
    title = next((quotation for quotation in quotations if title in quotation), title)
    title = _MEDIUM.sub("", title.strip(_SEPARATORS)).removeprefix("In: ")
    for opening, closing in _CLOSING_QUOTES.items():
        inner = title.removeprefix(opening).removesuffix(closing)
        if opening not in inner and closing not in inner and not title.endswith(("s'", "s’")):
            title = inner.strip(_SEPARATORS)
    return title or None
