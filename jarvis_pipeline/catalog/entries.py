"""Writing the catalog: whole, or only the entries of a few notes."""

from dataclasses import replace

from jarvis_core.model.documents import REMOVED
from jarvis_core.privacy.decision import PrivacyReason, decide, is_plainly_public
from jarvis_core.privacy.store import PrivacyStore
from jarvis_pipeline.catalog.inputs import CatalogInputs
from jarvis_pipeline.catalog.lookups import load_lookups
from jarvis_pipeline.catalog.merging import entry_of
from jarvis_pipeline.catalog.note_ids import NoteIds
from jarvis_pipeline.catalog.paper_ids import PaperIds
from jarvis_pipeline.catalog.privacy import sources_of, subjects_of
from jarvis_pipeline.catalog.recovery import unrecorded_private, unregistered_notes
from jarvis_pipeline.catalog.source_items import collect_items
from jarvis_pipeline.catalog.works import Work, group_by_file, group_papers
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.catalog import Catalog, ScannedFile, SkippedPath
from jarvis_pipeline.store.choices import Choices
from jarvis_pipeline.store.records import CatalogEntry


def write_catalog(stage: StageContext, inputs: CatalogInputs, files: list[ScannedFile]) -> list[SkippedPath]:
    """Returns the files of the documents that the user has removed."""
    papers, notes, privacy_store = PaperIds(stage.home), NoteIds(stage.home), PrivacyStore(stage.home)
    records = privacy_store.records()
    remembered = records | unrecorded_private(stage, papers, records)
    notes.known |= unregistered_notes(stage, inputs, notes.known)

    works = _identified(stage, inputs, files, papers, notes)
    decision = decide(subjects_of(stage.home, inputs, works), remembered, sources_of(inputs))
    entries, removed = _entries(stage, inputs.choices, works, decision.private)
    entries = _with_citation_keys(entries, works, papers)

    # Privacy reaches the disk first, and then the ids, before anything that uses them.
    if decision.records != records:
        privacy_store.save_records(decision.records)
    papers.save()
    notes.save()
    Catalog(stage.home).write_entries(entries)
    return removed


def patch_catalog(
    stage: StageContext, inputs: CatalogInputs, files: list[ScannedFile], paths: set[str]
) -> list[SkippedPath] | None:
    """Replace the entries of the notes at these paths, on which no other depends. Returns those that are removed.

    Returns None, and writes nothing, if one of them has gone or has to do with privacy, which may touch others.
    """
    items = collect_items(stage, replace(inputs, imports=[]), [file for file in files if file.path in paths])
    works, notes = group_by_file([item for item in items if item.file]), NoteIds(stage.home)
    before = {doc_id for doc_id, known in notes.known.items() if known.present and known.path in paths}
    notes.identify(works, PaperIds(stage.home).ids(), among=paths)
    subjects = subjects_of(stage.home, inputs, works)
    if before - {work.doc_id for work in works} or not is_plainly_public(subjects, PrivacyStore(stage.home).records()):
        return None
    entries, removed = _entries(stage, inputs.choices, works, {})
    notes.save()
    Catalog(stage.home).replace_entries(paths, entries)
    return removed


def _identified(
    stage: StageContext, inputs: CatalogInputs, files: list[ScannedFile], papers: PaperIds, notes: NoteIds
) -> list[Work]:
    items = collect_items(stage, inputs, files)
    readable = group_papers([item for item in items if item.reading and not item.is_note])
    readable = papers.identify(readable, notes.unread_ids())
    damaged = group_by_file([item for item in items if not (item.reading or item.is_note)])
    papers.recognise_damaged(damaged)
    written = group_by_file([item for item in items if item.is_note])
    notes.identify([work for work in written + damaged if not work.doc_id], papers.ids())
    _link_to_entries(damaged, readable)
    return readable + damaged + written


def _link_to_entries(damaged: list[Work], papers: list[Work]) -> None:
    """While a PDF cannot be read, its entry in a bibliography keeps the id. The user's choices apply to both."""
    entry_ids = {
        path: work.doc_id
        for work in papers
        for item in work.items
        if not item.file
        for path in item.references[0].attachments[:1]
    }
    for work in damaged:
        if entry_id := entry_ids.get(work.items[0].source):
            work.former_ids = [entry_id, *work.former_ids]


def _entries(
    stage: StageContext, choices: Choices, works: list[Work], private: dict[str, PrivacyReason]
) -> tuple[list[CatalogEntry], list[SkippedPath]]:
    lookups, has_ocr = load_lookups(stage.home), stage.has_ocr
    present = {work.doc_id for work in works}
    entries, removed = [], []
    for work in works:
        if max(choices.removals.get(doc_id, -1) for doc_id in work.ids) >= work.added:
            removed += [SkippedPath(item.file.path, REMOVED) for item in work.items if item.file]
            continue
        ruling = private.get(work.doc_id)
        # What was typed about a private version must not show on a public one that has split from it.
        edits = choices.edits_of([doc_id for doc_id in work.ids if ruling or doc_id not in private])
        entry = entry_of(work, edits, lookups, ruling, has_ocr=has_ocr)
        former_ids = [doc_id for doc_id in work.former_ids if doc_id not in present]
        entries.append(replace(entry, former_ids=former_ids) if former_ids else entry)
    return entries, removed


def _with_citation_keys(entries: list[CatalogEntry], works: list[Work], registry: PaperIds) -> list[CatalogEntry]:
    """A key from the user or their reference manager stands, unless another work had it first."""

    def is_new_key(entry: CatalogEntry) -> bool:
        known = registry.known.get(entry.doc_id)
        return not known or entry.citation_key not in (known.imported_key, known.citation_key)

    entries = sorted(entries, key=lambda entry: (entry.source, entry.doc_id))
    imported = {
        (work.doc_id, reference.citation_key) for work in works for item in work.items for reference in item.references
    }
    owners: dict[str, str] = {}
    for entry in sorted(entries, key=is_new_key):
        if entry.citation_key:
            owners.setdefault(entry.citation_key, entry.doc_id)
    taken, keyed = set(owners), []
    for entry in entries:
        if entry.kind == "paper" and entry.reading_key:
            key = entry.citation_key
            if not key or owners[key] != entry.doc_id:
                key = registry.citation_key(entry.doc_id, entry.authors, entry.year, entry.title, taken)
                taken.add(key)
                entry = replace(entry, citation_key=key)
            elif (entry.doc_id, key) in imported:
                registry.remember_imported_key(entry.doc_id, key)
        keyed.append(entry)
    return keyed
