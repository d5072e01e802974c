"""Writing the catalog: whole, or only the entries of a few notes."""

from dataclasses import replace

from jarvis_core.model.documents import REMOVED
from jarvis_core.model.labels import Labels, LabelStore, labels_of
from jarvis_core.privacy.decision import PrivacyReason, decide, is_plainly_public
from jarvis_core.privacy.store import PrivacyStore
from jarvis_pipeline.catalog.departed_highlights import carry_highlights
from jarvis_pipeline.catalog.inputs import CatalogInputs
from jarvis_pipeline.catalog.labels import with_labels
from jarvis_pipeline.catalog.lookups import load_lookups
from jarvis_pipeline.catalog.marks import follow_documents, with_marks
from jarvis_pipeline.catalog.merged_entries import with_merges
from jarvis_pipeline.catalog.merged_works import as_documents, link_merged
from jarvis_pipeline.catalog.merging import entry_of
from jarvis_pipeline.catalog.note_ids import NoteIds
from jarvis_pipeline.catalog.paper_ids import PaperIds
from jarvis_pipeline.catalog.privacy import sources_of, subjects_of
from jarvis_pipeline.catalog.recovery import unrecorded_private, unregistered_notes
from jarvis_pipeline.catalog.source_items import collect_items
from jarvis_pipeline.catalog.supplements import link_supplements, with_supplements_linked
from jarvis_pipeline.catalog.works import Work, group_by_file, group_papers
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.catalog import Catalog, ScannedFile, SkippedPath
from jarvis_pipeline.store.choices import Choices
from jarvis_pipeline.store.records import CatalogEntry


def write_catalog(stage: StageContext, inputs: CatalogInputs, files: list[ScannedFile]) -> list[SkippedPath]:
    """Write the whole catalog. Returns the files of the documents that the user has removed."""
    paper_ids = PaperIds(stage.home)
    note_ids = NoteIds(stage.home)
    privacy_store = PrivacyStore(stage.home)
    records = privacy_store.records()
    remembered = records | unrecorded_private(stage, paper_ids, records)
    note_ids.known |= unregistered_notes(stage, inputs, note_ids.known)

    works = _identify_works(stage, inputs, files, paper_ids, note_ids)
    merges = link_merged(stage, works, paper_ids, inputs.choices)
    labels = LabelStore(stage.home).load()
    decision = decide(subjects_of(stage.home, inputs, labels, works), remembered, sources_of(inputs))
    entries, removed = _build_entries(stage, inputs.choices, labels, works, decision.private)
    entries = _with_citation_keys(with_supplements_linked(entries, works), works, paper_ids)
    entries = with_merges(entries, works, merges, paper_ids, labels)

    # Privacy reaches the disk first, and then the ids, before anything that uses them.
    if decision.records != records:
        privacy_store.save_records(decision.records)
    paper_ids.save()
    note_ids.save()
    carry_highlights(stage, inputs.previous, works, entries)
    follow_documents(stage.home, as_documents(works), decision.records)
    Catalog(stage.home).write_entries(with_marks(stage, entries))
    return removed


def patch_catalog(
    stage: StageContext, inputs: CatalogInputs, files: list[ScannedFile], paths: set[str]
) -> list[SkippedPath] | None:
    """Replace the entries of the notes at these paths, on which no other depends. Returns those the user has removed.

    Returns None, and writes nothing, if one of them has gone or has to do with privacy, which may touch others.
    """
    items = collect_items(stage, replace(inputs, imports=[]), [file for file in files if file.path in paths])
    works = group_by_file([item for item in items if item.file])
    note_ids = NoteIds(stage.home)
    ids_before = {doc_id for doc_id, known in note_ids.known.items() if known.present and known.path in paths}
    note_ids.identify(works, PaperIds(stage.home).ids(), among=paths)
    labels = LabelStore(stage.home).load()
    subjects = subjects_of(stage.home, inputs, labels, works)
    vanished = ids_before - {work.doc_id for work in works}
    if vanished or not is_plainly_public(subjects, PrivacyStore(stage.home).records()):
        return None
    entries, removed = _build_entries(stage, inputs.choices, labels, works, {})
    note_ids.save()
    Catalog(stage.home).replace_entries(paths, entries)
    return removed


def _identify_works(
    stage: StageContext, inputs: CatalogInputs, files: list[ScannedFile], paper_ids: PaperIds, note_ids: NoteIds
) -> list[Work]:
    """Group the files and references into works, and give each work its `doc_id`."""
    items = collect_items(stage, inputs, files)
    readable = group_papers([item for item in items if item.reading and not item.is_note])
    readable = paper_ids.identify(readable, note_ids.unread_ids())
    link_supplements(readable, paper_ids, inputs.choices.removals)
    damaged = group_by_file([item for item in items if not (item.reading or item.is_note)])
    paper_ids.recognise_damaged(damaged)
    notes = group_by_file([item for item in items if item.is_note])
    note_ids.identify([work for work in notes + damaged if not work.doc_id], paper_ids.ids())
    _link_to_entries(damaged, readable)
    return readable + damaged + notes


def _link_to_entries(damaged: list[Work], papers: list[Work]) -> None:
    """While a PDF cannot be read, its entry in a bibliography keeps the id. The user's choices apply to both."""
    entry_ids = {}
    for work in papers:
        for item in work.items:
            if not item.file and item.references[0].attachments:
                entry_ids[item.references[0].attachments[0]] = work.doc_id
    for work in damaged:
        if entry_id := entry_ids.get(work.items[0].source):
            work.former_ids = [entry_id, *work.former_ids]


def _build_entries(
    stage: StageContext,
    choices: Choices,
    labels: dict[str, Labels],
    works: list[Work],
    private: dict[str, PrivacyReason],
) -> tuple[list[CatalogEntry], list[SkippedPath]]:
    """Returns an entry for each work that stays, and the files of the works that the user has removed."""
    lookups = load_lookups(stage.home)
    has_ocr = stage.has_ocr
    present = {work.doc_id for work in works}
    entries = []
    removed = []
    for work in works:
        if work.is_removed(choices.removals):
            removed += [SkippedPath(item.file.path, REMOVED) for item in work.items if item.file]
            continue
        privacy_reason = private.get(work.doc_id)
        # What was typed about a private version must not show on a public one that has split from it.
        edits = choices.edits_of([doc_id for doc_id in work.ids if privacy_reason or doc_id not in private])
        entry = entry_of(work, edits, lookups, privacy_reason, has_ocr=has_ocr)
        former_ids = [doc_id for doc_id in work.former_ids if doc_id not in present]
        entry = with_labels(entry, labels_of(labels, [*former_ids, work.doc_id]))
        entries.append(replace(entry, former_ids=former_ids) if former_ids else entry)
    return entries, removed


def _with_citation_keys(entries: list[CatalogEntry], works: list[Work], paper_ids: PaperIds) -> list[CatalogEntry]:
    """Give each paper a unique citation key. A typed or imported key stands, unless another work had it first."""

    def is_new_key(entry: CatalogEntry) -> bool:
        known = paper_ids.known.get(entry.doc_id)
        return not known or entry.citation_key not in (known.imported_key, known.citation_key)

    entries = sorted(entries, key=lambda entry: (entry.source, entry.doc_id))
    imported = {(work.doc_id, reference.citation_key) for work in works for reference in work.references}
    owners: dict[str, str] = {}
    for entry in sorted(entries, key=is_new_key):
        if entry.citation_key:
            owners.setdefault(entry.citation_key, entry.doc_id)
    taken = set(owners)
    keyed = []
    for entry in entries:
        if entry.kind == "paper" and entry.reading_key:
            key = entry.citation_key
            if not key or owners[key] != entry.doc_id:
                key = paper_ids.citation_key(entry.doc_id, entry.authors, entry.year, entry.title, taken)
                taken.add(key)
                entry = replace(entry, citation_key=key)
            elif (entry.doc_id, key) in imported:
                paper_ids.remember_imported_key(entry.doc_id, key)
        keyed.append(entry)
    return keyed
