"""What bibliography files and Zotero have in common."""

import re
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.model.formats import SUFFIXES, format_of
from jarvis_core.model.identifiers import as_arxiv_id, as_doi
from jarvis_core.privacy.marks import is_private_label
from jarvis_core.text.notes import decode
from jarvis_pipeline.store.records import Metadata

CUT_SHORT = "left out its last entry, which is cut short."
MAX_MB = 200
# Only these are cited. Files, keywords, groups, comments and the like are the user's own business.
_CITED_FIELDS = (
    "journal shortjournal booktitle maintitle eventtitle series volume volumes number chapter pages pagetotal eid "
    "articleno numpages edition version genre publisher school institution organization holder assignee nationality "
    "address translator bookauthor howpublished month day date origdate urldate pubstate language langid shorttitle "
    "isbn issn pmid pmcid primaryclass note addendum"
)
CITED_FIELDS = tuple(_CITED_FIELDS.split())
_LOCAL_PATH = re.compile(r"\bfile:/|(?:^|[\s{(:=])(?:~/|/[\w.-]+/\w|[A-Z]:[\\/]\w)")
_NUMERIC_DATE = re.compile(r"\d{4}[-/.](\d\d?)(?:[-/.](\d\d?))?(?!\d)")
_MONTHS = (
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
)


def bibliography_text(path: Path) -> tuple[str, list[str]]:
    """The file's text, and a warning where its encoding is a guess."""
    if path.stat().st_size > MAX_MB * 2**20:
        raise JarvisError(f"it is larger than {MAX_MB} MB. Split it.")
    text, warnings = decode(path.read_bytes())
    return text, [f"{path}: {warning}" for warning in warnings]


def is_citable(value: str) -> bool:
    """Whether a field has a value that tells nothing of the user's own files or marks."""
    return bool(value) and not _LOCAL_PATH.search(value) and not is_private_label(value)


def year_in(text: str) -> int | None:
    year = re.search(r"(?<!\d)(1\d|20)\d\d(?!\d)", text)
    return int(year[0]) if year else None


def month_in(text: str) -> str | None:
    """BibTeX's macro, such as `jul`, for a month that is given by its number or its English name."""
    text = text.strip("{}. ").lower()
    for number, month in enumerate(_MONTHS, 1):
        if text.lstrip("0") == str(number) or (len(text) >= 3 and month.startswith(text)):
            return month[:3]
    return None


def date_parts(text: str) -> list[int]:
    """The year, month and day of `2021/03/15` or `2021 Mar 15`, as far as they are given.

    A date such as 01/02/2024 has two meanings, so only its year is taken.
    """
    year = year_in(text)
    if not year:
        return []
    numeric = _NUMERIC_DATE.match(text)
    if numeric:
        month, day = month_in(numeric[1]), numeric[2]
    else:
        month = next(filter(None, map(month_in, re.findall("[A-Za-z]{3,}", text))), None)
        day = next(iter(re.findall(r"(?<!\d)\d\d?(?!\d)", text)), None)
    if not month:
        return [year]
    number = [name[:3] for name in _MONTHS].index(month) + 1
    return [year, number, int(day)] if day and 1 <= int(day) <= 31 else [year, number]


def date_fields(date: str) -> dict[str, str]:
    """The fields for what an ISO date says beyond its year: a `month`, and a `date` if it has a day or is a range."""
    date = date.strip().removesuffix("-00").removesuffix("-00")
    parts = re.fullmatch(r"\d{4}(?:-(\d\d))?(-\d\d)?(/[\d-]*)?", date)
    if not parts:
        return {}
    fields = {"month": month_in(parts[1] or ""), "date": date if parts[2] or parts[3] else None}
    return {name: value for name, value in fields.items() if value}


def web_url(url: str) -> str:
    """The URL if anyone could open it, or "" for a local file, an app's link or one that holds a password."""
    return url if re.fullmatch(r"(?:(?:https?|ftp)://|www\.)[^\s/@]+(?:/.*)?", url, re.I) else ""


def identifiers_in(*texts: str) -> tuple[str | None, str | None]:
    """The first DOI and the first arXiv id among fields that may hold either."""
    labelled = (found for text in texts for found in re.findall(r"arxiv:\s*\S+|(?<=abs/)\S+", text, re.I))
    arxiv_id = next(filter(None, map(as_arxiv_id, (*texts, *labelled))), None)
    return next(filter(None, map(as_doi, texts)), None), arxiv_id


def readable_attachments(paths: list[str]) -> list[str]:
    """Those of a type that we read, PDFs first. A web snapshot beside a PDF is only its landing page."""
    readable = [path for path in dict.fromkeys(paths) if path.lower().endswith(SUFFIXES)]
    pdfs = [path for path in readable if format_of(path).reader == "pdf"]
    if not pdfs:
        return readable
    return pdfs + [path for path in readable if format_of(path).reader not in ("pdf", "html")]


def address(metadata: Metadata, url: str, otherwise: str) -> str:
    """Where to find a work whose file we do not have."""
    if metadata.doi:
        return f"https://doi.org/{metadata.doi}"
    if metadata.arxiv_id:
        return f"https://arxiv.org/abs/{metadata.arxiv_id}"
    return url if re.match(r"https?://\S+$", url) else otherwise
