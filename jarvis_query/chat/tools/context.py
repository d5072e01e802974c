"""What a tool is called with: the library as its model may read it, and the record of what that model has read."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from math import ceil
from typing import ClassVar

from jarvis_core.errors import JarvisError
from jarvis_core.llm.cancellation import Stop
from jarvis_core.llm.errors import WithheldError
from jarvis_core.llm.transcript import escape_tag
from jarvis_core.model.documents import Document
from jarvis_core.privacy.gate import Gate, Verdict
from jarvis_core.privacy.sources import Source
from jarvis_core.snapshot.records import Highlight
from jarvis_query.chat.conversation import Conversation, Turn
from jarvis_query.documents import Excerpt
from jarvis_query.evidence.citations import Passage
from jarvis_query.library import Library
from jarvis_query.public_library import PublicLibrary

_CHOICES_SHOWN = 8
_OF_THE_DOCUMENT = ("doc", "title", "year", "holds", "source")
_STRUCK_OUT = "[struck out]"


class ToolError(JarvisError):
    """A fault that the model is told of. The message may hold only the model's own words and what it may read."""


@dataclass
class ToolContext:
    """A tool reads from `library`, and passes whatever it shows through `record` or `quote`."""

    full_library: Library
    """Includes what is private. It serves to decide privacy, and nothing read from it may go to the model."""
    gate: Gate
    conversation: Conversation
    turn: Turn
    can_stop: bool = True
    """Whether a person is there to be offered the local model. If not, what is private looks absent."""
    undo: list[Callable[[], None]] = field(default_factory=list)
    """What to do if the turn is rolled back."""
    stop: Stop = field(default_factory=Stop)
    """Set when the person stops the turn. A slow tool then ends at the next document that it records."""
    passages_per_part: ClassVar[int] = 10

    @cached_property
    def library(self) -> Library:
        """The library as this turn's model may read it."""
        return self.full_library if self.turn.local else PublicLibrary(self.full_library, self.gate, self)

    @cached_property
    def _highlights_of(self) -> Callable[[str], list[Highlight]]:
        """A document's highlights by its id, each document's read once in a call."""
        return cache(lambda doc_id: self.library.highlights(self.library.find(doc_id)))

    def pinned(self) -> "ToolContext":
        """The context for one call, all of whose reads see the same snapshot."""
        return replace(self, full_library=self.full_library.pinned())

    def record(self, document: Document) -> None:
        """Note that the model has seen something of the document."""
        self.stop.check()
        self.conversation.has_read(Source.of(document))
        self.conversation.private |= self.gate.verdict(document) == Verdict.PRIVATE

    def record_sources(self, sources: list[Source]) -> None:
        """Note that the model has seen something, such as a draft, that was made from these sources."""
        self.conversation.has_read(*sources)
        self.conversation.private |= self.gate.strictest(sources).verdict == Verdict.PRIVATE

    def record_count(self, documents: Iterable[Document]) -> None:
        """Note that the model was told how many these are. Even a count tells of a private document among them."""
        if not self.turn.local:
            return
        counted = list({document.doc_id: document for document in documents}.values())
        verdicts = self.gate.verdicts(counted)
        worst = max(verdicts, default=Verdict.PUBLIC)
        if worst != Verdict.PUBLIC:
            self.record(counted[verdicts.index(worst)])

    def tell(self, notice: str) -> None:
        """Leave a notice for the person. The model does not see it."""
        if notice not in self.turn.notices:
            self.turn.notices.append(notice)

    def refuse(self, reason: str) -> None:
        """Stop the turn, so that the person can be offered the local model. With no person there, only note it."""
        if self.can_stop:
            raise WithheldError(f"{reason} Nothing of that went to {self.turn.model}.")
        # This goes into the ledger, which names no private document.
        self.tell("The client asked for something private, and was answered as if it did not exist.")

    def find(self, name: str) -> Document:
        """The one document that the model means, recorded as read. Otherwise a ToolError tells it what to do."""
        found = self.library.matching(name)[:_CHOICES_SHOWN]
        if not found:
            raise ToolError("No document matches. Search or list to find its id.")
        for document in found:
            self.record(document)
        if len(found) > 1:
            choices = "; ".join(f"{document.doc_id} {document.title}" for document in found)
            raise ToolError(f"Several documents match. Give one's id: {choices}")
        return found[0]

    def parts_for(self, passages: int) -> int:
        return ceil(passages / self.passages_per_part)

    def heading(self, line: str, document: Document) -> str:
        """The line that comes before `brief` passages of a document, with its path for an MCP client."""
        return line if self.can_stop else f"{line} | source {document.source}"

    def quote(self, excerpt: Excerpt, *, brief: bool = False, part_of: Excerpt | None = None) -> str:
        """The excerpt as a passage with an id that the model can cite. It is recorded as read.

        `brief` leaves out what the document's own line has said. `part_of` is the passage that it was cut from.
        """
        document = excerpt.document
        self.record(document)
        passage = Passage(
            id=self.passage_id(excerpt, part_of),
            doc_id=document.doc_id,
            title=document.title,
            source=excerpt.source,
            page=excerpt.page,
            section=excerpt.section,
            text=excerpt.text,
            link=excerpt.link,
            year=document.year,
            page_label=excerpt.page_label,
        )
        self.conversation.passages[passage.id] = passage
        content = f"{self._attributes(passage, excerpt, brief=brief)}>\n{self._body(excerpt)}"
        return f"<passage {escape_tag(content, 'passage')}\n</passage>"

    def passage_id(self, excerpt: Excerpt, part_of: Excerpt | None) -> str:
        """The id that the same passage had earlier in the conversation, or else the next one."""
        known = self.conversation.passages
        for passage in known.values():
            is_same_place = passage.doc_id == excerpt.document.doc_id and passage.page == excerpt.page
            if is_same_place and passage.text == excerpt.text:
                return passage.id
        return f"P{len(known) + 1}"

    def _body(self, excerpt: Excerpt) -> str:
        """The excerpt's text. A highlight has the document's words and the researcher's own in tags of their own."""
        if excerpt.kind != "highlight":
            return excerpt.text
        on_its_page = [mark for mark in self._highlights_of(excerpt.document.doc_id) if mark.page == excerpt.page]
        quotation, comment = _split_highlight(excerpt.text, on_its_page)
        parts = {"quotation": quotation, "researchers_comment": comment}
        return "\n".join(f"<{tag}>{_without_tags(text, parts)}</{tag}>" for tag, text in parts.items() if text)

    def _attributes(self, passage: Passage, excerpt: Excerpt, *, brief: bool) -> str:
        document = excerpt.document
        values = {
            "id": passage.id,
            "doc": document.doc_id,
            "kind": excerpt.kind,
            "title": document.title,
            "year": document.year,
            "page": passage.page,
            "printed_page": None if passage.page_label == str(passage.page) else passage.page_label,
            "section": passage.section,
            "weak": excerpt.weak,
            "retracted": document.retracted,
            "holds": None if document.holds == "full text" else document.holds,
            # An MCP client shows no list of sources, so its model needs the path to say where a passage is.
            "source": None if self.can_stop else passage.source,
        }
        if brief:
            values = {name: value for name, value in values.items() if name not in _OF_THE_DOCUMENT}
        return " ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in values.items() if value)


def _split_highlight(text: str, marks: list[Highlight]) -> tuple[str, str]:
    """The quotation and the comment in a highlight's text, which has a line break between them.

    Either can have line breaks of its own, so the document's `marks` tell which one that is.
    """
    for mark in marks:
        quotation = text.removesuffix(mark.comment or "").strip()
        has_its_words = quotation.removeprefix(_STRUCK_OUT).strip() == (mark.text or "").strip()
        if has_its_words and text.endswith(mark.comment or ""):
            return quotation, mark.comment or ""
    # Words of unknown origin must not pass for the document's.
    return "", text


def _without_tags(text: str, tags: Iterable[str]) -> str:
    for tag in tags:
        text = escape_tag(text, tag)
    return text
