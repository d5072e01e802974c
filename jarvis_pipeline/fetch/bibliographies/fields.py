"""What BibTeX files and Zotero have in common."""

import re

from jarvis_core.model.formats import SUFFIXES, format_of
from jarvis_core.model.identifiers import as_arxiv_id, as_doi
from jarvis_pipeline.store.records import Metadata

CUT_SHORT = "left out its last entry, which is cut short."


def year_in(text: str) -> int | None:
    year = re.search(r"(?<!\d)(1\d|20)\d\d(?!\d)", text)
    return int(year[0]) if year else None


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
