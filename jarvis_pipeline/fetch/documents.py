"""The `documents` stage: bring the catalog up to date with the user's folders, imports and requests."""

from dataclasses import dataclass, replace

from jarvis_core.documents import REMOVED
from jarvis_core.files import stamp_of
from jarvis_core.privacy.memory import Memory
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.catalog.entries import patch_catalog, write_catalog
from jarvis_pipeline.catalog.lone_notes import lone_notes
from jarvis_pipeline.catalog.moves import without_moved
from jarvis_pipeline.catalog.notices import turned_public, unmatched_private_dirs
from jarvis_pipeline.describe.due import PROBLEMS, due_descriptions, failed_descriptions
from jarvis_pipeline.fetch.lookups import SERVICES, due_lookups, load_lookups
from jarvis_pipeline.fetch.reading import read_files, with_key
from jarvis_pipeline.fetch.survey import Survey, take_survey
from jarvis_pipeline.keys import signature_of
from jarvis_pipeline.store.batches import READER_VERSION
from jarvis_pipeline.store.catalog import Catalog, File, Inventory, Skip, Summary
from jarvis_pipeline.store.descriptions import Descriptions


@dataclass(frozen=True)
class DocumentsReport:
    documents: int
    files: int
    read: int
    unread: int
    failed: list[tuple[str, str]]
    problems: list[str]
    notices: list[str]


def update_documents(bench: Bench) -> DocumentsReport:
    catalog, readings = Catalog(bench.home), bench.store.readings
    if bench.retry:
        readings.forget_failures()
    survey, before = take_survey(bench.home, bench.settings, bench.settle), catalog.summary()
    files = without_moved([with_key(file) for file in survey.scan.files.values()], survey.previous)
    stored = readings.column("error")
    basis = _basis(bench, survey, len(stored))
    new = [file for file in files if file.key and file.key not in stored and not file.offline]
    unread = read_files(bench, new) if new else 0
    stored = readings.column("error") if new else stored
    files = _with_sound_keys(files, {key for key, error in stored.items() if not error})

    removed = _patch(bench, survey, files, new, before) if basis == before.basis else None
    if removed is None:
        removed = write_catalog(bench, survey, files)
    if (inventory := Inventory(files=files, folders=survey.scan.folders)) != survey.previous:
        catalog.write_inventory(inventory)
    if (summary := _summarise(bench, survey, unread, removed)) != before:
        catalog.write_summary(summary)

    errors = catalog.errors()
    read = len({file.key for file in files} - {None, *(file.key for file in survey.previous.files)}) - unread
    failed = [(source, error) for source, error in errors if error]
    return DocumentsReport(len(errors), len(files), max(read, 0), unread, failed, summary.problems, summary.notices)


def _patch(bench: Bench, survey: Survey, files: list[File], new: list[File], before: Summary) -> list[Skip] | None:
    """Bring the catalog up to date without writing it whole, if that will do. Returns the removed files, or None."""
    notes = lone_notes(bench, survey, files)
    if notes is None or any(file.path not in notes for file in new):
        return None
    patched = patch_catalog(bench, survey, files, notes) if notes else []
    if patched is None:
        return None
    removed = [skip for skip in before.skipped if skip.reason == REMOVED and skip.path not in notes]
    return removed + patched


def _with_sound_keys(files: list[File], sound: set[str]) -> list[File]:
    return [replace(one, sound_key=one.key) if one.key in sound and one.key != one.sound_key else one for one in files]


def _basis(bench: Bench, survey: Survey, readings: int) -> str:
    """While this stays the same, the catalog is right for every file that is as the inventory has it."""
    catalog, lookups = Catalog(bench.home), [(key, one.at) for key, one in load_lookups(bench.home).items()]
    stored = (catalog.checksum(), catalog.inventory_checksum(), readings, Descriptions(bench.home).stamps())
    return signature_of(survey.instructions, stored, _identities(bench), lookups, bench.has_ocr, READER_VERSION)


def _identities(bench: Bench) -> list[str]:
    """Changes when ids or privacy records do, as they do when a backup is restored."""
    paths = (bench.home.user / "documents.json", bench.home.user / "notes.json", Memory(bench.home).records_path)
    return [stamp_of(path.stat()) for path in paths if path.exists()]


def _summarise(bench: Bench, survey: Survey, unread: int, removed: list[Skip]) -> Summary:
    offline = [why for service, why in bench.session.failures.items() if service in (*SERVICES, *PROBLEMS)]
    offline += failed_descriptions(bench)
    unread_imports = [imported.problem for imported in survey.imports if imported.problem]
    return Summary(
        basis=_basis(bench, survey, len(bench.store.readings.keys())),
        catalog=Catalog(bench.home).checksum(),
        seen=survey.signature,
        unread=unread,
        lookups=len(due_lookups(bench)),
        descriptions=len(due_descriptions(bench)),
        sources=[source.path for source in survey.choices.all_sources(bench.settings)],
        skipped=survey.scan.skipped + removed,
        problems=[*survey.scan.problems, *survey.lost_copies, *unread_imports, *offline],
        notices=[*turned_public(bench.home), *unmatched_private_dirs(survey)],
    )
