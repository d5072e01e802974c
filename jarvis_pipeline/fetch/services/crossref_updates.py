"""What a record of Crossref's says has become of its work."""

from typing import Any

from jarvis_core.lists import distinct
from jarvis_core.model.identifiers import as_doi
from jarvis_pipeline.store.records import Update


def updates_of(work: dict[str, Any]) -> list[Update]:
    """The notices that amend the work. A notice's own record has `update-to`, which says nothing against it."""
    return distinct(_update(notice) for notice in work.get("updated-by") or () if notice.get("type"))


def published_doi_of(work: dict[str, Any]) -> str | None:
    related = (work.get("relation") or {}).get("is-preprint-of") or ()
    dois = (as_doi(other.get("id") or "") for other in related if other.get("id-type") == "doi")
    return next(filter(None, dois), None)


def _update(notice: dict[str, Any]) -> Update:
    dates = (notice.get("updated") or {}).get("date-parts") or [[]]
    day = "-".join(f"{int(part):02}" for part in dates[0] if part)
    kind = notice["type"].lower().replace("-", "_").replace(" ", "_")
    return Update(type=kind, doi=as_doi(notice.get("DOI") or ""), day=day or None)
