"""Writing the catalog: whole, or only the entries of a few notes."""

from dataclasses import replace

from jarvis_core.documents import REMOVED
from jarvis_core.privacy.decision import Ruling, decide, is_plainly_public
from jarvis_core.privacy.memory import Memory
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.catalog.holdings import collect_holdings
from jarvis_pipeline.catalog.identity import Registry
from jarvis_pipeline.catalog.merging import entry_of
from jarvis_pipeline.catalog.note_identity import NoteRegistry
from jarvis_pipeline.catalog.privacy import sources_of, subjects_of
from jarvis_pipeline.catalog.recovery import unrecorded_private, unregistered_notes
from jarvis_pipeline.catalog.works import Work, group_by_file, group_papers
from jarvis_pipeline.fetch.lookups import load_lookups
from jarvis_pipeline.fetch.survey import Survey
from jarvis_pipeline.records import Entry
from jarvis_pipeline.store.catalog import Catalog, File, Skip
from jarvis_pipeline.store.choices import Choices
from jarvis_pipeline.store.descriptions import Descriptions


def write_catalog(bench: Bench, survey: Survey, files: list[File]) -> list[Skip]:
    """Returns the files of the documents that the user has removed."""
    papers, notes, memory = Registry(bench.home), NoteRegistry(bench.home), Memory(bench.home)
    records = memory.records()
    remembered = records | unrecorded_private(bench, papers, records)
    notes.known |= unregistered_notes(bench, survey, notes.known)

    works = _identified(bench, survey, files, papers, notes)
    decision = decide(subjects_of(bench.home, survey, works), remembered, sources_of(survey))
    entries, removed = _entries(bench, survey.choices, works, decision.private)
    entries = _with_citation_keys(entries, works, papers)

    # Privacy reaches the disk first, and then the ids, before anything that uses them.
    if decision.records != records:
        memory.save_records(decision.records)
    papers.save()
    notes.save()
    Catalog(bench.home).write_entries(entries)
    return removed


def patch_catalog(bench: Bench, survey: Survey, files: list[File], paths: set[str]) -> list[Skip] | None:
    """Replace the entries of the notes at these paths, on which no other depends. Returns those that are removed.

    Returns None, and writes nothing, if one of them has gone or has to do with privacy, which may touch others.
    """
    holdings = collect_holdings(bench, replace(survey, imports=[]), [file for file in files if file.path in paths])
    works, notes = group_by_file([holding for holding in holdings if holding.file]), NoteRegistry(bench.home)
    before = {doc_id for doc_id, known in notes.known.items() if known.present and known.path in paths}
    notes.identify(works, Registry(bench.home).ids(), among=paths)
    subjects = subjects_of(bench.home, survey, works)
    if before - {work.doc_id for work in works} or not is_plainly_public(subjects, Memory(bench.home).records()):
        return None
    entries, removed = _entries(bench, survey.choices, works, {})
    notes.save()
    Catalog(bench.home).replace_entries(paths, entries)
    return removed


def _identified(bench: Bench, survey: Survey, files: list[File], papers: Registry, notes: NoteRegistry) -> list[Work]:
    holdings = collect_holdings(bench, survey, files)
    readable = group_papers([holding for holding in holdings if holding.reading and not holding.is_note])
    readable = papers.identify(readable, notes.unread_ids())
    damaged = group_by_file([holding for holding in holdings if not (holding.reading or holding.is_note)])
    papers.recognise_damaged(damaged)
    written = group_by_file([holding for holding in holdings if holding.is_note])
    notes.identify([work for work in written + damaged if not work.doc_id], papers.ids())
    _link_to_entries(damaged, readable)
    return readable + damaged + written


def _link_to_entries(damaged: list[Work], papers: list[Work]) -> None:
    """While a PDF cannot be read, its entry in a bibliography keeps the id. The user's choices apply to both."""
    entry_ids = {
        path: work.doc_id
        for work in papers
        for holding in work.holdings
        if not holding.file
        for path in holding.references[0].attachments[:1]
    }
    for work in damaged:
        if entry_id := entry_ids.get(work.holdings[0].source):
            work.former_ids = [entry_id, *work.former_ids]


def _entries(
    bench: Bench, choices: Choices, works: list[Work], private: dict[str, Ruling]
) -> tuple[list[Entry], list[Skip]]:
    lookups, has_ocr = load_lookups(bench.home), bench.has_ocr
    descriptions = Descriptions(bench.home).all() if any(not work.holdings[0].is_note for work in works) else {}
    present = {work.doc_id for work in works}
    entries, removed = [], []
    for work in works:
        if max(choices.removals.get(doc_id, -1) for doc_id in work.ids) >= work.added:
            removed += [Skip(holding.file.path, REMOVED) for holding in work.holdings if holding.file]
            continue
        ruling = private.get(work.doc_id)
        # What was typed about a private version must not show on a public one that has split from it.
        edits = choices.edits_of([doc_id for doc_id in work.ids if ruling or doc_id not in private])
        entry = entry_of(work, edits, lookups, descriptions, ruling, has_ocr=has_ocr)
        former_ids = [doc_id for doc_id in work.former_ids if doc_id not in present]
        entries.append(replace(entry, former_ids=former_ids) if former_ids else entry)
    return entries, removed


def _with_citation_keys(entries: list[Entry], works: list[Work], registry: Registry) -> list[Entry]:
    """A key from the user or their reference manager stands, unless another work had it first."""

    def is_new_key(entry: Entry) -> bool:
        known = registry.known.get(entry.doc_id)
        return not known or entry.citation_key not in (known.imported_key, known.citation_key)

    entries = sorted(entries, key=lambda entry: (entry.source, entry.doc_id))
    imported = {
        (work.doc_id, reference.citation_key)
        for work in works
        for holding in work.holdings
        for reference in holding.references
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
