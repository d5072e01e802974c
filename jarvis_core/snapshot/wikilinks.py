"""Finding the document that a link in a note leads to, as Obsidian would."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePath

from jarvis_core.model.documents import Document
from jarvis_core.snapshot.cache import once_per_snapshot
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text.notes import link_target


@dataclass(frozen=True)
class _Target:
    doc_id: str
    path: str
    """As `link_target` spells it."""


@dataclass(frozen=True)
class _Targets:
    by_file_name: dict[str, list[_Target]]
    by_other_name: dict[str, list[_Target]]
    """By a note's aliases, and by a paper's title and citation keys."""


def linked_document(snapshot: Snapshot, link: str, note: Document) -> Document | None:
    """A link is a path from the note's folder, a file's name, the end of its path, or else another name of a document.

    Among several matches, the one that is nearest to the note wins.
    """
    targets = _targets(snapshot.tables)
    wanted = link_target(link)
    folder = os.path.dirname(link_target(note.source))
    relative = os.path.normpath(os.path.join(folder, wanted))
    same_name = targets.by_file_name.get(os.path.basename(wanted), [])
    found = (
        [target for target in same_name if target.path == relative]
        or [target for target in same_name if target.path.endswith(f"/{wanted.lstrip('/')}")]
        or targets.by_other_name.get(wanted.removeprefix("@"), [])
    )
    if not found:
        return None
    nearest = min(found, key=lambda target: _distance(target.path, folder))
    return snapshot.documents_with_ids([nearest.doc_id])[0]


def _distance(path: str, folder: str) -> tuple[int, int, str]:
    """A sort key: first the most folders in common, then the shortest path."""
    shared = set(PurePath(path).parents) & {PurePath(folder), *PurePath(folder).parents}
    return -len(shared), path.count("/"), path


@once_per_snapshot
def _targets(tables: Tables) -> _Targets:
    query = """
        SELECT doc_id, source, files, aliases || if(kind = 'paper', [title, citation_key], []) FROM delta.documents
    """
    targets = _Targets(defaultdict(list), defaultdict(list))
    for doc_id, source, files, other_names in tables.rows(query):
        for path in map(link_target, files):
            targets.by_file_name[os.path.basename(path)].append(_Target(doc_id, path))
        for name in filter(None, other_names):
            targets.by_other_name[link_target(name)].append(_Target(doc_id, link_target(source)))
    return targets
