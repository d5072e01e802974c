"""Telling the versions of a preprint apart."""

from typing import Any

from jarvis_core.model.identifiers import arxiv_version
from jarvis_core.text.strings import words
from jarvis_pipeline.catalog.source_items import SourceItem

VERSION_OF = "version-of:"


def version_number(item: SourceItem) -> int:
    """The item's version on its preprint server, or 0 if it does not say. A file's own stamp outranks its record."""
    numbers = [metadata.version or arxiv_version(metadata.arxiv_id) for metadata in item.metadata]
    return next(filter(None, reversed(numbers)), 0)


def posted_day(item: SourceItem) -> str | None:
    """The day on which the item's version was posted, which is all that a PDF from bioRxiv says of it."""
    return next((metadata.posted for metadata in reversed(item.metadata) if metadata.posted), None)


def count_later(item: SourceItem, items: list[SourceItem]) -> int:
    """How many of a work's items are later versions than this one."""
    return sum(_is_later(other, item) for other in items if other is not item)


def version_fields(items: list[SourceItem]) -> dict[str, Any]:
    """The `CatalogEntry` fields that say which version is indexed. That is the first item."""
    main, *others = items
    earlier = [item for item in others if _is_later(main, item) and item.text_key != main.text_key]
    return {
        "version": version_number(main),
        "posted": posted_day(main),
        "earlier_files": [item.file.path for item in earlier if item.file],
    }


def are_versions(item: SourceItem, other: SourceItem) -> bool:
    """Whether two items say that they are different versions of one preprint. A new title keeps a word of the old."""
    is_stated = all(version_number(one) or posted_day(one) for one in (item, other))
    if not (is_stated and _title_words(item) & _title_words(other)):
        return False
    return _is_later(item, other) or _is_later(other, item)


def version_hints(item: SourceItem) -> list[str]:
    """What every version of a preprint shares, if the item says that it is one."""
    is_stated = version_number(item) or posted_day(item)
    return [f"{VERSION_OF}{identifier}" for identifier in item.identifiers] if is_stated else []


def _title_words(item: SourceItem) -> set[str]:
    return {word for title in item.titles for word in words(title) if len(word) > 3}


def _is_later(item: SourceItem, other: SourceItem) -> bool:
    if set(item.identifiers).isdisjoint(other.identifiers):
        return False
    if version_number(item) and version_number(other):
        return version_number(item) > version_number(other)
    day, other_day = posted_day(item), posted_day(other)
    if day and other_day:
        return day > other_day
    # bioRxiv's older PDFs have no stamp. Beside a paper from arXiv, one without a stamp may be the journal's.
    is_from_arxiv = any(metadata.arxiv_id for metadata in item.metadata)
    return bool(day) and not (version_number(other) or is_from_arxiv)
