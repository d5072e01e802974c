"""What one model may read of the library. Every word that a tool returns has been admitted here."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from jarvis_core.errors import JarvisError
from jarvis_core.llm.errors import WithheldError
from jarvis_core.llm.transcript import inert
from jarvis_core.model.documents import Document
from jarvis_core.model.links import link_to
from jarvis_core.privacy.gate import Gate, Verdict
from jarvis_core.privacy.sources import Source
from jarvis_core.snapshot.lookup import matching_documents
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import counted, squash
from jarvis_query.chat.conversation import Conversation, Turn
from jarvis_query.evidence.citations import Passage
from jarvis_query.search.ranking import Ranker, Scored
from jarvis_query.search.selection import Filters, Selection, document_condition, select
from jarvis_query.searcher import Searcher

FRONTMATTER = "Frontmatter"
_CHOICES_SHOWN = 8
# A hit with no word of the query can reach half the top score, and no more.
_AMONG_THE_BEST = 0.5


class ToolError(JarvisError):
    """Its message goes to the model, so it may hold only the model's own words and what the context has admitted."""


@dataclass
class ToolContext:
    searcher: Searcher
    gate: Gate
    conversation: Conversation
    turn: Turn
    can_stop: bool = True
    """Whether a person is there to be offered the local model. If not, what is private looks absent."""
    undo: list[Callable[[], None]] = field(default_factory=list)
    """What to do if the turn is rolled back."""

    def may_see(self, document: Document) -> bool:
        return self.turn.local or self.gate.passes(document)

    def shown(self, document: Document) -> Document:
        return document if self.turn.local else self.gate.current(document)

    def may_use(self, sources: list[Source]) -> bool:
        return self.turn.local or self.gate.worst(sources).verdict == Verdict.PUBLIC

    def admit(self, document: Document) -> Document:
        """Record that the model has seen it. Returns what may be shown of it."""
        shown = self.shown(document)
        self.conversation.has_read(Source.of(shown))
        self.conversation.private |= self.gate.verdict(document) == Verdict.PRIVATE
        return shown

    def admit_sources(self, sources: list[Source]) -> None:
        self.conversation.has_read(*sources)
        self.conversation.private |= self.gate.worst(sources).verdict == Verdict.PRIVATE

    def tell(self, notice: str) -> None:
        if notice not in self.turn.notices:
            self.turn.notices.append(notice)

    def refuse(self, reason: str) -> None:
        if self.can_stop:
            raise WithheldError(f"{reason} Nothing of that went to {self.turn.model}.")
        # This goes into the ledger, which names no private document.
        self.tell("The client asked for something private, and was answered as if it did not exist.")

    def find(self, snapshot: Snapshot, name: str) -> Document:
        found = matching_documents(snapshot.tables, name, lambda document: self._answers_to(document, name))
        if len(found) == 1:
            return self.admit(found[0])
        if found:
            choices = "; ".join(f"{one.doc_id} {one.title}" for one in map(self.admit, found[:_CHOICES_SHOWN]))
            raise ToolError(f"Several documents match. Give one's id: {choices}")
        if hidden := matching_documents(snapshot.tables, name):
            self.refuse(f"The model asked for “{hidden[0].title}”, which is private or has changed since the sync.")
        raise ToolError("No document matches. Search or list to find its id.")

    def documents(self, snapshot: Snapshot, filters: Filters) -> list[Document]:
        """Those that it may see, by title."""
        where, values = document_condition(snapshot, filters)
        rows = snapshot.tables.rows(f"SELECT doc_id FROM delta.documents WHERE {where}", values)
        wanted = {doc_id for (doc_id,) in rows}
        indexed = {document.doc_id: document for document in snapshot.documents if document.doc_id in wanted}
        visible = self.countable(indexed.values())
        if not _filters_by_words(filters):
            return visible
        return [document for document in visible if _same_record(document, indexed[document.doc_id])]

    def countable(self, documents: Iterable[Document]) -> list[Document]:
        """Those that it may see. The caller admits the ones that it shows, but even a count tells of a private one."""
        if not self.turn.local:
            return self.gate.passing(documents)
        visible = list(documents)
        verdicts = self.gate.verdicts(visible)
        if any(verdicts):
            self.admit(visible[verdicts.index(max(verdicts))])
        return visible

    def search(self, snapshot: Snapshot, query: str, filters: Filters, limit: int) -> list[int]:
        engine = self.searcher.engine
        ranker, selection = engine.ranker(snapshot, query), select(snapshot, filters)
        if not self.turn.local:
            self._weigh_privacy(snapshot, ranker, selection, limit)
            selection = select(snapshot, replace(filters, visibility="public"))
            while True:
                hits = engine.search(ranker, selection, max(limit, 10), rerank=False)
                hidden = self._hidden(snapshot, hits) + self._with_stale_records(snapshot, hits, filters)
                if not hidden:
                    break
                selection = selection.without(snapshot, hidden)
        return [one.row for one in engine.search(ranker, selection, limit, rerank=True)]

    def quote(self, snapshot: Snapshot, rows: list[int]) -> list[str]:
        """The rows as passages that can be cited."""
        documents, quoted = snapshot.documents_at([snapshot.first_row(row) for row in rows]), []
        for row in rows:
            document, found = documents[snapshot.first_row(row)], snapshot.passage(row)
            quoted += self.passage(document, found.text, found.page, found.section, found.file)
        return quoted

    def passage(
        self,
        document: Document,
        text: str,
        page: int | None = None,
        section: str | None = None,
        file: str | None = None,
        *,
        made_of: Iterable[str] | None = None,
    ) -> list[str]:
        """One passage, or none if it is withheld. `made_of` is the file's own words, where `text` rearranges them."""
        if not self.may_see(document):
            return []
        if not (self.turn.local or all(self.gate.still_says(document, part) for part in made_of or [text])):
            self.tell(f"“{document.title}” has changed since the last sync. What it no longer says was withheld.")
            return []
        document = self.admit(document)
        if section and not (self.turn.local or section == FRONTMATTER):
            headings = (heading for heading in section.split(" > ") if self.gate.still_says(document, heading))
            section = " > ".join(headings) or None
        known, source = self.conversation.passages, file or document.source
        same = (one.id for one in known.values() if (one.doc_id, one.page, one.text) == (document.doc_id, page, text))
        passage = Passage(
            id=next(same, f"P{len(known) + 1}"),
            doc_id=document.doc_id,
            title=document.title,
            source=source,
            page=page,
            section=section,
            text=text,
            link=link_to(document, source, page, section),
            year=document.year,
        )
        known[passage.id] = passage
        facts = {"id": passage.id, "doc": document.doc_id, "kind": document.kind, "title": document.title}
        more = {"year": document.year, "page": page, "section": section, "retracted": document.retracted}
        more |= {"holds": document.holds != "full text" and document.holds, "source": not self.can_stop and source}
        attributes = " ".join(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in (facts | more).items() if v)
        return [f"<passage {inert(f'{attributes}>{chr(10)}{text}', 'passage')}\n</passage>"]

    def _answers_to(self, document: Document, name: str) -> bool:
        """A name that a note has lost finds nothing, since finding it would tell the model that it was there."""

        def is_named(version: Document) -> bool:
            return any(squash(name) in squash(known) for known in (version.title, *version.aliases))

        return self.may_see(document) and (not is_named(document) or is_named(self.shown(document)))

    def _weigh_privacy(self, snapshot: Snapshot, ranker: Ranker, selection: Selection, limit: int) -> None:
        hits = self.searcher.engine.search(ranker, selection, limit, rerank=False)
        hidden = self._hidden(snapshot, hits)
        if not (withheld := [one for one in hits if snapshot.first_row(one.row) in hidden]):
            return
        best = [hits[0], *(one for one in hits if one.fused > _AMONG_THE_BEST * max(hit.fused for hit in hits))]
        if all(one in withheld for one in best):
            self.refuse("The best passages are all private, or in files that have moved since the last sync.")
        self.tell(f"Withheld from the cloud model: {counted(len(withheld), 'private passage')} that a search found.")

    def _hidden(self, snapshot: Snapshot, hits: list[Scored]) -> list[int]:
        documents = snapshot.documents_at([snapshot.first_row(one.row) for one in hits])
        return [first_row for first_row, document in documents.items() if not self.may_see(document)]

    def _with_stale_records(self, snapshot: Snapshot, hits: list[Scored], filters: Filters) -> list[int]:
        if not _filters_by_words(filters):
            return []
        documents = snapshot.documents_at([snapshot.first_row(hit.row) for hit in hits])
        return [row for row, document in documents.items() if not _same_record(self.shown(document), document)]


def _filters_by_words(filters: Filters) -> bool:
    """Whether a filter may match a word that a note has lost since the last sync, and so tell that it was there."""
    return replace(filters, kind=None, folder=None, document=None) != Filters()


def _same_record(shown: Document, indexed: Document) -> bool:
    return shown is indexed or replace(shown, sketch=indexed.sketch, links=indexed.links) == indexed
