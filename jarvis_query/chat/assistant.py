"""A turn from start to end: it is saved whole, or saved as failed, or leaves nothing."""

import time
from collections.abc import Sequence
from dataclasses import replace

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.llm.cancellation import Stop
from jarvis_core.llm.errors import UnreachableError, WithheldError
from jarvis_core.llm.gateway import Gateway
from jarvis_core.llm.models import Model
from jarvis_core.privacy.gate import Verdict
from jarvis_core.settings.loading import load_settings
from jarvis_core.text.strings import one_line, printable
from jarvis_query.chat.answer_loop import AnswerLoop, Watcher
from jarvis_query.chat.conversation import Confirmation, Conversation, Turn, now
from jarvis_query.chat.store import Conversations
from jarvis_query.chat.tools.context import ToolContext
from jarvis_query.chat.tools.evidence_tools import TABLE_TOOL
from jarvis_query.chat.tools.read_tools import READ_TOOLS, RECALL_TOOL
from jarvis_query.chat.tools.request_tools import REQUEST_TOOLS
from jarvis_query.chat.tools.tool import Tool
from jarvis_query.library import Library
from jarvis_query.requests import file_request

TOOLS = (*READ_TOOLS, TABLE_TOOL, RECALL_TOOL, *REQUEST_TOOLS)
"""Fewer than MCP has, since their definitions take up a small local model's context."""
MAX_CHARACTERS = 200_000
_TITLE_LENGTH = 60


class Assistant:
    """Answers questions from a library. It reads the settings and prompts again for each turn."""

    def __init__(self, library: Library, tools: Sequence[Tool] = TOOLS) -> None:
        self.library = library
        self.home = library.home
        self._tools = tools
        self.conversations = Conversations(self.home)

    def gateway(self) -> Gateway:
        return Gateway(self.home, load_settings(self.home))

    def model_for(self, conversation: Conversation, spec: str | None = None) -> Model:
        """The model that `spec` or the conversation names. Raises WithheldError if it may not read the conversation."""
        return self._allowed_model(self.gateway(), conversation, spec, Stop())

    def answer(self, conversation: Conversation, question: str, watcher: Watcher) -> Turn:
        """Bring the conversation up to date with its file, and have its model answer the question."""
        gateway = self.gateway()
        question = checked_question(gateway.redactor.text(question))
        with self.conversations.busy(conversation.id):
            if self.conversations.path(conversation.id).exists():
                stored = self.conversations.load(conversation.id)
                vars(conversation).update(vars(replace(stored, model=conversation.model or stored.model)))
            model = self._allowed_model(gateway, conversation, None, watcher.stop)
            turn = Turn(question=question, model=model.spec, local=model.local)
            context = ToolContext(self.library, gateway.gate, conversation, turn, stop=watcher.stop)
            self._run_turn(AnswerLoop(context, gateway, model, self._tools, watcher))
            return turn

    def decide(self, conversation_id: str, request_id: str, *, confirmed: bool) -> Confirmation:
        with self.conversations.busy(conversation_id), self.conversations.editing(conversation_id) as conversation:
            confirmation = _open_confirmation(conversation, request_id)
            if confirmation is None:
                raise JarvisError("That request has been answered already.")
            confirmation.state = "confirmed" if confirmed else "declined"
            if confirmed:
                file_request(self.home, replace(confirmation.request, made=time.time()))
            return confirmation

    def _allowed_model(self, gateway: Gateway, conversation: Conversation, spec: str | None, stop: Stop) -> Model:
        model = gateway.model(spec or conversation.model, stop)
        if not conversation.private and gateway.gate.strictest(conversation.sources).verdict == Verdict.PRIVATE:
            conversation.private = True
            if self.conversations.path(conversation.id).exists():
                with self.conversations.editing(conversation.id) as stored:
                    stored.private = True
        if not model.local:
            if conversation.private:
                raise WithheldError(f"This conversation has read private text, so it cannot go to {model.spec}.")
            gateway.gate.require_public(conversation.sources)
        return model

    def _run_turn(self, loop: AnswerLoop) -> None:
        context = loop.context
        conversation = context.conversation
        turn = context.turn
        passages_before = dict(conversation.passages)
        sources_before = list(conversation.sources)
        if not conversation.turns:
            conversation.title = _title(turn.question)
        try:
            conversation.turns.append(turn)
            conversation.model = turn.model
            conversation.updated = now()
            self.conversations.save(conversation)
            loop.run()
            loop.watcher.stop.check()
        except BaseException as error:
            for undo in reversed(context.undo):
                undo()
            conversation.passages = passages_before
            conversation.sources = sources_before
            if isinstance(error, Exception) and not isinstance(error, WithheldError | UnreachableError):
                cause = loop.gateway.redactor.explain("The answer", error)
                conversation.turns[-1] = Turn(question=turn.question, model=turn.model, local=turn.local, error=cause)
                raise JarvisError(cause) from None
            conversation.turns = [other for other in conversation.turns if other is not turn]
            raise
        finally:
            self.conversations.save(conversation)


def checked_question(typed: str) -> str:
    if len(typed) > MAX_CHARACTERS:
        raise UsageError(f"A message can have {MAX_CHARACTERS:,} characters. Add a longer text to the library.")
    question = printable(typed).strip()
    if not question:
        raise UsageError("The question is empty.")
    return question


def _open_confirmation(conversation: Conversation, request_id: str) -> Confirmation | None:
    for turn in conversation.turns:
        for confirmation in turn.confirmations:
            if confirmation.state == "asked" and confirmation.request.id == request_id:
                return confirmation
    return None


def _title(question: str) -> str:
    title = one_line(question)
    return title if len(title) <= _TITLE_LENGTH else title[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"
