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
    """It holds the writer's lock only while it writes, and not while it waits for a service."""
    with writing(stage.home):
        report = _update_catalog(stage)
    # Only now is it known what has been marked private in a reference manager.
    if stage.quick or not look_up(stage):
        return report
    with writing(stage.home):
        again = _update_catalog(replace(stage, retry=False))
    return replace(again, done=report.done + again.done)


def _update_catalog(stage: StageContext) -> StageReport:
    catalog, readings = Catalog(stage.home), stage.batches(READINGS)
    if stage.retry:
        readings.forget_failures()
    inputs, before = gather_inputs(stage.home, stage.settings, stage.settle), catalog.summary()
    files = without_moved([with_key(file) for file in inputs.scan.files.values()], inputs.previous)
    errors = readings.column("error")
    basis = _basis(stage, inputs, len(errors))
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


def _with_sound_keys(files: list[ScannedFile], sound: set[str]) -> list[ScannedFile]:
    return [replace(one, sound_key=one.key) if one.key in sound and one.key != one.sound_key else one for one in files]


def _basis(stage: StageContext, inputs: CatalogInputs, readings: int) -> str:
    """While this stays the same, the catalog is right for every file that is as the inventory has it."""
    catalog, lookups = Catalog(stage.home), [(key, one.at) for key, one in load_lookups(stage.home).items()]
    stored = (catalog.checksum(), catalog.inventory_checksum(), readings)
    return signature_of(inputs.instructions, stored, _identities(stage), lookups, stage.has_ocr, READINGS.version)


def _identities(stage: StageContext) -> list[str]:
    """Changes when ids or privacy records do, as they do when a backup is restored."""
    paths = (stage.home.user / "documents.json", stage.home.user / "notes.json", PrivacyStore(stage.home).records_path)
    return [stamp_of(path.stat()) for path in paths if path.exists()]


def _summarise(
    stage: StageContext, inputs: CatalogInputs, files: int, unread: int, removed: list[SkippedPath]
) -> ScanSummary:
    offline = [why for service, why in stage.session.failures.items() if service in SERVICES]
    unread_imports = [imported.problem for imported in inputs.imports if imported.problem]
    return ScanSummary(
        basis=_basis(stage, inputs, len(stage.batches(READINGS).keys())),
        catalog=Catalog(stage.home).checksum(),
        seen=inputs.signature,
        files=files,
        unread=unread,
        lookups=len(due_lookups(stage)),
        sources=[source.path for source in inputs.choices.all_sources(stage.settings)],
        skipped=inputs.scan.skipped + removed,
        problems=[*inputs.scan.problems, *inputs.lost_copies, *unread_imports, *offline],
        notices=[*turned_public(stage.home), *unmatched_private_dirs(inputs)],
    )
