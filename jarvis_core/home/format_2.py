"""The migration from format 1 of `user/` to format 2.

It works on plain JSON, and uses none of today's records, so that it keeps giving format 2 when they change.
"""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from jarvis_core.home.files import read_json
from jarvis_core.home.portable import relative

_WITH_PATHS = (
    "library.json",
    "documents.json",
    "ledger.jsonl",
    "conversations/*.json",
    "digests/records/*.json",
    "digests/sources/*.json",
    "drafts/*/.draft.json",
    "requests/*/*.json",
)
_OWN_PATH = re.compile(rb'"(/[^"]*)/user/((?:uploads|downloads|digests|drafts)/[^"\\]+)"')
_NOTES = (".md", ".markdown", ".txt", ".docx")


def to_format_2(old: Path, user: Path) -> dict[Path, bytes]:
    """Paths inside the home become relative, private uploads get a flag, and digests name documents by id."""
    names = [path.relative_to(old) for pattern in _WITH_PATHS for path in old.glob(pattern)]
    contents = {name: (old / name).read_bytes() for name in names}
    roots = _former_roots(list(contents.values()), user)

    choices = read_json(old / "library.json", dict[str, Any], {})
    if choices:
        _flag_private_uploads(choices, roots)
        contents[Path("library.json")] = _encoded(choices)
    if notes := _notes_in_the_home(choices, roots):
        contents[Path("notes.json")] = _encoded(notes)
    for name in names:
        if name.parent == Path("digests/sources") and not name.name.startswith("."):
            contents[name] = _encoded(_digest_sources(old, name.name))

    for root in roots:
        contents = {name: relative(content, root) for name, content in contents.items()}
    return contents


def _former_roots(contents: list[bytes], user: Path) -> set[Path]:
    """Every path that the home has had.

    A root counts if a stored path under it names a file that `user/` still holds.
    """
    found = {match for content in contents for match in _OWN_PATH.findall(content)}
    roots = {user.parent}
    for escaped_root, inside in found:
        if os.path.exists(user / os.fsdecode(inside)):
            roots.add(Path(json.loads(b'"%s"' % escaped_root)))
    return roots


def _flag_private_uploads(choices: dict[str, Any], roots: set[Path]) -> None:
    """Flag the uploads that were private by their place.

    Format 1 kept those in `uploads/<private folder>/<random>/`, and any other in `uploads/<random>/`.
    """
    for addition in choices.get("additions", {}).values():
        inside = _inside_user(addition.get("file"), roots)
        if inside[:1] == ("uploads",) and len(inside) > 3:
            addition["private_at"] = addition["at"]


def _notes_in_the_home(choices: dict[str, Any], roots: set[Path]) -> dict[str, Any]:
    """The notes inside the home, by their ids, so that the ids outlast a restore elsewhere.

    In format 1 a note's id was the hash of its absolute path.
    """
    paths = [addition.get("file") for addition in choices.get("additions", {}).values()]
    notes = [path for path in paths if _inside_user(path, roots) and path.lower().endswith(_NOTES)]
    return {_id_of_path(path): {"path": path} for path in notes}


def _id_of_path(path: str) -> str:
    return hashlib.blake2b(repr(("path", os.path.realpath(path))).encode(), digest_size=16).hexdigest()[:12]


def _digest_sources(old: Path, name: str) -> list[dict[str, Any]]:
    """The documents that a digest names, with their ids from the digest's record. Format 1 listed only paths."""
    record = read_json(old / "digests" / "records" / name, dict[str, Any], {})
    closest = [paper["closest"] for paper in record.get("papers", []) if paper["picked"] and paper["closest"]]
    titles = {document["doc_id"]: document["title"] for document in closest if document["doc_id"]}
    blank = {"source": "", "private": False, "content_hash": "", "read_from": []}
    sources = [{"doc_id": doc_id, "title": title} | blank for doc_id, title in titles.items()]
    if record.get("private"):
        sources.append({"doc_id": f"digest:{Path(name).stem}", "title": Path(name).stem} | blank | {"private": True})
    return sources


def _inside_user(path: str | None, roots: set[Path]) -> tuple[str, ...]:
    """The parts of `path` below the `user/` of one of the roots. A path elsewhere has none."""
    for root in roots:
        if path and Path(path).is_relative_to(root / "user"):
            return Path(path).relative_to(root / "user").parts
    return ()


def _encoded(value: Any) -> bytes:
    return json.dumps(value, indent=1, ensure_ascii=False).encode()
