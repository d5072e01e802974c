"""Putting the person's own tags and read status on a catalog entry."""

from dataclasses import replace

from jarvis_core.lists import distinct
from jarvis_core.model.documents import UNREAD
from jarvis_core.model.labels import Labels
from jarvis_pipeline.store.records import CatalogEntry


def with_labels(entry: CatalogEntry, labels: Labels) -> CatalogEntry:
    """A tag that a source gives too is not the person's own, since they could not take it off."""
    if labels == Labels() and entry.kind != "paper":
        return entry
    own_tags = [tag for tag in labels.tags if tag not in entry.tags]
    return replace(
        entry,
        tags=entry.tags + own_tags,
        own_tags=own_tags,
        names=distinct(entry.names + own_tags),
        read_status=labels.status or (UNREAD if entry.kind == "paper" else None),
    )
