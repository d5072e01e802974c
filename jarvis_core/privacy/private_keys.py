"""The ids, contents and paths that the gate treats as private, whatever the current snapshot says."""

import os
from contextlib import suppress
from functools import lru_cache

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import stamp_of
from jarvis_core.home.paths import Home
from jarvis_core.model.identifiers import canonical
from jarvis_core.model.labels import LABEL, LabelStore
from jarvis_core.model.requests import Requests
from jarvis_core.privacy.marks import is_private_label
from jarvis_core.privacy.store import PrivacyStore, private_contents


def requested_keys(home: Home) -> set[str]:
    """The ids, paths, URLs and identifiers that a request, which no sync has applied yet, asks to make private."""
    requests = Requests(home)
    targets = set()
    for path in requests.pending_files():
        with suppress(JarvisError):
            request = requests.read(path)
            if request.private:
                targets.add(normal_form(request.target))
            if request.action == LABEL and any(map(is_private_label, request.fields.get("add", []))):
                targets.update([request.target, *request.fields.get("documents", [])])
    return targets


def normal_form(target: str) -> str:
    """One spelling for a path or an identifier. A `doc_id` or another URL stays as it is."""
    if os.path.isabs(target):
        return os.path.realpath(target)
    return canonical(target) or target


def remembered_keys(home: Home) -> frozenset[str]:
    """The ids and contents that are stored as private. They count even while the snapshot is behind."""
    store = PrivacyStore(home)
    paths = (store.records_path, store.flags_path, LabelStore(home).path)
    stamps = [stamp_of(path.stat()) for path in paths if path.exists()]
    return _read_remembered_keys(home, *stamps)


@lru_cache(maxsize=4)
def _read_remembered_keys(home: Home, *stamps: str) -> frozenset[str]:
    """Read the privacy store. The `stamps` of its files serve only as the cache's key."""
    store = PrivacyStore(home)
    records = store.records()
    private = [doc_id for doc_id, record in records.items() if record.private]
    flagged = [doc_id for doc_id, flag in store.flags().items() if flag.private]
    tagged = [doc_id for doc_id, labels in LabelStore(home).load().items() if any(map(is_private_label, labels.tags))]
    return frozenset([*private, *flagged, *tagged, *private_contents(records.values())])
