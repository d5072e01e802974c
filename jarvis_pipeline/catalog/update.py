"""The `documents` stage: bring the catalog up to date with the user's folders, imports and choices."""

from dataclasses import replace

from jarvis_core.home.files import stamp_of
from jarvis_core.home.locks import writing
from jarvis_core.model.documents import REMOVED
from jarvis_core.privacy.store import PrivacyStore
from jarvis_pipeline.catalog.entries import patch_catalog, write_catalog
from jarvis_pipeline.catalog.inputs import CatalogInputs, gather_inputs
from jarvis_pipeline.catalog.isolated_notes import isolated_notes
from jarvis_pipeline.catalog.lookups import SERVICES, due_lookups, load_lookups, look_up
from jarvis_pipeline.catalog.moves import without_moved
from jarvis_pipeline.catalog.notices import turned_public, unmatched_private_dirs
from jarvis_pipeline.context import Failure, StageContext, StageReport
from jarvis_pipeline.convert.quick_read import read_files, with_key
from jarvis_pipeline.store.catalog import Catalog, Inventory, ScannedFile, ScanSummary, SkippedPath
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.tables.readings import READINGS


def update_documents(stage: StageContext) -> StageReport:
    """Update the catalog, do the look-ups that are due, and apply them. The look-ups run without the writer's lock."""
    with writing(stage.home):
        report = update_catalog(stage)
    # Only now is it known what has been marked private in a reference manager.
    if stage.quick or not look_up(stage):
        return report
    with writing(stage.home):
        again = update_catalog(replace(stage, retry=False))
    return replace(again, done=report.done + again.done)


def update_catalog(stage: StageContext) -> StageReport:
    """The caller must hold the writer's lock."""
    catalog = Catalog(stage.home)
    readings = stage.batches(READINGS)
    if stage.retry:
        readings.forget_failures()
    inputs = gather_inputs(stage.home, stage.settings, stage.settle)
    before = catalog.summary()
    files = without_moved([with_key(file) for file in inputs.scan.files.values()], inputs.previous)
    errors = readings.column("error")
    basis = _basis_signature(stage, inputs, len(errors))
    new = [file for file in files if file.key and file.key not in errors and not file.offline]
    unread = 0
    if new:
        unread = read_files(stage, new)
        errors = readings.column("error")
    files = _with_sound_keys(files, {key for key, error in errors.items() if not error})

    removed = _patch(stage, inputs, files, new, before) if basis == before.basis else None
    if removed is None:
        removed = write_catalog(stage, inputs, files)
    inventory = Inventory(files=files, folders=inputs.scan.folders)
    if inventory != inputs.previous:
        catalog.write_inventory(inventory)
    summary = _summarise(stage, inputs, len(files), unread, removed)
    if summary != before:
        catalog.write_summary(summary)

    # A file that `add` or the start of a first sync has read ahead counts now, when it enters the catalog.
    arrived = {file.key for file in files} - {file.key for file in inputs.previous.files}
    read = (arrived | {file.key for file in new}) & errors.keys()
    failures = [Failure(source, error) for source, error in catalog.errors() if error]
    return StageReport(done=len(read), waiting=unread, failures=failures)


def _patch(
    stage: StageContext, inputs: CatalogInputs, files: list[ScannedFile], new: list[ScannedFile], before: ScanSummary
) -> list[SkippedPath] | None:
    """Bring the catalog up to date without writing it whole, if that will do. Returns the removed files, or None."""
    notes = isolated_notes(stage, inputs, files)
    if notes is None or any(file.path not in notes for file in new):
        return None
    patched = patch_catalog(stage, inputs, files, notes) if notes else []
    if patched is None:
        return None
    removed = [skip for skip in before.skipped if skip.reason == REMOVED and skip.path not in notes]
    return removed + patched


def _with_sound_keys(files: list[ScannedFile], sound_keys: set[str]) -> list[ScannedFile]:
    """Record the present content of each file as its last good one, where it was read without an error."""
    return [
        replace(file, sound_key=file.key) if file.key in sound_keys and file.key != file.sound_key else file
        for file in files
    ]


def _basis_signature(stage: StageContext, inputs: CatalogInputs, readings: int) -> str:
    """Hash what the catalog depends on, apart from the files. While it is the same, only changed files need work."""
    catalog = Catalog(stage.home)
    lookups = [(identifier, lookup.at) for identifier, lookup in load_lookups(stage.home).items()]
    stored = (catalog.checksum(), catalog.inventory_checksum(), readings)
    id_stamps = _id_file_stamps(stage)
    return signature_of(inputs.signature_without_files, stored, id_stamps, lookups, stage.has_ocr, READINGS.version)


def _id_file_stamps(stage: StageContext) -> list[str]:
    """The stamps of the files of ids and privacy records, which change when a backup is restored."""
    paths = (stage.home.user / "documents.json", stage.home.user / "notes.json", PrivacyStore(stage.home).records_path)
    return [stamp_of(path.stat()) for path in paths if path.exists()]


def _summarise(
    stage: StageContext, inputs: CatalogInputs, files: int, unread: int, removed: list[SkippedPath]
) -> ScanSummary:
    service_failures = [reason for service, reason in stage.session.failures.items() if service in SERVICES]
    unread_imports = [imported.problem for imported in inputs.imports if imported.problem]
    return ScanSummary(
        basis=_basis_signature(stage, inputs, len(stage.batches(READINGS).keys())),
        catalog=Catalog(stage.home).checksum(),
        seen=inputs.signature,
        files=files,
        unread=unread,
        lookups=len(due_lookups(stage)),
        sources=[source.path for source in inputs.choices.all_sources(stage.settings)],
        skipped=inputs.scan.skipped + removed,
        problems=[*inputs.scan.problems, *inputs.lost_copies, *unread_imports, *service_failures],
        notices=[*turned_public(stage.home), *unmatched_private_dirs(inputs)],
    )
