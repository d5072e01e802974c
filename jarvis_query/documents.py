"""A document's text, excerpts and backlinks, as `Library` reads them from a snapshot."""

import os
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from jarvis_core.errors import JarvisError
from jarvis_core.model.documents import OWN_KINDS, Document
from jarvis_core.model.links import link_to
from jarvis_core.model.pages import page_label
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.records import Page, TextChunk
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.analyser import ANALYSER
from jarvis_core.text.strings import composed, counted

FRONTMATTER = "Frontmatter"


@dataclass(frozen=True, kw_only=True)
class Excerpt:
    """A piece of a document that can be shown or cited, and where it is."""

    document: Document
    source: str
    """The document's path or URL or, for a highlight, the path of the copy that it is in."""
    kind: str
    text: str
    page: int | None = None
    section: str | None = None
    row: int | None = None
    """Its chunk's number in the snapshot. Frontmatter has none."""
    weak: bool = False
    """Whether it was found for a question, and nothing suggests that it answers."""

    @property
    def page_label(self) -> str | None:
        return page_label(self.document, self.page, self.source)

    @property
    def link(self) -> str:
        return link_to(self.document, self.source, self.page, self.section)


def excerpts(snapshot: Snapshot, rows: list[int]) -> list[Excerpt]:
    owners = snapshot.documents_by_row(rows)
    return [_excerpt(snapshot, row, owners[row]) for row in rows]


def _excerpt(snapshot: Snapshot, row: int, document: Document) -> Excerpt:
    passage = snapshot.passage(row)
    return Excerpt(
        document=document,
        source=passage.file or document.source,
        kind=OWN_KINDS.get(snapshot.rows["role"][row], document.kind),
        text=passage.text,
        page=passage.page,
        section=passage.section,
        row=row,
    )


def frontmatter(document: Document) -> Excerpt | None:
    """The document's fields, one to a line. None if it has no fields."""
    if not document.properties:
        return None
    text = "\n".join(f"{pair.key}: {pair.value}" for pair in document.properties)
    return Excerpt(document=document, source=document.source, kind=document.kind, text=text, section=FRONTMATTER)


def pages_of(snapshot: Snapshot, document: Document, wanted: range | None) -> list[Page]:
    if wanted and not 1 <= wanted.start <= (document.page_count or 0):
        raise JarvisError(f"{document.title} has {counted(document.page_count or 0, 'page')}.")
    found = (page for page in queries.pages(snapshot, document.doc_id) if wanted is None or page.page in wanted)
    return [Page(page.page, page.text, page_label(document, page.page)) for page in found]


def pages_around(snapshot: Snapshot, document: Document, phrase: str, wanted: range | None) -> list[Page]:
    """The text that surrounds the first occurrence of a phrase, split by page."""
    by_page: dict[int | None, str] = {}
    for chunk in text_chunks(snapshot, document, wanted, phrase):
        by_page[chunk.page] = by_page.get(chunk.page, "") + chunk.text
    return [Page(page, text.strip(), page_label(document, page)) for page, text in by_page.items()]


def text_chunks(snapshot: Snapshot, document: Document, pages: range | None, around: str | None) -> list[TextChunk]:
    """The chunks on these pages or, with `around`, the one where that phrase first occurs and its two neighbours."""
    chunks = [chunk for chunk in queries.text_chunks(snapshot, document.doc_id) if pages is None or chunk.page in pages]
    if around is None:
        return chunks
    squashed = [ANALYSER.squash(chunk.text) for chunk in chunks]
    wanted = ANALYSER.squash(around)
    offset = "".join(squashed).find(wanted) if wanted else -1
    if offset < 0:
        hint = "`jarvis search --doc` finds near matches."
        raise JarvisError(f"{document.title} does not contain `{around}`. {hint}")
    ends = list(accumulate(map(len, squashed)))
    index = bisect_right(ends, offset)
    return chunks[max(index - 1, 0) : index + 2]


def backlink_ids(snapshot: Snapshot, document: Document) -> list[str]:
    """The ids of the notes that link to the document, by title."""
    paths = [_as_linked(path).removesuffix(".md") for path in document.files]
    names = [*map(os.path.basename, paths), *map(_as_linked, document.aliases)]

    def leads_to_document(link: str, source: str) -> bool:
        """A link is a name, the end of a path, or a path relative to the linking note."""
        if link in names:
            return True
        relative = os.path.normpath(os.path.join(os.path.dirname(_as_linked(source)), link))
        return any(path == relative or path.endswith(f"/{link.lstrip('/')}") for path in paths)

    linking = []
    for note in queries.notes_linking_to(snapshot, names, other_than=document.doc_id):
        if any(leads_to_document(link, note.source) for link in note.links):
            linking.append(note)
    linking.sort(key=lambda note: (note.title.casefold(), note.source, note.doc_id))
    return [note.doc_id for note in linking]


def _as_linked(name: str) -> str:
    """The name as a note's stored links spell it."""
    return composed(name).lower()
