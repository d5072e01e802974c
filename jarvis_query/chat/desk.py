"""What one model may read of the library. Every word that a tool returns has been admitted here."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from jarvis_core.documents import Document
from jarvis_core.errors import JarvisError
from jarvis_core.gateway.faults import WithheldError
from jarvis_core.gateway.gate import Gate, Source, Verdict
from jarvis_core.gateway.transcript import inert
from jarvis_core.links import link_to
from jarvis_core.snapshot.finding import matching_documents
from jarvis_core.snapshot.opened import Snapshot
from jarvis_core.text import counted
from jarvis_query.chat.conversation import Conversation, Turn
from jarvis_query.evidence.citations import Passage
from jarvis_query.search.filters import Filters, Selection, document_condition, select
from jarvis_query.search.ranking import Ranker, Scored
from jarvis_query.searcher import Searcher

_CHOICES_SHOWN = 8
# A hit with no word of the query can reach half the top score, and no more.
_AMONG_THE_BEST = 0.5


class ToolError(JarvisError):
    """Its message goes to the model, so it may hold only the model's own words and what the desk has admitted."""


@dataclass
class Desk:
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

    def may_use(self, sources: list[Source]) -> bool:
        return self.turn.local or self.gate.worst(sources)[0] == Verdict.PUBLIC

    def admit(self, document: Document) -> Document:
        self.conversation.has_read(source := Source.of(document))
        self.conversation.private |= self.gate.verdict(source) == Verdict.PRIVATE
        return document

    def admit_sources(self, sources: list[Source]) -> None:
        self.conversation.has_read(*sources)
        self.conversation.private |= self.gate.worst(sources)[0] == Verdict.PRIVATE

    def tell(self, notice: str) -> None:
        if notice not in self.turn.notices:
            self.turn.notices.append(notice)

    def refuse(self, reason: str) -> None:
        if self.can_stop:
            raise WithheldError(f"{reason} Nothing of that went to {self.turn.model}.")
        # This goes into the ledger, which names no private document.
        self.tell("The client asked for something private, and was answered as if it did not exist.")

    def find(self, snapshot: Snapshot, name: str) -> Document:
        found = matching_documents(snapshot.tables, name, self.may_see)
        if len(found) == 1:
            return self.admit(found[0])
        if found:
            choices = "; ".join(f"{self.admit(one).doc_id} {one.title}" for one in found[:_CHOICES_SHOWN])
            raise ToolError(f"Several documents match. Give one's id: {choices}")
        if hidden := matching_documents(snapshot.tables, name):
            self.refuse(f"The model asked for “{hidden[0].title}”, which is private, or has moved since the last sync.")
        raise ToolError("No document matches. Search or list to find its id.")

    def documents(self, snapshot: Snapshot, filters: Filters) -> list[Document]:
        return self.countable(snapshot.tables.documents(*document_condition(snapshot, filters)))

    def countable(self, documents: Iterable[Document]) -> list[Document]:
        """Those that it may see. The caller admits the ones that it shows, but even a count tells of a private one."""
        visible = list(filter(self.may_see, documents))
        if self.turn.local and visible:
            worst = max(visible, key=lambda one: self.gate.verdict(Source.of(one)))
            if not self.gate.passes(worst):
                self.admit(worst)
        return visible

    def search(self, snapshot: Snapshot, query: str, filters: Filters, limit: int) -> list[int]:
        engine = self.searcher.engine
        ranker, selection = engine.ranker(snapshot, query), select(snapshot, filters)
        if not self.turn.local:
            self._weigh_privacy(snapshot, ranker, selection, limit)
            selection = select(snapshot, replace(filters, visibility="public"))
            while hidden := self._hidden(snapshot, engine.search(ranker, selection, max(limit, 10), rerank=False)):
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
        known, source = self.conversation.passages, file or document.source
        same = (one.id for one in known.values() if (one.doc_id, one.page, one.text) == (document.doc_id, page, text))
        passage = Passage(
            id=next(same, f"P{len(known) + 1}"),
            doc_id=self.admit(document).doc_id,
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
