"""Building one catalog entry from a work's source items, the user's edits and any look-up."""

from typing import Any

from jarvis_core.lists import distinct
from jarvis_core.model.documents import DIGEST_MARK, Pair
from jarvis_core.model.identifiers import arxiv_version, canonical_ids
from jarvis_core.privacy.decision import PrivacyReason
from jarvis_core.text.strings import counted, squash
from jarvis_pipeline.catalog.lookups import Lookup
from jarvis_pipeline.catalog.metadata import MergedMetadata, merge_metadata
from jarvis_pipeline.catalog.source_items import NO_TEXT_LAYER, SourceItem
from jarvis_pipeline.catalog.versions import count_later, version_fields
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.store.described import annotations_key, summary_annotations
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import CatalogEntry, Metadata
from jarvis_pipeline.store.tables.readings import READINGS, Reading


def entry_of(
    work: Work,
    edits: dict[str, list[str]],
    lookups: dict[str, Lookup],
    privacy_reason: PrivacyReason | None,
    *,
    has_ocr: bool,
) -> CatalogEntry:
    """Build a work's catalog entry. The work is public if it has no `privacy_reason`."""
    items = sorted(work.items, key=lambda item: _preference(item, work.items))
    main = items[0]
    reading = main.reading or Reading()
    additions = [item.addition for item in items if item.addition]
    summary = next((addition.summary for addition in additions if addition.summary), None)
    merged = _merged_metadata(items, edits, lookups)
    metadata = merged.metadata
    pmid = merged.publication_fields.get("pmid")
    own_identifiers = (metadata.doi, metadata.arxiv_id, pmid and f"pmid:{pmid}")
    return CatalogEntry(
        doc_id=work.doc_id,
        kind=_kind(main, reading),
        source=main.source,
        visibility="private" if privacy_reason else "public",
        private_because=privacy_reason.reason if privacy_reason else None,
        holds=_holds(main, metadata),
        identifiers=canonical_ids(*own_identifiers, *_other_identifiers(items, edits)),
        date=reading.date,
        added=work.first_seen,
        links=reading.links,
        sketch=reading.note.sketch if reading.note else "",
        content_hash=main.text_key or reading.key.partition(".")[0],
        summary=summary,
        automatic=all(item.addition and item.addition.automatic for item in items),
        wants_figures=any(addition.figures for addition in additions),
        **_metadata_fields(merged),
        **_name_fields(items, reading, edits, merged.title),
        **_file_fields(items),
        **version_fields(items),
        **_content_fields(items, summary, privacy_reason, has_ocr=has_ocr),
    )


def _kind(main: SourceItem, reading: Reading) -> str:
    if not main.is_note:
        return "paper"
    return "digest" if DIGEST_MARK in reading.properties else "note"


def _holds(main: SourceItem, metadata: Metadata) -> str:
    if main.file:
        return "full text"
    return "abstract only" if metadata.abstract else "metadata only"


def _metadata_fields(merged: MergedMetadata) -> dict[str, Any]:
    """The `CatalogEntry` fields that make up a work's bibliographic record."""
    copied = (
        "authors",
        "year",
        "abstract",
        "doi",
        "arxiv_id",
        "retracted",
        "bibliography",
        "people",
        "editors",
        "latex",
    )
    return {
        "title": merged.title,
        "plain_title": squash(merged.title),
        "origins": merged.origins,
        **{name: getattr(merged.metadata, name) for name in copied},
        **merged.publication_fields,
    }


def _name_fields(items: list[SourceItem], reading: Reading, edits: dict[str, list[str]], title: str) -> dict[str, Any]:
    """The `CatalogEntry` fields that hold the names and labels by which a work can be found."""
    references = [reference for item in items for reference in item.references]
    collections = [Pair("collection", name) for reference in references for name in reference.collections]
    properties = reading.properties + collections
    imported_tags = [tag for reference in references for tag in reference.tags]
    tags = distinct(reading.tags + imported_tags)
    imported_keys = [reference.citation_key for reference in references if reference.citation_key]
    citation_keys = edits.get("citation_key", []) + imported_keys
    other_keys = [key for key in citation_keys if key != citation_keys[0]]
    file_names = [items[0].file_name] if any(item.file for item in items) else []
    property_values = [pair.value for pair in properties]
    return {
        "citation_key": citation_keys[0] if citation_keys else None,
        "tags": tags,
        "aliases": distinct(reading.aliases + other_keys),
        "properties": distinct(properties),
        "names": distinct([title, *reading.aliases, *file_names, *citation_keys, *tags, *property_values]),
    }


def _file_fields(items: list[SourceItem]) -> dict[str, Any]:
    """The `CatalogEntry` fields that say which files and bibliographies a work was read from."""
    files = [item.file for item in items if item.file]
    urls = [url for item in items for url in item.urls]
    return {
        "in_vault": bool(files and files[0].in_vault),
        "files": distinct([file.path for file in files] + urls),
        "resolved_files": distinct(file.resolved for file in files),
        "read_from": distinct(pair for item in items for pair in _read_from(item)),
        "stamps": [item.file.stamp for item in items if item.file and item.readable_path],
        "bib_entries": distinct(entry for item in items for entry in item.bib_entries),
        "missing_files": distinct(path for item in items for path in item.missing_files),
    }


def _preference(item: SourceItem, items: list[SourceItem]) -> tuple[Any, ...]:
    """Sort first the item to index: a PDF before a web page or an abstract, then the latest version."""
    version = max((arxiv_version(metadata.arxiv_id) for metadata in item.metadata), default=0)
    reading = item.reading or Reading()
    is_link = item.file is not None and item.file.path != item.file.resolved
    has_abstract = any(metadata.abstract for metadata in item.metadata)
    return (
        item.file is None,
        not reading.page_keys,
        -version,
        count_later(item, items),
        item.readable_path is None,
        not has_abstract,
        not reading.annotated,
        is_link,
        len(item.source),
        item.source,
    )


def _read_from(item: SourceItem) -> list[Pair]:
    indexed = item.reading.key.partition(".")[0] if item.reading else ""
    own = [Pair(item.file.path, indexed)] if item.file else []
    return own + [Pair(path, "") for path in item.bibliographies]


def _content_fields(
    items: list[SourceItem], summary: str | None, privacy_reason: PrivacyReason | None, *, has_ocr: bool
) -> dict[str, Any]:
    """The `CatalogEntry` fields that say what to index, and what is wrong."""
    main = items[0]
    reading = main.reading
    warnings = [privacy_reason.warning] if privacy_reason and privacy_reason.warning else []
    if not reading:
        return {"error": main.error, "warning": " ".join(warnings) or None}
    # Without OCR, a scanned page gets the key of a blank one.
    page_keys = [key if has_ocr or page not in reading.scanned else 0 for page, key in enumerate(reading.page_keys, 1)]
    # The reader's version is left out of these keys, since highlights do not depend on it.
    annotated = [
        Pair(item.file.path, f"{item.reading.sha256}.pdf")
        for item in items
        if item.file and item.reading and item.reading.annotated
    ]
    references = [reference for item in items for reference in item.references]
    outside = [annotation for reference in references for annotation in reference.annotations]
    outside += summary_annotations(summary)
    error = f"{main.error} The text that it had before stays searchable." if main.error else None
    warnings += reading.warnings
    if reading.scanned and not any(page_keys):
        error = error or NO_TEXT_LAYER
    elif 2 * len(reading.scanned) > len(page_keys) and not has_ocr:
        warnings.append(f"{counted(len(reading.scanned), 'page')} have no text layer. Install the `ocr` extra.")
    # A note's name is its title. A PDF's is not, and renaming one must re-embed nothing.
    own_title = reading.title or (main.file_name if main.is_note else "")
    return {
        "error": error,
        "warning": " ".join(warnings) or None,
        "reading_key": reading.key,
        "content_key": key_of(READINGS.version, reading.text_key, own_title, reading.header),
        "own_title": own_title,
        "header": reading.header,
        "file": main.readable_path,
        "page_count": len(page_keys) or None,
        "page_keys": page_keys,
        "page_labels": reading.page_labels,
        "outline": reading.outline,
        "annotated_files": annotated,
        "outside_annotations": outside,
        "annotations_key": annotations_key(annotated, outside, own_title),
    }


def _merged_metadata(
    items: list[SourceItem], edits: dict[str, list[str]], lookups: dict[str, Lookup]
) -> MergedMetadata:
    """Merge the metadata of the user's edits, the items, the main item's file name and any look-ups."""
    main = items[0]
    fallback_title = main.file_name if main.file else (main.reading or Reading()).title
    found = [metadata for item in items for metadata in item.metadata]
    found.append(Metadata(origin="file name", title=fallback_title))
    return merge_metadata(found, edits, {} if main.is_note else lookups)


def _other_identifiers(items: list[SourceItem], edits: dict[str, list[str]]) -> list[str]:
    """The identifiers of all of a work's versions, or none if the user has said which are right."""
    corrected = "doi" in edits or "arxiv_id" in edits
    return [] if corrected else [identifier for item in items for identifier in item.identifiers]
