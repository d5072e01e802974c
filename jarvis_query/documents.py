"""A document's text and backlinks."""

import os
from dataclasses import dataclass

from jarvis_core.errors import JarvisError
from jarvis_core.model.documents import Document, Role
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import composed, counted, squash


@dataclass(frozen=True)
class Page:
    page: int | None
    text: str


def pages_of(snapshot: Snapshot, document: Document, wanted: range | None = None) -> list[Page]:
    if wanted and not 1 <= wanted.start <= (document.page_count or 0):
        raise JarvisError(f"{document.title} has {counted(document.page_count or 0, 'page')}.")
    rows = snapshot.tables.rows("SELECT page, text FROM pages WHERE doc_id = ? ORDER BY page", [document.doc_id])
    return [Page(page, text) for page, text in rows if wanted is None or page in wanted]


def around(snapshot: Snapshot, document: Document, phrase: str, pages: range | None = None) -> list[Page]:
    """The chunk in which a phrase first occurs, with the chunks before and after it."""
    by_page: dict[int | None, str] = {}
    for _, page, text in chunks_around(snapshot, document, phrase, pages):
        by_page[page] = by_page.get(page, "") + text
    return [Page(page, text.strip()) for page, text in by_page.items()]


def own_chunks(snapshot: Snapshot, document: Document, pages: range | None = None) -> list[tuple[int, int | None, str]]:
    """Row, page and text of the document's own words, without what a chunk repeats of the one before."""
    query = f"SELECT row, page, gap || text[repeated + 1:] FROM live WHERE doc_id = ? AND role < {Role.HIGHLIGHT}"
    return [row for row in sorted(snapshot.tables.rows(query, [document.doc_id])) if pages is None or row[1] in pages]


def chunks_around(
    snapshot: Snapshot, document: Document, phrase: str, pages: range | None = None
) -> list[tuple[int, int | None, str]]:
    chunks = own_chunks(snapshot, document, pages)
    squashed = [squash(text) for _, _, text in chunks]
    offset = "".join(squashed).find(squash(phrase)) if squash(phrase) else -1
    if offset < 0:
        raise JarvisError(
            f"{document.title} does not contain `{phrase}`. `jarvis-query search --doc` finds near matches."
        )
    index = next(index for index, text in enumerate(squashed) if (offset := offset - len(text)) < 0)
    return chunks[max(index - 1, 0) : index + 2]


def backlinks(snapshot: Snapshot, document: Document) -> list[Document]:
    """The notes that link to it, by title."""
    return documents_with_ids(snapshot, backlink_ids(snapshot, document))


def backlink_ids(snapshot: Snapshot, document: Document) -> list[str]:
    """The ids of the notes that link to it, by title. A link is the end of a path, or relative to the linking note."""
    paths = [_as_linked(path).removesuffix(".md") for path in document.files]
    names = [*map(os.path.basename, paths), *map(_as_linked, document.aliases)]
    query = """
        SELECT doc_id, title, source,
            list_filter(links, lambda l: list_contains(?::VARCHAR[], string_split(l, '/')[-1])) AS mentions
        FROM delta.documents WHERE doc_id <> ? AND len(mentions) > 0
    """

    def leads_here(source: str, link: str) -> bool:
        if link in names:
            return True
        relative = os.path.normpath(os.path.join(os.path.dirname(_as_linked(source)), link))
        return any(path == relative or path.endswith(f"/{link.lstrip('/')}") for path in paths)

    linking = [
        (title.casefold(), source, doc_id)
        for doc_id, title, source, mentions in snapshot.tables.rows(query, [names, document.doc_id])
        if any(leads_here(source, link) for link in mentions)
    ]
    return [doc_id for _, _, doc_id in sorted(linking)]


def documents_with_ids(snapshot: Snapshot, doc_ids: list[str]) -> list[Document]:
    """By title."""
    return snapshot.tables.documents("doc_id IN (SELECT unnest(?::VARCHAR[]))", [doc_ids]) if doc_ids else []


def _as_linked(name: str) -> str:
    """As a note's stored links spell it."""
    return composed(name).lower()
