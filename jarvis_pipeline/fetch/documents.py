"""The `documents` stage: bring the catalog up to date with the user's folders, imports and requests."""

from dataclasses import dataclass, replace

from jarvis_core.documents import REMOVED
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.fetch.describing import describe
from jarvis_pipeline.fetch.holdings import collect_holdings
from jarvis_pipeline.fetch.identity import Registry
from jarvis_pipeline.fetch.lookups import SERVICES, Lookup, due_lookups, load_lookups
from jarvis_pipeline.fetch.reading import read_files, with_key
from jarvis_pipeline.fetch.survey import Survey, take_survey
from jarvis_pipeline.records import Entry, digest
from jarvis_pipeline.store.batches import READER_VERSION
from jarvis_pipeline.store.catalog import Catalog, File, Inventory, Skip, Summary


@dataclass(frozen=True)
class DocumentsReport:
    documents: int
    files: int
    read: int
    unread: int
    failed: list[tuple[str, str]]
    problems: list[str]


def update_documents(bench: Bench) -> DocumentsReport:
    catalog, readings = Catalog(bench.home), bench.store.readings
    if bench.retry:
        readings.forget_failures()
    survey = take_survey(bench.home, bench.settings, bench.settle)
    files = [with_key(file) for file in survey.scan.files.values()]
    stored = readings.keys()
    new = [file for file in files if file.key and file.key not in stored and not file.offline]
    unread = read_files(bench, new) if new else 0
    sound = (readings.keys() if new else stored) - readings.keys(failed=True)
    files = [
        replace(file, sound_key=file.key) if file.key in sound and file.key != file.sound_key else file
        for file in files
    ]
    lookups, before = load_lookups(bench.home), catalog.summary()
    unopened = [(file.path, file.error) for file in files if file.error]
    inputs = digest(
        survey.signature, unopened, [(key, one.at) for key, one in lookups.items()], bench.has_ocr, READER_VERSION
    )
    removed = [skip for skip in before.skipped if skip.reason == REMOVED]
    if new or inputs != before.inputs or catalog.checksum() != before.catalog or len(stored) != before.readings:
        entries, removed = _entries(bench, survey, files, lookups)
        catalog.write_entries(entries)
    if (inventory := Inventory(files=files, folders=survey.scan.folders)) != survey.previous:
        catalog.write_inventory(inventory)
    offline = [why for service, why in bench.session.failures.items() if service in SERVICES]
    summary = Summary(
        inputs=inputs,
        catalog=catalog.checksum(),
        readings=len(readings.keys()),
        seen=survey.signature,
        unread=unread,
        lookups=len(due_lookups(bench)),
        sources=[source.path for source in survey.choices.all_sources(bench.settings)],
        skipped=survey.scan.skipped + removed,
        problems=[*survey.scan.problems, *(one.problem for one in survey.imports if one.problem), *offline],
    )
    if summary != before:
        catalog.write_summary(summary)
    errors = catalog.errors()
    failed = [(source, error) for source, error in errors if error]
    read = len({file.key for file in files} - {None, *(file.key for file in survey.previous.files)}) - unread
    return DocumentsReport(len(errors), len(files), max(read, 0), unread, failed, summary.problems)


def _entries(
    bench: Bench, survey: Survey, files: list[File], lookups: dict[str, Lookup]
) -> tuple[list[Entry], list[Skip]]:
    """The catalog, and the files of the documents that the user has removed."""
    registry, choices, has_ocr = Registry(bench.home), survey.choices, bench.has_ocr
    entries, removed = [], []
    for work in registry.identify(collect_holdings(bench, survey, files)):
        ids = [*work.former_ids, work.doc_id]
        if max(choices.removals.get(one, -1) for one in ids) < max(holding.added for holding in work.holdings):
            edits = {name: value for one in ids for name, value in choices.edits.get(one, {}).items()}
            entries.append(describe(work, edits, lookups, has_ocr=has_ocr))
        else:
            removed += [Skip(holding.file.path, REMOVED) for holding in work.holdings if holding.file]
    entries = _with_citation_keys(sorted(entries, key=lambda entry: (entry.source, entry.doc_id)), registry)
    # Ids reach the disk before anything that uses them.
    registry.save()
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
