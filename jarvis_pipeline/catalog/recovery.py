"""Recovering from `derived/` the ids and privacy that `user/` lacks, after an upgrade or a restored backup."""

import os
from itertools import product

from jarvis_core.model.digests import Digests
from jarvis_core.model.formats import MARKDOWN_SUFFIXES
from jarvis_core.privacy.store import Mark, PrivacyRecord
from jarvis_core.text.sketches import sketch_of
from jarvis_pipeline.catalog.inputs import CatalogInputs
from jarvis_pipeline.catalog.note_ids import KnownNote, id_of_path
from jarvis_pipeline.catalog.paper_ids import PaperIds
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.tables.readings import READINGS

_WAS_PRIVATE_EARLIER = [Mark(kind="earlier")]


def unrecorded_private(
    stage: StageContext, paper_ids: PaperIds, records: dict[str, PrivacyRecord]
) -> dict[str, PrivacyRecord]:
    """A record for each document that is known to have been private, and has none."""
    found = {
        doc_id: PrivacyRecord(marks=_WAS_PRIVATE_EARLIER)
        for doc_id, known in paper_ids.known.items()
        if known.private and doc_id not in records
    }
    for entry in Catalog(stage.home).private_entries():
        if entry.doc_id not in records:
            contents = [entry.content_hash] if entry.files and entry.content_hash else []
            found[entry.doc_id] = PrivacyRecord(marks=_WAS_PRIVATE_EARLIER, contents=contents)
    return found


def unregistered_notes(stage: StageContext, inputs: CatalogInputs, known: dict[str, KnownNote]) -> dict[str, KnownNote]:
    """Find the notes of format 1, whose ids were the hashes of their paths, so that a moved one keeps its id."""
    # A moved folder may be named many syncs after the upgrade, but only the first sync has the old inventory.
    found = _in_moved_folders(stage, inputs)
    if not any(note.content for note in known.values()):
        found |= _in_the_last_inventory(stage, inputs)
    registered = {note.path for note in known.values()}
    return {doc_id: note for doc_id, note in found.items() if doc_id not in known and note.path not in registered}


def _in_the_last_inventory(stage: StageContext, inputs: CatalogInputs) -> dict[str, KnownNote]:
    files = [
        file for file in inputs.previous.files if file.path.lower().endswith(MARKDOWN_SUFFIXES) or not file.sound_key
    ]
    readings = stage.batches(READINGS).get({file.sound_key for file in files if file.sound_key})
    found = {}
    for file in files:
        note = KnownNote(file.path)
        if reading := readings.get(file.sound_key):
            content = reading.text_key if reading.text_key != key_of("") else file.sha256
            note = KnownNote(file.path, content, sketch_of(reading.texts[0]))
        found[id_of_path(file.resolved)] = note
    return found


def _in_moved_folders(stage: StageContext, inputs: CatalogInputs) -> dict[str, KnownNote]:
    """Find the notes that the user edited, removed or rated, by trying each path under the folders that have gone."""
    choices = inputs.choices
    folders = [source.path for source in choices.all_sources(inputs.settings) if source.kind == "folder"]
    gone = [os.path.realpath(folder) for folder in folders if not os.path.isdir(folder)]
    if not gone:
        return {}
    ids_with_choices = {*choices.edits, *choices.removals, *Digests(stage.home).ratings()}
    found = {}
    for old_folder, folder in product(gone, folders):
        for path, file in inputs.scan.files.items():
            if path.startswith(f"{folder}/") and not file.offline:
                doc_id = id_of_path(old_folder + path.removeprefix(folder))
                if doc_id in ids_with_choices:
                    found[doc_id] = KnownNote(path)
    return found
