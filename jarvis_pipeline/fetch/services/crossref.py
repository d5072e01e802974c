"""One work from Crossref."""

import json
from typing import Any
from urllib.parse import quote

from jarvis_core.errors import JarvisError
from jarvis_core.model.documents import Pair
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.http import Paper, Service, StatusError, call_service
from jarvis_pipeline.fetch.services.markup import unmarked
from jarvis_pipeline.store.records import Metadata, Reference

SERVICE = Service("Crossref", "crossref_url", "/works/10.7554/eLife.00353")
_TYPES = {
    "journal-article": "article",
    "proceedings-article": "inproceedings",
    "book-chapter": "incollection",
    "book": "book",
}
_WHOLE_BOOKS = ("book", "monograph", "edited-book", "reference-book")


def crossref_paper(stage: StageContext, doi: str) -> Paper | None:
    url = f"{stage.settings.services.crossref_url.rstrip('/')}/works/{quote(doi)}"
    try:
        metadata = _metadata(json.loads(call_service(stage.home, "crossref", url, pause=0.2).body)["message"], doi)
    except StatusError as error:
        if error.status in (400, 404):
            return None
        raise
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise JarvisError("Crossref's reply could not be read. Try again later.") from error
    return Paper(Reference(key=doi.lower(), source=f"https://doi.org/{doi}", metadata=metadata))


def _metadata(work: dict[str, Any], doi: str) -> Metadata:
    def first(name: str) -> str | None:
        value = work.get(name)
        return unmarked(next(iter(value), None) if isinstance(value, list) else value)

    kind = _TYPES.get(work.get("type", ""), "misc")
    fields = {
        "type": kind,
        **_containers(work, kind),
        "volume": first("volume"),
        "number": first("issue"),
        "pages": first("page"),
        "publisher": first("publisher"),
    }
    dates = (work.get("issued") or work.get("published") or {}).get("date-parts") or [[]]
    return Metadata(
        origin="crossref",
        title=": ".join(filter(None, (first("title"), first("subtitle")))) or None,
        authors=[_name(person) for person in work.get("author", [])],
        year=int(dates[0][0]) if dates[0] and dates[0][0] else None,
        abstract=first("abstract"),
        doi=work.get("DOI", doi),
        retracted=any(update.get("type") == "retraction" for update in work.get("updated-by", [])),
        bibliography=[Pair(name, value) for name, value in fields.items() if value],
    )


def _name(author: dict[str, Any]) -> str:
    """An organisation has a `name`, and a person has its parts."""
    return one_line(author.get("name") or f"{author.get('given', '')} {author.get('family', '')}")


def _containers(work: dict[str, Any], kind: str) -> dict[str, str | None]:
    """The BibTeX fields for what the work appeared in. Crossref lists a chapter's series before its book."""
    given = work.get("container-title")
    titles = [title for title in map(unmarked, given if isinstance(given, list) else [given]) if title]
    if not titles:
        return {}
    if kind == "article":
        return {"journal": titles[0]}
    if work.get("type") in _WHOLE_BOOKS:
        return {"series": titles[0]}
    return {"booktitle": titles[-1], "series": titles[0] if titles[0] != titles[-1] else None}
