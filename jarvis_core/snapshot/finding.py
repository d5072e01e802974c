"""Finding the document that a person means by DOC."""

import os
from collections.abc import Callable

from jarvis_core.documents import Document
from jarvis_core.errors import JarvisError
from jarvis_core.home import absolute
from jarvis_core.identifiers import canonical
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text import printable, squash

_SHOWN = 8


def matching_documents(tables: Tables, name: str, visible: Callable[[Document], bool] | None = None) -> list[Document]:
    """The matches of the first reading of `name` that has any: id, path, identifier, citation key, title, file name.

    A document that is not `visible` has no effect on the result.
    """
    name = printable(name).strip()
    path, title = str(absolute(name)), squash(name) or None
    readings: list[tuple[str, str | None]] = [
        ("doc_id = $1 OR source = $1", name),
        ("list_contains(files, $1)", path),
        ("list_contains(resolved_files, $1)", os.path.realpath(path)),
        # A note about a paper often carries its DOI.
        ("list_contains(identifiers, $1) AND kind = 'paper'", canonical(name)),
        ("list_contains(identifiers, $1)", canonical(name)),
        ("citation_key = $1", name.removeprefix("@")),
        ("lower(title) = lower($1)", name),
        ("list_contains(aliases, $1)", name.removeprefix("@")),
        ("plain_title = $1", title),
        ("len(list_filter(files, lambda f: ends_with(f, '/' || $1) OR ends_with(f, '/' || $1 || '.md'))) > 0", name),
        ("contains(plain_title, $1)", title),
    ]
    for where, value in readings:
        if value and (found := list(filter(visible, tables.documents(where, [value])))):
            return found
    return []


def find_document(tables: Tables, name: str) -> Document:
    found = matching_documents(tables, name)
    if len(found) == 1:
        return found[0]
    if not found:
        raise JarvisError(f"No document matches `{name}`. `jarvis-query list` shows what the library holds.")
    lines = "".join(f"\n  {document.doc_id}  {document.title}" for document in found[:_SHOWN])
    raise JarvisError(f"`{name}` matches {len(found)} documents. Give one's id or more of its title:{lines}")
