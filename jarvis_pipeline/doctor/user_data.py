"""Finding damage in `user/`. Nothing there can be rebuilt, so `--repair` leaves it alone."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import is_dated_name, read_json, stored_files
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.llm.ledger import Ledger
from jarvis_core.llm.prompts.files import EDITABLE, Prompts
from jarvis_core.model.alerts import Alerts
from jarvis_core.model.digests import Digests
from jarvis_core.model.labels import LabelStore
from jarvis_core.model.marks import Marks
from jarvis_core.model.requests import Requests
from jarvis_core.privacy.store import PrivacyStore
from jarvis_core.process.commands import explain
from jarvis_core.text.strings import counted
from jarvis_pipeline.catalog.lookups import load_lookups
from jarvis_pipeline.catalog.note_ids import NoteIds
from jarvis_pipeline.catalog.paper_ids import PaperIds
from jarvis_pipeline.doctor.findings import Finding
from jarvis_pipeline.store.descriptions import Descriptions
from jarvis_pipeline.store.feed_tables import FeedTable
from jarvis_pipeline.store.literature_notes import load_notes
from jarvis_pipeline.store.merges import MergeStore
from jarvis_pipeline.store.rechecks import load_rechecks

SUBJECT = "your data"
# These hold copies and other people's files, and no record that Jarvis reads.
_NOT_RECORDS = ("backups", "downloads", "uploads")


def check_user_data(home: Home) -> Iterator[Finding]:
    json_readers: list[Callable[[], object]] = [partial(read_json, path, object, None) for path in _records(home)]
    faults = [_fault_of(read) for read in (*json_readers, *_typed_readers(home))]
    for fault in distinct(filter(None, faults)):
        yield Finding("fault", SUBJECT, fault)
    for path in stored_files(home.user / "conversations", "*.json"):
        if not is_dated_name(path.stem):
            advice = "Keep it in place of the original, or delete it."
            yield Finding("note", SUBJECT, f"{path} is a copy of a conversation, and is not listed. {advice}")


def _records(home: Home) -> Iterator[Path]:
    """Every JSON file, so that a new kind of record is checked without being listed here."""
    for folder, subfolders, names in os.walk(home.user):
        skipped = _NOT_RECORDS if Path(folder) == home.user else ()
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name not in skipped)
        # In a draft's folder, only the hidden files are ours.
        in_draft = Path(folder).is_relative_to(home.user / "drafts")
        for name in sorted(names):
            is_hidden = name.startswith(".")
            is_ours = is_hidden if in_draft else not is_hidden
            if is_ours and name.endswith(".json") and not name.startswith("._"):
                yield Path(folder, name)


def _typed_readers(home: Home) -> Iterator[Callable[[], object]]:
    """The pipeline's own ways to read its records, which also refuse valid JSON of the wrong shape."""
    descriptions = Descriptions(home)
    digests = Digests(home)
    requests = Requests(home)
    for content_hash in descriptions.content_hashes():
        yield partial(descriptions.load, content_hash)
    for name in digests.names():
        yield partial(digests.load, name)
        yield partial(digests.sources_of, name)
    for path in (*requests.pending_files(), *requests.finished_files()):
        yield partial(requests.read, path)
    for doc_id in Marks(home).doc_ids():
        yield partial(Marks(home).stored, doc_id)
    for name in EDITABLE:
        yield partial(Prompts(home).read, name)
    yield digests.ratings
    yield LabelStore(home).load
    yield MergeStore(home).load
    yield partial(load_notes, home)
    yield PrivacyStore(home).records
    yield PrivacyStore(home).flags
    yield partial(PaperIds, home)
    yield partial(NoteIds, home)
    yield FeedTable(home).states
    yield partial(load_lookups, home)
    yield partial(load_rechecks, home)
    yield Alerts(home).raised
    yield Alerts(home).stored_dismissals
    yield partial(_read_ledger, home)


def _read_ledger(home: Home) -> None:
    ledger = Ledger(home)
    if damaged := sum(not call.at for call in ledger.calls()):
        raise JarvisError(
            f"{ledger.path} is damaged in {counted(damaged, 'line')}. Restore it from a backup, or delete those lines."
        )


def _fault_of(read: Callable[[], object]) -> str | None:
    try:
        read()
    except JarvisError as error:
        return str(error)
    except OSError as error:
        return f"{explain(error)} Correct its permissions, or restore it from a backup."
    return None
