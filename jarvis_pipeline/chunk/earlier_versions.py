"""Showing the highlights of a paper's earlier versions on the version that is indexed."""

from dataclasses import replace

from jarvis_core.model.marks import YELLOW
from jarvis_pipeline.catalog.departed_highlights import carried_mark_id
from jarvis_pipeline.catalog.version_text import VersionText
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.records import Annotation, CatalogEntry
from jarvis_pipeline.store.tables.readings import READINGS

_WITHOUT_COLOUR = ("StrikeOut", "Text", "FreeText", "Caret")


def without_carried(annotations: list[Annotation]) -> list[Annotation]:
    """Leave out the highlights that became marks while their PDF was away."""
    mark_ids = {annotation.mark_id for annotation in annotations if annotation.mark_id}
    return [
        annotation
        for annotation in annotations
        if annotation.mark_id or carried_mark_id(annotation.text, annotation.comment) not in mark_ids
    ]


def on_indexed_version(stage: StageContext, entry: CatalogEntry, annotations: list[Annotation]) -> list[Annotation]:
    """Move each annotation of an earlier version to its page in the indexed one. One that has none there stays."""
    paths = {annotation.file for annotation in annotations}.intersection(entry.earlier_files)
    if not (paths and entry.reading_key):
        return annotations
    texts = _texts_by_path(stage, entry)
    if entry.source not in texts:
        return annotations
    own = {_content(annotation) for annotation in annotations if annotation.file == entry.source}
    kept = [annotation for annotation in annotations if annotation.file not in paths]
    for annotation in annotations:
        if annotation.file in paths and annotation.mark_id:
            # The catalog has already moved those of the app's marks that it could.
            kept.append(annotation)
        elif annotation.file in paths:
            moved = _moved(annotation, texts.get(annotation.file, VersionText([])), texts[entry.source], entry.source)
            if _content(moved) not in own:
                kept.append(moved)
    return kept


def _texts_by_path(stage: StageContext, entry: CatalogEntry) -> dict[str, VersionText]:
    paths = {file.value: file.key for file in entry.read_from}
    readings = stage.batches(READINGS)
    keys = [key for key in readings.keys() if key.partition(".")[0] in paths]  # noqa: SIM118
    by_hash = {reading.sha256: VersionText(reading.texts) for reading in readings.stream(keys) if not reading.error}
    return {file.key: by_hash[file.value] for file in entry.read_from if file.value in by_hash}


def _moved(annotation: Annotation, old: VersionText, new: VersionText, path: str) -> Annotation:
    old_page = annotation.page or 1
    if annotation.text:
        page = new.page_of([old.anchor_of(annotation.text, old_page)], annotation.text)
        if page is None and old.only_page_with(annotation.text):
            page = new.only_page_with(annotation.text)
    else:
        landmark = new.best_landmark(old.landmarks_of(old_page))
        page = new.page_of([landmark]) if landmark else None
    if page is None:
        return annotation
    # The reader draws a highlight that is not in the PDF itself only if it has a colour.
    color = annotation.color or (None if annotation.type in _WITHOUT_COLOUR else YELLOW)
    return replace(annotation, file=path, page=page, color=color)


def _content(annotation: Annotation) -> tuple[object, ...]:
    return annotation.page, annotation.type, annotation.text, annotation.comment
