"""The one read API: commands, chat tools, the MCP server and web routes all read the library through `Library`."""

import os
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from jarvis_core.errors import UsageError
from jarvis_core.home.paths import Home
from jarvis_core.model.documents import Document, Role
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.lookup import matching_documents, only_match
from jarvis_core.snapshot.manifest import Manifest
from jarvis_core.snapshot.records import Counts, DocumentList, Highlight, Page
from jarvis_core.snapshot.source import LatestSnapshot, PinnedSnapshot, SnapshotSource
from jarvis_query import documents
from jarvis_query.documents import Excerpt
from jarvis_query.search.engine import Engine
from jarvis_query.search.extracts import CELL_LENGTH, SNIPPET_LENGTH, extract
from jarvis_query.search.hits import Hit, as_hit
from jarvis_query.search.query_embedder import HeadStart
from jarvis_query.search.ranking import Ranker, Scored
from jarvis_query.search.selection import select
from jarvis_query.search.spelling import corrected

# What a search does not need is imported by the method that uses it, to keep a cold search fast.
if TYPE_CHECKING:
    from jarvis_core.model.alerts import Alert
    from jarvis_core.model.figures import Figure
    from jarvis_core.privacy.sources import Source
    from jarvis_core.snapshot.duplicates import DuplicatePair
    from jarvis_core.snapshot.listing import Listing
    from jarvis_core.snapshot.structure import CitingPaper, MissingWork, Reference
    from jarvis_query.alerts import CheckStatus
    from jarvis_query.chat.recall import Exchange
    from jarvis_query.evidence.draft_check import CheckedSentence, OnProgress
    from jarvis_query.evidence.suggestions import Suggestion
    from jarvis_query.search.why import Trace
    from jarvis_query.status import Status

MAX_HITS = 10_000


class Library:
    """Reads a library, and never writes. It can be shared between threads, and each call sees the latest sync.

    Only `open`, `search`, `suggest`, `references`, `cited_by`, `missing` and `figures` are the Python API. The
    constructor and every other member are internal, and can change or go in any release.
    """

    def __init__(
        self,
        home: Home,
        settings: Settings | None = None,
        *,
        is_brief: bool = False,
        head_start: HeadStart | None = None,
    ) -> None:
        """The library need not exist yet. Without `settings`, they are read when a search first needs them.

        One that `is_brief` serves a single search, and leaves out the preparations that pay only over many.
        """
        self.home = home
        self._engine = Engine(home, settings, is_brief=is_brief, head_start=head_start)
        self._snapshots: SnapshotSource = LatestSnapshot(home, is_brief=is_brief)

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None) -> Self:
        """The library in `home`, JARVIS_HOME or ~/.jarvis. Raises JarvisError if there is none."""
        located = Home.locate(home)
        library = cls(located, load_settings(located))
        library._snapshots.get()
        return library

    def search(self, query: str, limit: int = 10, rerank: bool = False, **filters: Any) -> list[Hit]:
        """The best passages, best first. docs/search.md lists the filters."""
        wanted = Filters.of(filters)
        if not 0 <= limit <= MAX_HITS:
            raise UsageError(f"The limit must be between 0 and {MAX_HITS:,}.")
        if "conversation" in wanted.kinds:
            return self._conversation_hits(query, limit, wanted)
        library = self.pinned()
        ranker = library._ranker(query)
        hits = library._hits(library._ranked(ranker, wanted, limit, rerank=rerank))
        return [replace(hit, snippet=extract(hit.text, ranker, SNIPPET_LENGTH)) for hit in hits]

    def pinned(self) -> Self:
        """The same library, held to the snapshot of its first read. A request that reads several times uses this."""
        library = copy(self)
        library._snapshots = PinnedSnapshot(self._snapshots)
        return library

    # The library as a whole

    def exists(self) -> bool:
        """False until the first sync. Until then, the methods that read documents raise JarvisError."""
        return self._snapshots.exists()

    def manifest(self) -> Manifest:
        return self._snapshots.get().manifest

    def status(self) -> "Status":
        from jarvis_query.status import library_status

        return library_status(self.home, self._snapshots.get())

    def alerts(self, *, with_dismissed: bool = False) -> "list[Alert]":
        """What has happened to the library's papers, latest first."""
        from jarvis_query.alerts import current_alerts

        return current_alerts(self.home, self._snapshots.get(), with_dismissed=with_dismissed)

    def check_status(self) -> "CheckStatus":
        """Whether the papers are checked for such news, and when they last were."""
        from jarvis_query.alerts import check_status

        return check_status(self.home, self._snapshots.get())

    def sql(self, query: str) -> list[dict[str, Any]]:
        return queries.user_query(self._snapshots.get(), query)

    def why(self, name: str, query: str | None = None) -> "Trace":
        """What became of a file, a document or a paper from the feeds and, with a query, how it ranks."""
        from jarvis_query.search.why import trace
        from jarvis_query.search.why_not_picked import trace_new_paper

        snapshot = self._snapshots.get() if self.exists() else None
        new_paper = trace_new_paper(self.home, snapshot, self._engine, name, query)
        return new_paper or trace(snapshot or self._snapshots.get(), self._engine, name, query)

    # Finding documents

    def matching(self, name: str) -> list[Document]:
        """The documents that an id, path, identifier, citation key or part of a title may mean."""
        return matching_documents(self._snapshots.get().tables, name)

    def find(self, name: str) -> Document:
        """The one document that matches. Raises JarvisError if there are none or several."""
        return only_match(self.matching(name), name)

    def documents(self, filters: Filters) -> list[Document]:
        """The documents that pass the filters, by title."""
        return queries.filtered_documents(self._snapshots.get(), filters)

    def documents_with_ids(self, doc_ids: list[str]) -> list[Document]:
        """Those of the documents that the library has, by title."""
        return self._snapshots.get().documents_with_ids(doc_ids)

    def browse(self, wanted: "Listing", part: slice) -> DocumentList:
        from jarvis_core.snapshot.listing import browse

        return browse(self._snapshots.get(), wanted, part)

    def facet(self, wanted: "Listing", facet_name: str, typed: str, limit: int) -> Counts:
        """The tags, authors or other values that the listed documents have, each with its count."""
        from jarvis_core.snapshot.listing import facet

        return facet(self._snapshots.get(), wanted, facet_name, typed, limit)

    def duplicates(self, filters: Filters) -> "list[DuplicatePair]":
        """The pairs of papers that are likely to be one work, where either passes the filters."""
        from jarvis_core.snapshot.duplicates import duplicate_pairs

        snapshot = self._snapshots.get()
        passing = set(queries.filtered_ids(snapshot, filters))
        return [pair for pair in duplicate_pairs(snapshot.tables) if not passing.isdisjoint(pair.doc_ids)]

    def linked_document(self, link: str, document: Document) -> Document | None:
        """What a link in a note leads to."""
        from jarvis_core.snapshot.wikilinks import linked_document

        return linked_document(self._snapshots.get(), link, document)

    def papers_by_key(self, keys: list[str]) -> dict[str, Document]:
        return queries.papers_by_key(self._snapshots.get(), keys)

    def papers_to_cite(self, typed: str, limit: int) -> list[Document]:
        from jarvis_core.snapshot.listing import papers_to_cite

        return papers_to_cite(self._snapshots.get(), typed, limit)

    def paper_ids(self) -> dict[str, str]:
        return queries.paper_ids(self._snapshots.get())

    # Reading one document

    def pages(self, document: Document, pages: range | None = None, around: str | None = None) -> list[Page]:
        """The document's text: all of it, some pages, or only what surrounds a phrase."""
        if around is None:
            return documents.pages_of(self._snapshots.get(), document, pages)
        return documents.pages_around(self._snapshots.get(), document, around, pages)

    def highlights(self, document: Document | None = None) -> list[Highlight]:
        return queries.highlights(self._snapshots.get(), document.doc_id if document else None)

    def backlink_ids(self, document: Document) -> list[str]:
        return documents.backlink_ids(self._snapshots.get(), document)

    def backlinks(self, document: Document) -> list[Document]:
        """The notes that link to the document, by title."""
        library = self.pinned()
        return library.documents_with_ids(library.backlink_ids(document))

    def related(self, document: Document, filters: Filters, limit: int) -> list[Hit]:
        """The documents closest to this one, each with its closest passage."""
        from jarvis_query.search.related import related

        library = self.pinned()
        snapshot = library._snapshots.get()
        return library._hits(related(snapshot, document, select(snapshot, filters), limit))

    # References, citations and figures. A document is given by its id, path, identifier, citation key or title.

    def references(self, document: str | Document) -> "list[Reference]":
        """The entries of a paper's reference list, in order."""
        from jarvis_core.snapshot import structure

        library = self.pinned()
        return structure.references(library._snapshots.get(), library._document(document))

    def cited_by(self, document: str | Document) -> "list[CitingPaper]":
        """The papers in the library that cite this one, by title."""
        from jarvis_core.snapshot import structure

        library = self.pinned()
        return structure.citing_papers(library._snapshots.get(), library._document(document))

    def missing(self, limit: int | None = None, **filters: Any) -> "list[MissingWork]":
        """The works that the library lacks, most cited first. The filters of `search` choose the citing papers."""
        if limit is not None and limit < 0:
            raise UsageError("The limit must be 0 or more.")
        return self.missing_works(Filters.of(filters), limit)

    def missing_works(self, filters: Filters, limit: int | None) -> "list[MissingWork]":
        from jarvis_core.snapshot import structure

        snapshot = self._snapshots.get()
        return structure.missing_works(snapshot, queries.filtered_ids(snapshot, filters), [], limit)

    def figures(self, document: str | Document) -> "list[Figure]":
        """A paper's figures and tables, in the order of its pages."""
        from jarvis_core.snapshot import structure

        library = self.pinned()
        return structure.figures(library._snapshots.get(), library._document(document))

    def why_unread(self, document: Document, asset: str) -> str | None:
        """`asset` is `references` or `figures`."""
        from jarvis_core.snapshot import structure

        return structure.why_unread(self._snapshots.get(), document, asset)

    def count_unread_lists(self) -> int:
        from jarvis_core.snapshot import structure

        return structure.count_unread_lists(self._snapshots.get())

    # Passages to quote. A row is a chunk's number in one snapshot, so these are for a pinned library.

    def search_rows(self, query: str, filters: Filters, limit: int) -> list[int]:
        """The rows of the best passages, reranked, without the weak ones."""
        ranked = self._ranked(self._ranker(query), filters, limit, rerank=True)
        return [scored.row for scored in ranked if not scored.weak]

    def text_rows(self, document: Document, pages: range | None = None, around: str | None = None) -> list[int]:
        """The rows of the document's own text: all of it, some pages, or only what surrounds a phrase."""
        return [chunk.row for chunk in documents.text_chunks(self._snapshots.get(), document, pages, around)]

    def all_rows(self, document: Document) -> list[int]:
        """The rows of the document's text, and then of its highlights and of what a model wrote about it."""
        return list(self._snapshots.get().rows_of(document))

    def highlight_rows(self, document: Document | None = None) -> dict[int, Document]:
        """The rows of the highlights in one document or in all, each with its document."""
        snapshot = self._snapshots.get()
        return snapshot.documents_by_row(queries.highlight_rows(snapshot, document.doc_id if document else None))

    def excerpts(self, rows: list[int]) -> list[Excerpt]:
        return documents.excerpts(self._snapshots.get(), rows)

    def frontmatter(self, document: Document) -> Excerpt | None:
        return documents.frontmatter(document)

    # Writing and chatting

    def complete(self, typed: str) -> str:
        """The query, with its last word finished if it is still being typed."""
        from jarvis_query.search.completion import completed

        return completed(self._snapshots.get(), typed)

    def corrected(self, query: str) -> str | None:
        """The query as it is searched for, if it has a misspelt word."""
        return corrected(self._snapshots.get(), query)

    def check(self, text: str, *, latex: bool, on_progress: "OnProgress | None" = None) -> "list[CheckedSentence]":
        """A draft's cited sentences, each with a verdict, its closest passages and what they do not bear out."""
        from jarvis_query.evidence.draft_check import check_draft

        return check_draft(self._snapshots.get(), self._engine, text, latex=latex, on_progress=on_progress)

    def suggest(self, sentence: str, limit: int = 10) -> "list[Suggestion]":
        """The documents to cite for a sentence, best first, each with its closest passage."""
        if not 0 <= limit <= MAX_HITS:
            raise UsageError(f"The limit must be between 0 and {MAX_HITS:,}.")
        return self._suggestions(sentence, limit)

    def answering_excerpt(self, document: Document, query: str) -> Excerpt | None:
        """The sentences or table rows of a document that best answer a question, in at most 600 characters."""
        from jarvis_query.search.usual_questions import usual_answer, usual_question

        library = self.pinned()
        usual = usual_question(query)
        stated = usual_answer(usual, library.excerpts(library.text_rows(document))) if usual else None
        if stated:
            return stated
        ranker = library._ranker(query)
        ranked = library._ranked(ranker, Filters(document=document.doc_id, kind=document.kind), 10, rerank=False)
        own_text = [scored for scored in ranked if ranker.snapshot.rows["role"][scored.row] == Role.BODY]
        best = next(iter(library._found(own_text[:1])), None)
        if best is None:
            return None
        # A usual question's words are in most papers, and say nothing without the set phrase.
        return replace(best, text=extract(best.text, ranker, CELL_LENGTH), weak=best.weak or usual is not None)

    def exchanges(self, query: str, limit: int, other_than: str | None = None) -> "list[Exchange]":
        """The earlier questions and answers that best match, leaving out the conversation `other_than`."""
        from jarvis_query.chat.recall import recall

        return recall(self.home, query, other_than)[:limit]

    def allows(self, sources: "list[Source]") -> bool:
        """Whether this reader may see something, such as a draft, that was made from these sources."""
        return True

    def _document(self, document: str | Document) -> Document:
        return document if isinstance(document, Document) else self.find(os.fspath(document))

    def _ranker(self, query: str) -> Ranker:
        return self._engine.ranker(self._snapshots.get(), self.corrected(query) or query)

    def _ranked(self, ranker: Ranker, filters: Filters, limit: int, *, rerank: bool) -> list[Scored]:
        return self._engine.search(ranker, select(ranker.snapshot, filters), limit, rerank=rerank)

    def _suggestions(self, sentence: str, limit: int) -> "list[Suggestion]":
        from jarvis_query.evidence.suggestions import suggestions

        library = self.pinned()
        return suggestions(library._snapshots.get(), self._engine, sentence, limit, Filters(), library.excerpts)

    def _hits(self, ranked: list[Scored]) -> list[Hit]:
        scores: dict[int | None, float] = {scored.row: scored.score for scored in ranked}
        return [as_hit(excerpt, scores[excerpt.row]) for excerpt in self._found(ranked)]

    def _found(self, ranked: list[Scored]) -> list[Excerpt]:
        weak = {scored.row for scored in ranked if scored.weak}
        excerpts = self.excerpts([scored.row for scored in ranked])
        return [replace(excerpt, weak=excerpt.row in weak) for excerpt in excerpts]

    def _conversation_hits(self, query: str, limit: int, filters: Filters) -> list[Hit]:
        from jarvis_query.chat.recall import conversation_hit

        other_filters = vars(replace(filters, kind=None)).values()
        if set(filters.kinds) != {"conversation"} or any(other_filters):
            raise UsageError("Conversations are searched by themselves, with no other filter.")
        return [conversation_hit(self.home, exchange) for exchange in self.exchanges(query, limit)]
