"""The read side's queries on a snapshot's tables, each behind a name."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal

from jarvis_core.errors import JarvisError
from jarvis_core.model.documents import Document, Role
from jarvis_core.snapshot.conditions import document_condition
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.records import Counts, Highlight, LinkingNote, Page, TextChunk
from jarvis_core.snapshot.snapshot import Snapshot

_USER_TABLES = 'documents, pages, chunks, highlights, "references" (in quotes), citations and figures'


def filtered_documents(snapshot: Snapshot, filters: Filters) -> list[Document]:
    """The documents that pass the filters, by title."""
    return snapshot.documents_with_ids(filtered_ids(snapshot, filters))


def filtered_ids(snapshot: Snapshot, filters: Filters) -> list[str]:
    where = document_condition(snapshot.tables, filters)
    rows = snapshot.tables.rows(f"SELECT doc_id FROM delta.documents WHERE {where.sql}", where.parameters)
    return [doc_id for (doc_id,) in rows]


def filtered_kinds(snapshot: Snapshot, filters: Filters) -> dict[int, str]:
    """The kind of each document that has chunks and passes the filters, by its first row."""
    where = document_condition(snapshot.tables, filters)
    query = f"SELECT first_row, kind FROM delta.documents WHERE first_row NOT NULL AND {where.sql}"
    return dict(snapshot.tables.rows(query, where.parameters))


def papers_by_key(snapshot: Snapshot, keys: list[str]) -> dict[str, Document]:
    """The paper that each citation key names. A paper's main key wins over another paper's further one."""
    if not keys:
        return {}
    where = "kind = 'paper' AND (list_contains($1, citation_key) OR list_has_any(aliases, $1))"
    papers = snapshot.tables.documents(where, [keys])
    known: dict[str | None, Document] = {}
    for paper in papers:
        known |= dict.fromkeys(paper.aliases, paper)
    known |= {paper.citation_key: paper for paper in papers}
    return {key: known[key] for key in keys if key in known}


def paper_ids(snapshot: Snapshot) -> dict[str, str]:
    """Each paper's `doc_id`, by each of its DOIs and arXiv ids."""
    return dict(snapshot.tables.rows("SELECT unnest(identifiers), doc_id FROM delta.documents WHERE kind = 'paper'"))


def notes_linking_to(snapshot: Snapshot, names: list[str], other_than: str) -> list[LinkingNote]:
    """The notes with links whose last part is one of the names, each with those links."""
    query = """
        SELECT doc_id, title, source,
            list_filter(links, lambda l: list_contains(?::VARCHAR[], string_split(l, '/')[-1])) AS mentions
        FROM delta.documents WHERE doc_id <> ? AND len(mentions) > 0
    """
    return [LinkingNote(*row) for row in snapshot.tables.rows(query, [names, other_than])]


def pages(snapshot: Snapshot, doc_id: str) -> list[Page]:
    query = "SELECT page, text FROM pages WHERE doc_id = ? ORDER BY page"
    return [Page(*row) for row in snapshot.tables.rows(query, [doc_id])]


def text_chunks(snapshot: Snapshot, doc_id: str) -> list[TextChunk]:
    query = f"SELECT row, page, gap || text[repeated + 1:] FROM live WHERE doc_id = ? AND role < {Role.HIGHLIGHT}"
    return [TextChunk(*row) for row in sorted(snapshot.tables.rows(query, [doc_id]))]


def highlights(snapshot: Snapshot, doc_id: str | None) -> list[Highlight]:
    """The highlights of one document or of all, by title and then in reading order."""
    query = """
        SELECT doc_id, title, h.source, page, h.type, text, comment, h.color, h.tags,
            if(h.source = documents.source AND page > 0, nullif(page_labels[page], ''), NULL), mark_id
        FROM highlights h JOIN documents USING (doc_id)
        WHERE $1::VARCHAR IS NULL OR doc_id = $1 ORDER BY lower(title), doc_id, position
    """
    return [Highlight(*row) for row in snapshot.tables.rows(query, [doc_id])]


def highlight_rows(snapshot: Snapshot, doc_id: str | None) -> list[int]:
    query = f"SELECT row FROM live WHERE role = {Role.HIGHLIGHT} AND doc_id = coalesce(?, doc_id) ORDER BY row"
    return [row for (row,) in snapshot.tables.rows(query, [doc_id])]


def count_highlights(snapshot: Snapshot) -> int:
    [(count,)] = snapshot.tables.rows("SELECT count(*) FROM highlights")
    return int(count)


def count_documents(snapshot: Snapshot, by: Literal["kind", "state", "visibility", "tags"]) -> Counts:
    """How many documents have each value of a column, the most used value first."""
    value = "unnest(tags)" if by == "tags" else by
    query = f"SELECT name, count(*) FROM (SELECT {value} AS name FROM documents) GROUP BY name ORDER BY 2 DESC, 1"
    return dict(snapshot.tables.rows(query))


def count_properties(snapshot: Snapshot) -> dict[str, Counts]:
    """For each frontmatter key, how many documents have each value, the most used value first."""
    query = """
        SELECT p.key, p.value, count(*) FROM (SELECT unnest(properties) AS p FROM documents)
        GROUP BY ALL ORDER BY 1, 3 DESC, 2
    """
    properties: dict[str, Counts] = {}
    for key, value, count in snapshot.tables.rows(query):
        properties.setdefault(key, {})[value] = count
    return properties


def skipped_paths(snapshot: Snapshot) -> dict[str, str]:
    """Why the sync left out each file or folder, the shortest path first."""
    reasons: dict[str, str] = {}
    for path, reason in snapshot.tables.rows("SELECT path, reason FROM delta.skipped ORDER BY len(path)"):
        reasons.setdefault(path, reason)
    return reasons


def user_query(snapshot: Snapshot, query: str) -> list[dict[str, Any]]:
    """Run a SELECT that the user wrote. The connection reaches no other file, and its databases are read-only."""
    import duckdb

    try:
        with snapshot.tables.cursor() as cursor, ThreadPoolExecutor(1) as background:
            statements = cursor.extract_statements(query)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise JarvisError(f"The snapshot is read-only. Give one SELECT on {_USER_TABLES}.")
            result = cursor.sql(query)
            names = _numbered_if_repeated(result.columns)
            try:
                # On the main thread, DuckDB would take Ctrl-C itself and then wait for the query's end.
                rows = background.submit(result.fetchall).result()
            finally:
                cursor.interrupt()
            return [dict(zip(names, row, strict=True)) for row in rows]
    except duckdb.Error as error:
        hint = f"The tables are {_USER_TABLES}; `DESCRIBE chunks` lists one's columns."
        raise JarvisError(f"{error}\n{hint}") from error


def _numbered_if_repeated(columns: list[str]) -> list[str]:
    """Column names that can be the keys of one dict."""
    return [f"{name}_{index + 1}" if name in columns[:index] else name for index, name in enumerate(columns)]
