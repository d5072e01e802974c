"""Short answers from a language model, each checked against the passage of its cell."""

import re
from dataclasses import replace

from jarvis_core.llm.errors import BadReplyError, WithheldError
from jarvis_core.llm.gateway import CallContext, Gateway
from jarvis_core.llm.prompts.files import default_prompt
from jarvis_core.llm.transcript import DATA_RULE, Message, Prompt, Usage, as_data
from jarvis_core.model.documents import Document
from jarvis_core.privacy.sources import Source
from jarvis_core.text.analyser import content_terms
from jarvis_core.text.strings import one_line, squash
from jarvis_query.evidence.citations import MARKER, Passage, check_answer
from jarvis_query.table.rows import Cell

MAX_ANSWER_CHARACTERS = 300
_NO_ANSWER = "notstated"
_LABEL = re.compile(r"\A(?:short )?answer:\s*", re.I)
_DIGITS = re.compile(r"\d+")
_WITHHELD = "It is private, or has changed since the last sync, so the cloud model was not asked."


class Answerer:
    """Asks one model about one cell at a time, through the gateway."""

    def __init__(self, gateway: Gateway, spec: str) -> None:
        """Raises ModelError if the model is not set up or cannot be reached."""
        self._gateway = gateway
        self.model = gateway.model(spec)
        self.usage = Usage()

    def will_ask(self, document: Document, cell: Cell) -> bool:
        """Whether the cell takes a call. A weak one does not, since a model would make an answer out of anything."""
        return not cell.weak and self._may_read(document, cell)

    def answered(self, document: Document, cell: Cell) -> Cell:
        """The cell with its answer, or with a note of why it has none. Raises ModelError if the model is at fault."""
        if cell.weak:
            return cell
        if not self._may_read(document, cell):
            return self.withheld(cell)
        try:
            answer = self._ask(document, cell)
        except WithheldError:
            return self.withheld(cell)
        except BadReplyError as error:
            return replace(cell, note=str(error))
        return _checked(document, cell, answer)

    def withheld(self, cell: Cell) -> Cell:
        return replace(cell, note=_WITHHELD)

    def _may_read(self, document: Document, cell: Cell) -> bool:
        gate = self._gateway.gate
        return self.model.local or (gate.passes(document) and gate.still_says(document, cell.text))

    def _ask(self, document: Document, cell: Cell) -> str:
        redactor = self._gateway.redactor
        asked = Message(role="user", text=redactor.text(f"{as_data(cell.text)}\n\nQuestion: {cell.question}"))
        prompt = Prompt(system=f"{default_prompt('table')}\n{DATA_RULE}", messages=[asked])
        call_context = CallContext(purpose="table", sources=[Source.of(document)], on_usage=self._count)
        reply = self._gateway.call(self.model, prompt, call_context)
        answer = one_line(MARKER.sub("", redactor.text(reply.message.text)).replace("**", ""))
        answer = _LABEL.sub("", answer).rstrip(". ")
        if reply.stop == "length" or len(answer) > MAX_ANSWER_CHARACTERS:
            raise BadReplyError("The model did not give a short answer.")
        return answer

    def _count(self, spec: str, usage: Usage) -> None:
        self.usage += usage


def _checked(document: Document, cell: Cell, answer: str) -> Cell:
    if not squash(answer) or squash(answer).startswith(_NO_ANSWER):
        return replace(cell, note="The model found no answer in this passage.")
    if _has_only_words_of(cell.text, answer) and _is_supported(document, cell, answer):
        return replace(cell, answer=answer)
    return replace(cell, note=f"Not supported by this passage: the model answered “{answer}”.")


def _has_only_words_of(passage: str, answer: str) -> bool:
    """A sentence may be paraphrased, but in a few words a single strange one, such as a drug's name, is the answer."""
    answer_words = content_terms(_DIGITS.sub(" ", answer))
    return set(answer_words) <= set(content_terms(_DIGITS.sub(" ", passage)))


def _is_supported(document: Document, cell: Cell, answer: str) -> bool:
    # The passage gets no title or year, since they would bear out an answer that its own words do not.
    passage = Passage(
        id="P1", doc_id=document.doc_id, title="", source="", page=None, section=None, text=cell.text, link=""
    )
    # A marker after each sentence has every one of them checked.
    marked = re.sub(r"(?<=[.!?]) (?=[A-Z])", " [P1] ", answer)
    citations = check_answer(f"{marked} [P1]", {"P1": passage}).citations
    return any(citation.verified for citation in citations)
