"""Adding what a model wrote about a paper to its catalog entry. The stored catalog never holds that."""

from dataclasses import replace

from jarvis_core.lists import distinct
from jarvis_core.model.documents import Pair, Role
from jarvis_core.text.strings import squash
from jarvis_pipeline.store.descriptions import Description
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Annotation, CatalogEntry, Metadata


def with_description(entry: CatalogEntry, description: Description) -> CatalogEntry:
    """Return the entry with a model's captions and summary as annotations, and its missing metadata filled in."""
    figures = [
        Annotation(
            page=caption.page, type="Figure, described by a model", text=caption.text, order=order, role=Role.FIGURE
        )
        for order, caption in enumerate(description.captions)
        if caption.text
    ]
    summary = description.summary or entry.summary
    highlights = [annotation for annotation in entry.outside_annotations if annotation.role == Role.HIGHLIGHT]
    outside = [*highlights, *figures, *summary_annotations(summary)]
    key = annotations_key(entry.annotated_files, outside, entry.own_title)
    entry = replace(entry, summary=summary, outside_annotations=outside, annotations_key=key)
    return _with_gaps_filled(entry, description.metadata) if description.metadata else entry


def summary_annotations(summary: str | None) -> list[Annotation]:
    return [Annotation(page=None, type="Summary by a model", text=summary, role=Role.SUMMARY)] if summary else []


def annotations_key(annotated_files: list[Pair], outside: list[Annotation], title: str) -> str | None:
    """The key of a document's record in the `annotations` table, or None if it needs none."""
    return key_of(annotated_files, outside, title) if annotated_files or outside else None


def _with_gaps_filled(entry: CatalogEntry, inferred: Metadata) -> CatalogEntry:
    """A model's reading of the title and authors is trusted less than any other source but the file's name."""
    origins = {pair.key: pair.value for pair in entry.origins}
    if inferred.title and origins.get("title", "file name") == "file name":
        origins["title"] = inferred.origin
        names = distinct([inferred.title, *entry.names])
        entry = replace(entry, title=inferred.title, plain_title=squash(inferred.title), names=names)
    if inferred.authors and "authors" not in origins:
        origins["authors"] = inferred.origin
        entry = replace(entry, authors=inferred.authors)
    return replace(entry, origins=[Pair(name, origin) for name, origin in origins.items()])
