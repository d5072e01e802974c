"""Giving each document the marks that were made on it in the app, as annotations of its catalog entry."""

from dataclasses import replace
from functools import cache

from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.model.marks import Mark, Marks
from jarvis_core.privacy.store import PrivacyRecord
from jarvis_pipeline.catalog.version_text import VersionText
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.described import annotations_key
from jarvis_pipeline.store.records import Annotation, CatalogEntry
from jarvis_pipeline.store.tables.readings import READINGS


def follow_documents(home: Home, works: list[Work], records: dict[str, PrivacyRecord]) -> None:
    """Where documents have merged or split, move each mark to the one that now holds the PDF that it was made on.

    A mark never moves from a private document to a public one.
    """
    store = Marks(home)
    if not store.doc_ids():
        return
    private = {doc_id for doc_id, record in records.items() if record.private}
    heirs = {doc_id: work.doc_id for work in works for doc_id in work.former_ids}
    heirs |= {work.doc_id: work.doc_id for work in works}
    holders = _holders_by_hash(works)
    with lock(home, "marks"):
        for doc_id in store.doc_ids():
            for mark in store.stored(doc_id):
                owner = holders.get(mark.file_hash) or holders.get(mark.content_hash) or heirs.get(doc_id, doc_id)
                if owner != doc_id and (owner in private or doc_id not in private):
                    _move(store, mark, doc_id, owner)


def with_marks(stage: StageContext, entries: list[CatalogEntry]) -> list[CatalogEntry]:
    store = Marks(stage.home)
    marked = set(store.doc_ids())
    return [_marked(stage, entry, store.stored(entry.doc_id)) if entry.doc_id in marked else entry for entry in entries]


def _holders_by_hash(works: list[Work]) -> dict[str, str]:
    """The id of the document that holds each PDF, by the hashes of its bytes and of its text."""
    holders: dict[str, str] = {}
    for work in works:
        for item in work.items:
            if item.reading and item.reading.page_keys:
                holders |= dict.fromkeys(filter(None, (item.reading.sha256, item.text_key)), work.doc_id)
    return holders


def _move(store: Marks, mark: Mark, doc_id: str, owner: str) -> None:
    """The mark is added before it is removed, so that a crash between the two loses nothing."""
    held = store.stored(owner)
    if all(other.id != mark.id for other in held):
        store.save(owner, [*held, mark])
    store.save(doc_id, [other for other in store.stored(doc_id) if other.id != mark.id])


def _marked(stage: StageContext, entry: CatalogEntry, marks: list[Mark]) -> CatalogEntry:
    reading_key = entry.reading_key
    if not (marks and reading_key):
        return entry

    @cache
    def indexed_text() -> VersionText:
        return VersionText(stage.batches(READINGS).get({reading_key})[reading_key].texts)

    paths = {file.value: file.key for file in entry.read_from} | {reading_key.partition(".")[0]: entry.source}
    outside = list(entry.outside_annotations)
    for mark in marks:
        path = paths.get(mark.file_hash)
        page = None if path and path not in entry.earlier_files else _page_now(mark, entry, indexed_text())
        if path and not page:
            outside.append(_annotation(mark, path, mark.page))
        else:
            outside.append(_annotation(mark, entry.source, page))
    key = annotations_key(entry.annotated_files, outside, entry.own_title)
    return replace(entry, outside_annotations=outside, annotations_key=key)


def _page_now(mark: Mark, entry: CatalogEntry, text: VersionText) -> int | None:
    """The page on which the mark begins in a changed PDF. A mark that is not found has none, so none is cited."""
    if page := text.page_of(mark.anchors, mark.text):
        return page
    return mark.page if mark.content_hash == entry.content_hash else None


def _annotation(mark: Mark, file: str, page: int | None) -> Annotation:
    is_note = mark.comment and not mark.text
    return Annotation(
        file=file,
        page=page,
        type="Text" if is_note else "Highlight",
        text=mark.text or None,
        comment=mark.comment or None,
        order=mark.order,
        color=mark.color,
        mark_id=mark.id,
    )
