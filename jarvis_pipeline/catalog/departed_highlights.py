"""Keeping the highlights that were made in a PDF which another version has replaced. They become marks of the app's."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from jarvis_core.errors import DamagedError
from jarvis_core.home.files import read_cached, write_json
from jarvis_core.home.locks import lock
from jarvis_core.model.documents import Role
from jarvis_core.model.marks import YELLOW, Box, Mark, Marks
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.manifest import intact_manifest
from jarvis_core.snapshot.records import Highlight
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_pipeline.catalog.version_text import VersionText
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.tasks import read_annotations
from jarvis_pipeline.store.catalog import Inventory
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import CatalogEntry
from jarvis_pipeline.store.tables.readings import READINGS, Reading

# People often delete the old PDF first, and fetch the new one later.
WAIT_SECONDS = 30 * 24 * 3600
_NO_PICTURE = "none"


@dataclass(frozen=True, kw_only=True)
class DepartedHighlights:
    """The highlights that a document had when one of its PDFs left the library."""

    doc_id: str
    private: bool
    at: float
    text_key: str
    marks: list[Mark]
    unique_phrases: list[str]
    """The marks' texts that occurred only once in that PDF."""


def carried_mark_id(text: str | None, comment: str | None, repeat: int = 0) -> str:
    """The id of the mark that a highlight becomes. `repeat` counts the earlier highlights with the same words."""
    return key_of(text or "", comment or "", repeat)[:12]


def carry_highlights(stage: StageContext, previous: Inventory, works: list[Work], entries: list[CatalogEntry]) -> None:
    """Store as marks the highlights of the PDFs that have left, for each document that has another version now."""
    path = stage.home.derived / "departed-highlights.json"
    stored = read_cached(path, list[DepartedHighlights], [])
    readings = [item.reading for work in works for item in work.items if item.reading]
    held_texts = {reading.text_key for reading in readings}
    gone = {file.sound_key for file in previous.files if file.sound_key} - {reading.key for reading in readings}
    departures = stored + _departures(stage, {key for key in gone if key.endswith(".pdf")}, held_texts)
    by_id = {doc_id: entry for entry in entries for doc_id in (*entry.former_ids, entry.doc_id)} if departures else {}
    waiting = []
    for departed in departures:
        if departed.text_key in held_texts or time.time() - departed.at > WAIT_SECONDS:
            continue
        heir = by_id.get(departed.doc_id)
        if not (heir and _hand_over(stage, departed, heir)):
            waiting.append(departed)
    if waiting != stored:
        write_json(path, waiting)


def _departures(stage: StageContext, reading_keys: set[str], held_texts: set[str]) -> list[DepartedHighlights]:
    """The highlights, as last published, of each document that had one of these readings, if its text has gone too."""
    if not reading_keys:
        return []
    text_keys = stage.batches(READINGS).column("text_key")
    departed = {key.partition(".")[0]: key for key in reading_keys if text_keys.get(key) not in {None, *held_texts}}
    if not departed or not intact_manifest(stage.home):
        return []
    try:
        snapshot = Snapshot.current(stage.home)
        published = queries.highlights(snapshot, None)
    except DamagedError:
        return []
    highlights: dict[str, list[Highlight]] = defaultdict(list)
    for highlight in published:
        if not highlight.mark_id:
            highlights[highlight.doc_id].append(highlight)
    found = []
    for document in snapshot.documents_with_ids(list(highlights)):
        keys = [departed[file.value] for file in document.read_from if file.value in departed]
        for reading in stage.batches(READINGS).get(keys).values():
            old = VersionText(reading.texts)
            marks = _as_marks(highlights[document.doc_id], reading, old)
            departure = DepartedHighlights(
                doc_id=document.doc_id,
                private=document.visibility == "private",
                at=time.time(),
                text_key=reading.text_key,
                marks=marks,
                unique_phrases=[mark.text for mark in marks if old.only_page_with(mark.text)],
            )
            found.append(departure)
    return found


def _as_marks(highlights: list[Highlight], reading: Reading, old: VersionText) -> list[Mark]:
    """A highlight is anchored on its words, and a note on the landmarks of its page. Their boxes are not known."""
    repeats: Counter[str] = Counter()
    marks = []
    for order, highlight in enumerate(highlights):
        page = highlight.page or 1
        corner = Box(page, 0.02, 0.02, 0.03, 0.02)
        anchors = [old.anchor_of(highlight.text, page)] if highlight.text else old.landmarks_of(page)
        first_id = carried_mark_id(highlight.text, highlight.comment)
        label = "Struck out." if highlight.type == "StrikeOut" else None
        mark = Mark(
            id=carried_mark_id(highlight.text, highlight.comment, repeats[first_id]),
            text=highlight.text or "",
            comment=" ".join(filter(None, (label, highlight.comment))),
            color=highlight.color or YELLOW,
            boxes=[corner],
            order=order,
            file_hash=reading.sha256,
            content_hash=reading.text_key,
            anchors=[anchor for anchor in anchors if anchor.words],
            is_beside=not highlight.text,
        )
        marks.append(mark)
        repeats[first_id] += 1
    return marks


def _hand_over(stage: StageContext, departed: DepartedHighlights, heir: CatalogEntry) -> bool:
    """Give the document those of the marks that it does not still have. Returns False if it cannot take them yet."""
    if not (heir.reading_key and heir.page_keys) or (departed.private and heir.visibility != "private"):
        return False
    annotations = [annotation for annotation in heir.outside_annotations if annotation.role == Role.HIGHLIGHT]
    if heir.annotated_files:
        files = tuple((file.key, file.value) for file in heir.annotated_files)
        in_files = stage.workers.run_one(read_annotations, files)
        if not isinstance(in_files, list):
            return False
        annotations += in_files
    still_held = {
        carried_mark_id(annotation.text, annotation.comment, repeat)
        for annotation in annotations
        for repeat in range(sum(other.text == annotation.text for other in annotations))
    }
    new = VersionText(stage.batches(READINGS).get([heir.reading_key])[heir.reading_key].texts)
    store = Marks(stage.home)
    with lock(stage.home, "marks"):
        marks = store.stored(heir.doc_id)
        still_held |= {mark.id for mark in marks}
        carried = [_anchored_in(new, mark, departed) for mark in departed.marks if mark.id not in still_held]
        if carried:
            store.save(heir.doc_id, marks + carried)
    return True


def _anchored_in(new: VersionText, mark: Mark, departed: DepartedHighlights) -> Mark:
    """A note keeps one landmark that the new version has. A mark with no anchor gets a picture that no page matches."""
    anchors = mark.anchors
    if mark.is_beside:
        landmark = new.best_landmark(anchors)
        anchors = [landmark] if landmark else []
    elif mark.text in departed.unique_phrases and (page := new.only_page_with(mark.text)):
        anchors = [new.anchor_of(mark.text, page)]
    picture = "" if anchors else _NO_PICTURE
    return replace(mark, anchors=anchors, anchor_boxes=mark.boxes[: len(anchors)], picture=picture)
