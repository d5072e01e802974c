"""What the services' descriptions of a work have in common."""

from jarvis_core.model.documents import Pair
from jarvis_core.model.identifiers import canonical_ids, url_of
from jarvis_pipeline.fetch.services.http import Paper
from jarvis_pipeline.store.records import FeedPaper, Metadata, Reference


def bibliography_of(**fields: str | None) -> list[Pair]:
    """Those of these BibTeX fields that have a value."""
    return [Pair(name, value) for name, value in fields.items() if value]


def whole_range(pages: str | None) -> str | None:
    """MEDLINE abridges `1237-1243` to `1237-43`."""
    first, _, last = (pages or "").partition("-")
    if first.isdecimal() and last.isdecimal() and len(last) < len(first):
        return f"{first}-{first[: -len(last)]}{last}"
    return pages


def without_full_stop(title: str | None) -> str | None:
    """MEDLINE ends each title with a full stop."""
    return title and title.removesuffix(".")


def record_only(metadata: Metadata, identifier: str, link: str | None = None) -> Paper:
    """A paper whose PDF must be sought elsewhere. Its key is its DOI, so that it is one addition by any identifier."""
    key = next(iter(canonical_ids(metadata.doi)), identifier)
    return Paper(Reference(key=key, source=link or url_of(key), metadata=metadata))


def as_record(paper: FeedPaper) -> Paper:
    return record_only(paper.metadata, paper.id, paper.link)
