"""The library as a cloud model may read it: only what the privacy gate passes, and only what its files still say."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, NoReturn, Protocol

from jarvis_core.llm.errors import WithheldError
from jarvis_core.model.documents import Document
from jarvis_core.model.figures import Figure
from jarvis_core.privacy.gate import Gate, Verdict
from jarvis_core.privacy.sources import Source
from jarvis_core.snapshot import structure
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.lookup import matching_documents
from jarvis_core.snapshot.records import Highlight
from jarvis_core.snapshot.structure import CitingPaper, MissingWork, Reference
from jarvis_core.text.strings import counted, squash
from jarvis_query.chat.recall import Exchange, recall
from jarvis_query.documents import FRONTMATTER, Excerpt
from jarvis_query.library import Library
from jarvis_query.search.hits import Hit
from jarvis_query.search.ranking import Ranker, Scored
from jarvis_query.search.selection import Selection, select

if TYPE_CHECKING:
    from jarvis_query.evidence.suggestions import Suggestion

# A hit with no word of the query can reach half the top score, and no more.
_AMONG_THE_BEST = 0.5


class Listener(Protocol):
    """Hears what was withheld. The messages are for the person, and can name a private document."""

    def tell(self, notice: str) -> None:
        """Something was left out of a result."""

    def refuse(self, reason: str) -> None:
        """The very thing that was asked for is withheld. Unless this raises, the read goes on as if it were absent."""


class _NoSnapshot:
    """Stands in for the view's snapshot, so that a method with no gated version refuses rather than reads."""

    def exists(self) -> NoReturn:
        self.get()

    def get(self) -> NoReturn:
        raise WithheldError("That can tell of private documents, so it is not open to a cloud model.")


class PublicLibrary(Library):
    """A view of one snapshot of a library, with the same methods.

    Those defined here apply the gate, and so do those that `Library` builds on them: `search`, `find` and `backlinks`.
    Any other that reads documents raises WithheldError.
    """

    def __init__(self, library: Library, gate: Gate, listener: Listener) -> None:
        self.home = library.home
        self._engine = library._engine
        self._snapshots = _NoSnapshot()
        self._full = library.pinned()
        self._gate = gate
        self._listener = listener

    def matching(self, name: str) -> list[Document]:
        tables = self._full._snapshots.get().tables
        found = matching_documents(tables, name, lambda document: self._answers_to(document, name))
        hidden = [] if found else self._full.matching(name)
        if hidden:
            title = hidden[0].title
            self._listener.refuse(f"The model asked for “{title}”, which is private or has changed since the sync.")
        return [self._gate.current(document) for document in found]

    def documents(self, filters: Filters) -> list[Document]:
        indexed = {document.doc_id: document for document in self._full.documents(self._resolved(filters))}
        visible = self._visible(list(indexed.values()))
        if not _filters_by_words(filters):
            return visible
        return [document for document in visible if _same_record(document, indexed[document.doc_id])]

    def documents_with_ids(self, doc_ids: list[str]) -> list[Document]:
        return self._visible(self._full.documents_with_ids(doc_ids))

    def backlink_ids(self, document: Document) -> list[str]:
        if not self._gate.passes(document):
            return []
        return [note.doc_id for note in self._gate.public_documents(self._full.backlinks(document))]

    def text_rows(self, document: Document, pages: range | None = None, around: str | None = None) -> list[int]:
        return self._full.text_rows(document, pages, around) if self._gate.passes(document) else []

    def all_rows(self, document: Document) -> list[int]:
        return self._full.all_rows(document) if self._gate.passes(document) else []

    def highlights(self, document: Document | None = None) -> list[Highlight]:
        found = self._full.highlights(document)
        shown = self._unchanged_ids([highlight.doc_id for highlight in found])
        return [highlight for highlight in found if highlight.doc_id in shown]

    def related(self, document: Document, filters: Filters, limit: int) -> list[Hit]:
        if not self._gate.passes(document) or (filters.visibility or "").lower() == "private":
            return []
        hits = self._full.related(document, replace(self._resolved(filters), visibility="public"), limit)
        shown = self._unchanged_ids([hit.doc_id for hit in hits])
        return [hit for hit in hits if hit.doc_id in shown]

    def figures(self, document: str | Document) -> list[Figure]:
        paper = self._document(document)
        return self._full.figures(paper) if self._gate.passes(paper) else []

    def highlight_rows(self, document: Document | None = None) -> dict[int, Document]:
        owners = self._full.highlight_rows(document)
        indexed = {owner.doc_id: owner for owner in owners.values()}
        visible = {owner.doc_id: owner for owner in self._visible(list(indexed.values()))}
        return {row: visible[owner.doc_id] for row, owner in owners.items() if owner.doc_id in visible}

    def excerpts(self, rows: list[int]) -> list[Excerpt]:
        excerpts = self._full.excerpts(rows)
        return [self._current(excerpt) for excerpt in excerpts if self._may_quote(excerpt.document, [excerpt.text])]

    def frontmatter(self, document: Document) -> Excerpt | None:
        current = self._gate.current(document)
        excerpt = self._full.frontmatter(current)
        # The excerpt rearranges the file's words, so each value is looked for by itself.
        if excerpt and self._may_quote(document, [pair.value for pair in current.properties]):
            return self._current(excerpt)
        return None

    def references(self, document: str | Document) -> list[Reference]:
        """An entry that cites a private paper does not say that the library holds it."""
        citing = self._document(document)
        if not self._gate.passes(citing):
            return []
        entries = self._full.references(citing)
        shown = self._visible_ids([entry.doc_id for entry in entries if entry.doc_id])
        return [entry if entry.doc_id in shown else replace(entry, doc_id=None) for entry in entries]

    def cited_by(self, document: str | Document) -> list[CitingPaper]:
        cited = self._document(document)
        papers = self._full.cited_by(cited) if self._gate.passes(cited) else []
        shown = self._visible_ids([paper.doc_id for paper in papers])
        return [paper for paper in papers if paper.doc_id in shown]

    def missing_works(self, filters: Filters, limit: int | None) -> list[MissingWork]:
        """A private paper that public ones cite is listed as missing, since its absence here would tell of it."""
        snapshot = self._full._snapshots.get()
        citing = [document.doc_id for document in self.documents(filters)]
        cited = structure.cited_ids(snapshot)
        hidden = set(cited) - self._visible_ids(cited)
        return structure.missing_works(snapshot, citing, sorted(hidden), limit)

    def exchanges(self, query: str, limit: int, other_than: str | None = None) -> list[Exchange]:
        allowed: list[Exchange] = []
        for exchange in recall(self.home, query, other_than):
            if len(allowed) == limit:
                break
            if self.allows(exchange.conversation.as_sources()):
                allowed.append(exchange)
            else:
                self._listener.tell("Withheld from the cloud model: a private conversation that a search found.")
        return allowed

    def allows(self, sources: list[Source]) -> bool:
        return self._gate.strictest(sources).verdict == Verdict.PUBLIC

    def _ranker(self, query: str) -> Ranker:
        """Spelling is not corrected, since the correction could be a private document's word."""
        return self._engine.ranker(self._full._snapshots.get(), query)

    def _ranked(self, ranker: Ranker, filters: Filters, limit: int, *, rerank: bool) -> list[Scored]:
        filters = self._resolved(filters)
        snapshot = ranker.snapshot
        self._report_withheld_hits(ranker, select(snapshot, filters), limit)
        if filters.visibility and filters.visibility.lower() == "private":
            return []
        selection = select(snapshot, replace(filters, visibility="public"))
        # The snapshot's `visibility` is that of the last sync. The gate has the last word on each document found.
        while True:
            hits = self._engine.search(ranker, selection, max(limit, 10), rerank=False)
            found = snapshot.documents_at([snapshot.first_row(hit.row) for hit in hits])
            hidden = [first_row for first_row, document in found.items() if not self._may_match(document, filters)]
            if not hidden:
                return self._engine.search(ranker, selection, limit, rerank=rerank)
            selection = selection.without(snapshot, hidden)

    def _suggestions(self, sentence: str, limit: int) -> "list[Suggestion]":
        from jarvis_query.evidence.suggestions import suggestions

        snapshot = self._full._snapshots.get()
        return suggestions(snapshot, self._engine, sentence, limit, Filters(visibility="public"), self.excerpts)

    def _report_withheld_hits(self, ranker: Ranker, selection: Selection, limit: int) -> None:
        """Tell the listener what the same search finds in the whole library, and the model will not get."""
        hits = [hit for hit in self._engine.search(ranker, selection, limit, rerank=False) if not hit.weak]
        owners = ranker.snapshot.documents_by_row([hit.row for hit in hits])
        withheld = [hit for hit in hits if not self._gate.passes(owners[hit.row])]
        if not withheld:
            return
        threshold = _AMONG_THE_BEST * max(hit.fused for hit in hits)
        best = [hits[0], *(hit for hit in hits if hit.fused > threshold)]
        if all(hit in withheld for hit in best):
            self._listener.refuse("The best passages are all private, or in files that have moved since the last sync.")
        passages = counted(len(withheld), "private passage")
        self._listener.tell(f"Withheld from the cloud model: {passages} that a search found.")

    def _resolved(self, filters: Filters) -> Filters:
        """The filters with their document found in this view, since an ambiguous name's error lists the matches."""
        if filters.document is None:
            return filters
        return replace(filters, document=self.find(os.fspath(filters.document)).doc_id)

    def _visible(self, indexed: list[Document]) -> list[Document]:
        """The documents that pass the gate, each without the words that its note has lost."""
        visible = []
        for document in self._gate.public_documents(indexed):
            # `public_documents` takes lost words out only where the main file has changed.
            has_other_files = any(file.key != document.source for file in document.read_from)
            visible.append(self._gate.current(document) if has_other_files else document)
        return visible

    def _visible_ids(self, doc_ids: list[str]) -> set[str]:
        return {document.doc_id for document in self.documents_with_ids(doc_ids)}

    def _unchanged_ids(self, doc_ids: list[str]) -> set[str]:
        """Those of the documents that pass the gate, and have not been edited since the last sync."""
        indexed = self._full.documents_with_ids(doc_ids)
        public = [document for document in indexed if self._gate.passes(document)]
        return {document.doc_id for document in public if self._gate.current(document) is document}

    def _answers_to(self, document: Document, name: str) -> bool:
        """Whether the name may find the document. One that a note has lost may not: that would tell it was there."""
        if not self._gate.passes(document):
            return False
        return not _is_named(document, name) or _is_named(self._gate.current(document), name)

    def _may_match(self, document: Document, filters: Filters) -> bool:
        if not self._gate.passes(document):
            return False
        return not _filters_by_words(filters) or _same_record(self._gate.current(document), document)

    def _may_quote(self, document: Document, texts: list[str]) -> bool:
        if not self._gate.passes(document):
            return False
        if all(self._gate.still_says(document, text) for text in texts):
            return True
        self._listener.tell(f"“{document.title}” has changed since the last sync. What it no longer says was withheld.")
        return False

    def _current(self, excerpt: Excerpt) -> Excerpt:
        """The excerpt without any title, field or heading that its note has lost since the last sync."""
        document = self._gate.current(excerpt.document)
        section = excerpt.section
        if section and section != FRONTMATTER:
            headings = [heading for heading in section.split(" > ") if self._gate.still_says(document, heading)]
            section = " > ".join(headings) or None
        return replace(excerpt, document=document, section=section)


def _is_named(document: Document, name: str) -> bool:
    return any(squash(name) in squash(known) for known in (document.title, *document.aliases))


def _filters_by_words(filters: Filters) -> bool:
    """Whether a filter may match a word that a note has lost since the last sync, and so tell that it was there."""
    return replace(filters, kind=None, folder=None, document=None) != Filters()


def _same_record(current: Document, indexed: Document) -> bool:
    """Whether a note still has every title, name, tag and field that was indexed."""
    return current is indexed or replace(current, sketch=indexed.sketch, links=indexed.links) == indexed
