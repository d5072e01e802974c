"""Getting one answer out of a model: by a loop of tool calls, or by retrieving first for a model without tools."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from jarvis_core.llm.cancellation import Stop
from jarvis_core.llm.errors import BadReplyError, NoToolsError
from jarvis_core.llm.gateway import CallContext, Gateway
from jarvis_core.llm.models import Model
from jarvis_core.llm.transcript import Message, Prompt, ToolCall, as_data
from jarvis_core.text.strings import one_line, printable
from jarvis_query.chat.prompt import compact, history, needs_compaction, system_prompt
from jarvis_query.chat.tools.context import ToolContext
from jarvis_query.chat.tools.tool import Tool, run_call
from jarvis_query.evidence.citations import check_answer, settled

MAX_ROUNDS = 12
_FOLLOW_UP_WORDS = 6
_HOW_TO_CITE = "Answer from the passages above. End each sentence with the id of its passage in brackets, as in [P1]."


@dataclass(frozen=True)
class Watcher:
    on_text: Callable[[str], None] = lambda text: None
    """Is called with the whole answer so far. Each value extends the one before."""
    on_activity: Callable[[str], None] = lambda text: None
    stop: Stop = field(default_factory=Stop)


@dataclass
class AnswerLoop:
    context: ToolContext
    gateway: Gateway
    model: Model
    tools: Sequence[Tool]
    watcher: Watcher
    _text: str = ""

    def run(self) -> None:
        conversation = self.context.conversation
        turn = self.context.turn
        if needs_compaction(conversation, self.gateway.settings.chat, tools=self.model.tools):
            self._report_activity("Summarising the earlier turns")
            # The question can be answered without a summary, and the next turn asks for one again.
            with suppress(BadReplyError):
                compact(conversation, self.gateway, self.model, self._call_context("compaction"))
        try:
            messages = self._with_tools() if self.model.tools else self._without_tools()
        except NoToolsError as error:
            self.context.tell(f"{error} Without tools, the answer rests on one search.")
            messages = self._without_tools()
        checked = check_answer(self._clean(self._text), conversation.passages)
        if not (checked.text or turn.confirmations or turn.drafts):
            raise BadReplyError(f"{self.model.spec} gave an empty answer. Try again, or use another model.")
        turn.answer = checked.text
        turn.citations = checked.citations
        turn.dropped = checked.dropped
        turn.messages = [replace(message, reasoning=[]) for message in messages]
        if checked.dropped:
            self.context.tell(f"Dropped citations of passages that were never retrieved: {', '.join(checked.dropped)}.")
        if not (checked.citations or turn.confirmations or turn.drafts):
            self.context.tell("This answer cites nothing in the library.")

    def _with_tools(self) -> list[Message]:
        messages = [Message(role="user", text=self.context.turn.question)]
        # Read once: a provider signs its reasoning over everything before it.
        start = replace(self._prompt(tools=True), tools=[tool.definition for tool in self.tools])
        for rounds_left in reversed(range(MAX_ROUNDS)):
            reply = self._call(start, messages)
            messages.append(reply)
            if not reply.calls:
                return messages
            for call in reply.calls:
                if rounds_left > 1:
                    messages.append(self._run_tool(call))
                else:
                    messages.append(Message(role="tool", text="No more tools. Answer now.", answers=call, failed=True))
        raise BadReplyError(f"{self.model.spec} was still calling tools after {MAX_ROUNDS} rounds. Ask for less.")

    def _without_tools(self) -> list[Message]:
        question = self.context.turn.question
        earlier = self.context.conversation.turns[-2:-1]
        # "And in mice?" finds nothing by itself.
        topic = [turn.question for turn in earlier if len(question.split()) <= _FOLLOW_UP_WORDS]
        found = self._run_tool(ToolCall("", "search", {"query": " ".join([*topic, question])}))
        text = f"{as_data('Nothing was found.') if found.failed else found.text}\n\n{_HOW_TO_CITE}\n\n{question}"
        messages = [Message(role="user", text=text)]
        return [*messages, replace(self._call(self._prompt(tools=False), messages), calls=[])]

    def _prompt(self, *, tools: bool) -> Prompt:
        system = system_prompt(self.context.library.home, self.gateway.settings.chat, self.context.conversation)
        return Prompt(system=system, messages=history(self.context.conversation, tools=tools))

    def _call(self, start: Prompt, messages: list[Message]) -> Message:
        self._text = self._text.rstrip() + "\n\n"
        call_context = replace(self._call_context("chat"), on_text=self._write)
        reply = self.gateway.call(self.model, replace(start, messages=start.messages + messages), call_context)
        self.context.turn.served = reply.served if reply.served != self.model.spec else None
        if reply.stop == "length":
            self.context.tell("The answer was cut off at the model's length limit.")
            # A call that was cut off may be complete as JSON and wrong all the same.
            return replace(reply.message, calls=[])
        return reply.message

    def _run_tool(self, call: ToolCall) -> Message:
        self.watcher.stop.check()
        given = [value for value in (call.arguments or {}).values() if value not in (None, "")]
        arguments = ", ".join(one_line(str(value))[:80] for value in given)
        action = one_line(call.name).replace("_", " ").capitalize()
        self._report_activity(": ".join(part for part in (action, arguments) if part))
        return run_call(self.tools, self.context, call, self.gateway.redactor)

    def _call_context(self, purpose: str) -> CallContext:
        conversation = self.context.conversation
        return CallContext(
            purpose=purpose,
            sources=conversation.sources,
            conversation=conversation.id,
            stop=self.watcher.stop,
            on_usage=conversation.count,
        )

    def _write(self, piece: str) -> None:
        self._text += piece
        shown = settled(self._clean(self._text), self.context.conversation.passages)
        self.watcher.on_text(self.gateway.redactor.without_unfinished(shown))

    def _clean(self, text: str) -> str:
        return self.gateway.redactor.text(printable(text))

    def _report_activity(self, activity: str) -> None:
        activity = self._clean(activity)
        self.context.turn.activity.append(activity)
        self.watcher.on_activity(activity)
