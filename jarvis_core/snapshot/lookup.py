"""Finding the document that a person means by DOC."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import absolute
from jarvis_core.model.documents import Document
from jarvis_core.model.identifiers import canonical
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text.strings import composed, printable, squash

_MATCHES_SHOWN = 8


def matching_documents(tables: Tables, name: str, visible: Callable[[Document], bool] | None = None) -> list[Document]:
    """Try `name` as an id, a path, an identifier, a citation key, a title and a file name, until one of them matches.

    A document that is not `visible` has no effect on the result.
    """
    name = printable(name).strip()
    path = str(absolute(name))
    title = squash(name)
    nfc = composed(name)
    is_named = "ends_with(nfc_normalize(f), '/' || $1) OR ends_with(nfc_normalize(f), '/' || $1 || '.md')"
    attempts: list[tuple[str, str | None]] = [
        ("doc_id = $1 OR source = $1", name),
        ("list_contains(former_ids, $1)", name),
        ("list_contains(files, $1)", path),
        ("list_contains(resolved_files, $1)", os.path.realpath(path)),
        # After the exact spellings, since two files' names can differ in nothing but the form of an accent.
        (_has_composed("files"), composed(path)),
        (_has_composed("resolved_files"), composed(os.path.realpath(as_on_disk(path)))),
        # A note about a paper often carries its DOI.
        ("list_contains(identifiers, $1) AND kind = 'paper'", canonical(name)),
        ("list_contains(identifiers, $1)", canonical(name)),
        ("nfc_normalize(citation_key) = $1", nfc.removeprefix("@")),
        ("lower(nfc_normalize(title)) = lower($1)", nfc),
        (_has_composed("aliases"), nfc.removeprefix("@")),
        ("plain_title = $1", title),
        (f"len(list_filter(files, lambda f: {is_named})) > 0", nfc),
        # A bare number may be a key or a title too, and those come first.
        ("list_contains(identifiers, $1)", canonical(f"pmid:{name}")),
        ("contains(plain_title, $1)", title),
    ]
    for where, value in attempts:
        candidates = tables.documents(where, [value]) if value else []
        found = [document for document in candidates if visible is None or visible(document)]
        if found:
            return found
    return []


def find_document(tables: Tables, name: str) -> Document:
    return only_match(matching_documents(tables, name), name)


def only_match(found: list[Document], name: str) -> Document:
    """The one document that `name` found. For none or several, a JarvisError says what to do."""
    if len(found) == 1:
        return found[0]
    if not found:
        raise JarvisError(f"No document matches `{name}`. `jarvis list` shows what the library holds.")
    lines = "".join(f"\n  {document.doc_id}  {document.title}" for document in found[:_MATCHES_SHOWN])
    raise JarvisError(f"`{name}` matches {len(found)} documents. Give one's id or more of its title:{lines}")


def as_on_disk(path: str) -> str:
    """The absolute path with its accents in the form that the file system has them, as far as it exists."""
    if path.isascii() or os.path.lexists(path):
        return path
    found = Path()
    for part in Path(path).parts:
        spellings = []
        if not os.path.lexists(found / part):
            with suppress(OSError):
                spellings = [name for name in os.listdir(found) if composed(name) == composed(part)]
        found /= spellings[0] if spellings else part
    return str(found)


def _has_composed(column: str) -> str:
    return f"list_contains(list_transform({column}, lambda text: nfc_normalize(text)), $1)"
