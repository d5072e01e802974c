"""Making one catalog entry of the entries of papers that were merged."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from jarvis_core.lists import distinct
from jarvis_core.model.documents import Pair, Role
from jarvis_core.model.labels import Labels, labels_of
from jarvis_core.privacy.decision import MERGED_REASON
from jarvis_pipeline.catalog.paper_ids import PaperIds
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.store.described import annotations_key
from jarvis_pipeline.store.merges import Merges
from jarvis_pipeline.store.records import CatalogEntry

# These come from the one part whose text is indexed.
_OF_THE_TEXT = (
    "source holds in_vault error reading_key content_key content_hash own_title header file page_count page_keys "
    "page_labels outline summary version posted"
)
# These hold the values of every part.
_OF_ALL_PARTS = (
    "files resolved_files read_from stamps bib_entries missing_files identifiers names tags properties "
    "annotated_files earlier_files"
)
# The fields that go with each field of the record, by its name in `origins`.
_RECORD_FIELDS = {
    "title": ("title", "plain_title"),
    "authors": ("authors", "people"),
    **{name: (name,) for name in ("year", "abstract", "doi", "arxiv_id", "pmid", "editors")},
}
# The BibTeX fields that say each part of where a paper appeared.
_PUBLICATION_FIELDS = {
    "venue": ("journal", "booktitle", "school", "institution", "howpublished", "shortjournal"),
    "type": ("type",),
    "volume": ("volume",),
    "issue": ("number",),
    "page_range": ("pages",),
}


def with_merges(
    entries: list[CatalogEntry], works: list[Work], merges: Merges, paper_ids: PaperIds, labels: dict[str, Labels]
) -> list[CatalogEntry]:
    """The entries, with one for each merged document, and each saying which others are no duplicates of it."""
    if not (merges.groups or merges.different):
        return entries
    by_id = {entry.doc_id: entry for entry in entries}
    for group in distinct(tuple(work.group) for work in works if work.group):
        if parts := [by_id.pop(doc_id) for doc_id in group if doc_id in by_id]:
            merged = _merged(parts, paper_ids)
            status = labels_of(labels, [merged.doc_id, *merged.former_ids]).status
            by_id[merged.doc_id] = replace(merged, read_status=status or merged.read_status)
    ids_now = {old: entry.doc_id for entry in by_id.values() for old in (*entry.former_ids, entry.doc_id)}
    different: dict[str, list[str]] = defaultdict(list)
    for pair in merges.different:
        now = distinct(ids_now[doc_id] for doc_id in pair if doc_id in ids_now)
        for doc_id in now:
            different[doc_id] += [other for other in now if other != doc_id]
    for doc_id, entry in by_id.items():
        paper_id = ids_now.get(entry.supplement_to or "", entry.supplement_to)
        if doc_id in different or paper_id != entry.supplement_to:
            paper_id = None if paper_id == doc_id else paper_id
            by_id[doc_id] = replace(entry, distinct_from=distinct(different[doc_id]), supplement_to=paper_id)
    return list(by_id.values())


def _merged(parts: list[CatalogEntry], paper_ids: PaperIds) -> CatalogEntry:
    """The first part gives the id, the key and the record, and the first with a PDF gives the text."""
    kept, *others = parts
    text = max(parts, key=lambda part: (bool(part.reading_key), bool(part.page_count), part.holds == "full text"))
    if text.holds != "full text":
        text = next((part for part in parts if part.abstract), kept)
    merged = kept
    for other in others:
        merged = _with_record_filled(merged, other)
    fields: dict[str, Any] = {name: getattr(text, name) for name in _OF_THE_TEXT.split()}
    for name in _OF_ALL_PARTS.split():
        fields[name] = distinct(value for part in (text, *parts) for value in getattr(part, name))
    outside = [
        annotation
        for part in parts
        for annotation in part.outside_annotations
        if part is text or annotation.role == Role.HIGHLIGHT
    ]
    source_tags = {tag for part in parts for tag in part.tags if tag not in part.own_tags}
    keys = _citation_keys(parts, paper_ids)
    warnings = [_warning_of(part, is_indexed=part is text) for part in parts]
    reasons = [part.private_because for part in parts if part.private_because]
    return replace(
        merged,
        **fields,
        outside_annotations=outside,
        annotations_key=annotations_key(fields["annotated_files"], outside, text.own_title),
        own_tags=[tag for tag in fields["tags"] if tag not in source_tags],
        visibility="private" if reasons else "public",
        private_because=min(reasons, key=lambda reason: reason == MERGED_REASON, default=None),
        warning=" ".join(distinct(filter(None, warnings))) or None,
        retracted=any(part.retracted for part in parts),
        automatic=all(part.automatic for part in parts),
        wants_figures=any(part.wants_figures for part in parts),
        citation_key=keys[0] if keys else None,
        aliases=keys[1:],
        former_ids=distinct([*kept.former_ids, *(old for part in others for old in (part.doc_id, *part.former_ids))]),
        merged=[Pair(part.doc_id, part.title) for part in others],
    )


def _citation_keys(parts: list[CatalogEntry], paper_ids: PaperIds) -> list[str]:
    """Every key of every part, the first part's first. A part whose file is damaged or gone has its last one."""

    def last_key(doc_id: str) -> str | None:
        known = paper_ids.known.get(doc_id)
        return (known.imported_key or known.citation_key) if known else None

    keys = []
    for part in parts:
        keys += [part.citation_key or last_key(part.doc_id), *part.aliases, *map(last_key, part.former_ids)]
    return distinct(key for key in keys if key)


def _warning_of(part: CatalogEntry, *, is_indexed: bool) -> str | None:
    """A document has only the error of the part that is indexed, so that of another becomes a warning."""
    return f"{part.source} could not be read: {part.error}" if part.error and not is_indexed else part.warning


def _with_record_filled(entry: CatalogEntry, other: CatalogEntry) -> CatalogEntry:
    """Take the other's value of each field that the entry lacks, or that the user has corrected only on the other."""
    origins = {pair.key: pair.value for pair in entry.origins}
    other_origins = {pair.key: pair.value for pair in other.origins}
    # Volume and pages mean nothing in another venue.
    is_same_venue = not entry.venue or entry.venue == other.venue
    for name in (*_RECORD_FIELDS, *_PUBLICATION_FIELDS):
        if not getattr(other, name) or origins.get(name) == "user":
            continue
        is_lacking = not getattr(entry, name) or origins.get(name) == "file name"
        is_lacking |= name == "type" and entry.type == "misc" and bool(other.venue)
        is_gap = is_lacking and (name in _RECORD_FIELDS or is_same_venue)
        origin = other_origins.get(name, "file name")
        if origin == "user" or (is_gap and not (origin == "file name" and getattr(entry, name))):
            entry = _with_field_of(entry, other, name)
            origins[name] = origin
    return replace(entry, origins=[Pair(name, origin) for name, origin in origins.items()])


def _with_field_of(entry: CatalogEntry, other: CatalogEntry, name: str) -> CatalogEntry:
    bibtex_names = _PUBLICATION_FIELDS.get(name, (name,))
    fields = {field: getattr(other, field) for field in _RECORD_FIELDS.get(name, (name,))}
    for listing in ("bibliography", "latex"):
        own = [pair for pair in getattr(entry, listing) if pair.key not in bibtex_names]
        fields[listing] = own + [pair for pair in getattr(other, listing) if pair.key in bibtex_names]
    return replace(entry, **fields)
