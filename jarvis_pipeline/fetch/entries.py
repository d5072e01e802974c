"""Writing the catalog: whole, or only the entries of a few notes."""

from dataclasses import replace

from jarvis_core.documents import REMOVED
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.fetch.holdings import collect_holdings
from jarvis_pipeline.fetch.identity import Registry, Work, works_by_path
from jarvis_pipeline.fetch.lookups import load_lookups
from jarvis_pipeline.fetch.merging import entry_of
from jarvis_pipeline.fetch.survey import Survey
from jarvis_pipeline.records import Entry
from jarvis_pipeline.store.catalog import Catalog, File, Skip
from jarvis_pipeline.store.choices import Choices
from jarvis_pipeline.store.descriptions import Descriptions


def write_catalog(bench: Bench, survey: Survey, files: list[File]) -> list[Skip]:
    """Returns the files of the documents that the user has removed."""
    registry = Registry(bench.home)
    entries, removed = _entries(bench, survey.choices, registry.identify(collect_holdings(bench, survey, files)))
    entries = _with_citation_keys(sorted(entries, key=lambda entry: (entry.source, entry.doc_id)), registry)
    # Ids reach the disk before anything that uses them.
    registry.save()
    Catalog(bench.home).write_entries(entries)
    return removed


def patch_catalog(bench: Bench, survey: Survey, files: list[File], notes: set[str]) -> list[Skip]:
    """Replace the entries of these notes, on which no other depends. Returns those that the user has removed."""
    holdings = collect_holdings(bench, replace(survey, imports=[]), [file for file in files if file.path in notes])
    entries, removed = _entries(bench, survey.choices, works_by_path([one for one in holdings if one.file]))
    Catalog(bench.home).replace_entries(notes, entries)
    return removed


def _entries(bench: Bench, choices: Choices, works: list[Work]) -> tuple[list[Entry], list[Skip]]:
    lookups, has_ocr = load_lookups(bench.home), bench.has_ocr
    descriptions = Descriptions(bench.home).all() if any(not work.holdings[0].is_note for work in works) else {}
    entries, removed = [], []
    for work in works:
        ids = [*work.former_ids, work.doc_id]
        if max(choices.removals.get(one, -1) for one in ids) < max(holding.added for holding in work.holdings):
            edits = {name: value for one in ids for name, value in choices.edits.get(one, {}).items()}
            entries.append(entry_of(work, edits, lookups, descriptions, has_ocr=has_ocr))
        else:
            removed += [Skip(holding.file.path, REMOVED) for holding in work.holdings if holding.file]
    return entries, removed


def _with_citation_keys(entries: list[Entry], registry: Registry) -> list[Entry]:
    """A key from the user or their reference manager stands, unless another work has it already."""
    owners: dict[str, str] = {}
    for entry in entries:
        if entry.citation_key:
            owners.setdefault(entry.citation_key, entry.doc_id)
    taken, keyed = set(owners), []
    for entry in entries:
        if entry.kind == "paper" and entry.reading_key and owners.get(entry.citation_key or "") != entry.doc_id:
            key = registry.citation_key(entry.doc_id, entry.authors, entry.year, entry.title, taken)
            entry = replace(entry, citation_key=key)
        keyed.append(entry)
    return keyed
