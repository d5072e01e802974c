"""The queries on a snapshot's references, links and figures, and the records that they return."""

from dataclasses import dataclass, replace
from typing import Any

from jarvis_core.model.documents import Document
from jarvis_core.model.figures import Figure
from jarvis_core.model.references import Mention
from jarvis_core.snapshot.snapshot import Snapshot


@dataclass(frozen=True)
class Reference:
    """An entry of a paper's reference list."""

    position: int
    page: int
    text: str
    authors: list[str]
    year: int | None
    title: str | None
    doi: str | None
    arxiv_id: str | None
    doc_id: str | None
    """The cited paper, if the library holds it."""
    mentions: list[Mention]


@dataclass(frozen=True)
class CitingPaper:
    doc_id: str
    title: str
    mentions: list[Mention]


@dataclass(frozen=True)
class MissingWork:
    """A work that the library cites and lacks, as its most complete reference describes it."""

    title: str | None
    authors: list[str]
    year: int | None
    doi: str | None
    arxiv_id: str | None
    text: str
    cited_by: list[str]
    """The `doc_id` of each paper that cites it."""


# An entry with no year, identifier or author is more likely a footnote than a work.
_MISSING = """
    SELECT arg_max(title, completeness), arg_max(authors, completeness), arg_max(year, completeness),
        mode(doi ORDER BY doi), mode(arxiv_id ORDER BY arxiv_id), arg_max(text, completeness) AS best_text,
        list(DISTINCT doc_id ORDER BY doc_id) AS cited_by
    FROM (
        SELECT *, (title NOT NULL, year NOT NULL, doi NOT NULL, len(authors), text) AS completeness FROM linked_entries
        WHERE doc_id IN (SELECT unnest($1::VARCHAR[])) AND work NOT NULL
            AND (cited_doc_id IS NULL OR cited_doc_id IN (SELECT unnest($2::VARCHAR[])))
            AND (year NOT NULL OR doi NOT NULL OR arxiv_id NOT NULL OR (title NOT NULL AND len(authors) > 0))
    )
    GROUP BY work ORDER BY len(cited_by) DESC, sum(len(mentions)) DESC, best_text LIMIT $3
"""


def references(snapshot: Snapshot, document: Document) -> list[Reference]:
    query = """
        SELECT position, page, text, authors, year, title, doi, arxiv_id, cited_doc_id, mentions
        FROM "references" WHERE doc_id = ? ORDER BY position
    """
    rows = snapshot.tables.rows(query, [document.doc_id])
    stored = [Reference(*row) for row in rows]
    return [replace(entry, mentions=_mentions(entry.mentions)) for entry in stored]


def citing_papers(snapshot: Snapshot, document: Document) -> list[CitingPaper]:
    """By title."""
    query = """
        SELECT doc_id, d.title, flatten(list(mentions ORDER BY position))
        FROM "references" JOIN documents d USING (doc_id)
        WHERE cited_doc_id = ? GROUP BY doc_id, d.title ORDER BY lower(d.title), doc_id
    """
    rows = snapshot.tables.rows(query, [document.doc_id])
    return [CitingPaper(doc_id, title, _mentions(mentions)) for doc_id, title, mentions in rows]


def cited_ids(snapshot: Snapshot) -> list[str]:
    """The held papers that some other paper cites."""
    return [doc_id for (doc_id,) in snapshot.tables.rows("SELECT DISTINCT cited_doc_id FROM citations")]


def missing_works(
    snapshot: Snapshot, citing: list[str], as_if_lacking: list[str], limit: int | None
) -> list[MissingWork]:
    """What the documents `citing` cite and the library lacks, most cited first."""
    return [MissingWork(*row) for row in snapshot.tables.rows(_MISSING, [citing, as_if_lacking, limit])]


def figures(snapshot: Snapshot, document: Document) -> list[Figure]:
    names = ("kind", "label", "caption", "page", "box", "rows", "header_rows")
    query = f"SELECT {', '.join(names)} FROM figures WHERE doc_id = ? ORDER BY position"
    return [Figure(**dict(zip(names, row, strict=True))) for row in snapshot.tables.rows(query, [document.doc_id])]


def why_unread(snapshot: Snapshot, document: Document, part: str) -> str | None:
    """Why the document's `references` or `figures` have not been read, or None if they have."""
    if not document.page_count:
        return f"Only a PDF's {part} are read, and the library has no PDF of this."
    query = "SELECT error FROM structure.parts WHERE content_hash = ? AND part = ?"
    rows = snapshot.tables.rows(query, [document.content_hash, part])
    if not rows:
        return f"Its {part} have not been read yet. Run `jarvis sync`."
    error = rows[0][0]
    return f"Its {part} could not be read: {error}." if error else None


def count_unread_lists(snapshot: Snapshot) -> int:
    """How many PDFs' references are still to be read."""
    query = """
        SELECT count(*) FROM documents WHERE page_count > 0
        AND content_hash NOT IN (SELECT content_hash FROM structure.parts WHERE part = 'references')
    """
    [(count,)] = snapshot.tables.rows(query)
    return int(count)


def _mentions(stored: list[Any]) -> list[Mention]:
    return [Mention(mention["page"], mention["text"]) for mention in stored]
