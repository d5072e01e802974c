"""Telling when a change touches only a few notes' own entries, so that the rest of the catalog can stay as it is."""

from jarvis_core.model.formats import MARKDOWN_SUFFIXES
from jarvis_pipeline.catalog.inputs import CatalogInputs
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.catalog import ScannedFile
from jarvis_pipeline.store.tables.readings import READINGS


def isolated_notes(stage: StageContext, inputs: CatalogInputs, files: list[ScannedFile]) -> set[str] | None:
    """The paths that changed, if all are notes that nothing else depends on, before the change or after it.

    A copy shares its privacy, a link its entry, and an attachment its reference.
    """
    before = {file.path: file for file in inputs.previous.files}
    after = {file.path: file for file in files}
    # An untouched file is the very same object, which is much faster to check than its fields.
    rescanned = (path for path in before.keys() | after.keys() if before.get(path) is not after.get(path))
    changed = {path for path in rescanned if before.get(path) != after.get(path)}
    if not changed:
        return changed
    references = (reference for imported in inputs.imports for reference in imported.references)
    attached = {path for reference in references for path in reference.attachments}
    if not all(path.lower().endswith(MARKDOWN_SUFFIXES) for path in changed) or changed & attached:
        return None
    versions = [*files, *(before[path] for path in changed if path in before)]
    text_keys = stage.batches(READINGS).column("text_key")

    def traits(file: ScannedFile) -> set[str]:
        return file.traits(text_keys.get(file.key), text_keys.get(file.sound_key))

    touched = {trait for file in versions if file.path in changed for trait in traits(file)}
    is_shared = any(not touched.isdisjoint(traits(file)) for file in files if file.path not in changed)
    return None if is_shared else changed
