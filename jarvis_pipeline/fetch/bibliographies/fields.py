"""What BibTeX files and Zotero have in common."""

import re

from jarvis_core.model.formats import SUFFIXES, format_of
from jarvis_core.model.identifiers import as_arxiv_id, as_doi
from jarvis_pipeline.store.records import Metadata

CUT_SHORT = "left out its last entry, which is cut short."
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
