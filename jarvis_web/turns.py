"""The answers that are being written. Each has a thread, so it goes on whatever the browser does."""

import threading
import time
from dataclasses import dataclass, field

from jarvis_core.errors import JarvisError
from jarvis_core.llm.cancellation import Stop, Stopped
from jarvis_core.llm.errors import UnreachableError, WithheldError
from jarvis_core.privacy.redaction import Redactor
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.assistant import Assistant, checked_question
from jarvis_query.chat.conversation import Conversation
from jarvis_web.messages import for_screen

_STOP_SECONDS = 30


@dataclass(frozen=True)
class FailedTurn:
    """Why a turn gave no answer."""

    kind: str
    """`stopped`, `withheld`, `unreachable` or `failed`."""
    question: str
    message: str = ""
    local_model: str | None = None
    kept: bool = False
    """Whether the conversation has the turn, with this error. Any other failure leaves nothing there."""
    at: float = field(default_factory=time.time)


@dataclass
class RunningTurn:
    question: str
    conversation: Conversation
    model: str | None
    text: str = ""
    activity: list[str] = field(default_factory=list)
    stop: Stop = field(default_factory=Stop)
    done: threading.Event = field(default_factory=threading.Event)
    failure: FailedTurn | None = None


class Turns:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._lock = threading.Lock()
        self._latest: dict[str, RunningTurn] = {}

    def latest(self, conversation_id: str) -> RunningTurn | None:
        return self._latest.get(conversation_id)

    def busy(self) -> set[str]:
        """The ids of the conversations that are in the middle of an answer."""
        # A copy, since another thread may start a turn meanwhile.
        latest = list(self._latest.items())
        return {conversation_id for conversation_id, running in latest if not running.done.is_set()}

    def start(self, conversation: Conversation, question: str) -> None:
        redacted = Redactor(self._assistant.home).text(question)
        running = RunningTurn(checked_question(redacted), conversation, conversation.model)
        with self._lock:
            if conversation.id in self.busy():
                raise JarvisError("That conversation is in the middle of an answer. Wait for it, or stop it.")
            self._latest[conversation.id] = running
        threading.Thread(target=self._run, args=[running], daemon=True).start()

    def stop(self, conversation_id: str) -> None:
        """Stop the conversation's turn, and wait until it is rolled back or has turned out to be complete."""
        if running := self.latest(conversation_id):
            running.stop.set()
            running.done.wait(_STOP_SECONDS)

    def forget(self, conversation_id: str) -> None:
        with self._lock:
            if conversation_id not in self.busy():
                self._latest.pop(conversation_id, None)

    def stop_all(self) -> None:
        for conversation_id in self.busy():
            self.stop(conversation_id)

    def _run(self, running: RunningTurn) -> None:
        try:
            self._answer(running)
        except Stopped:
            running.failure = FailedTurn("stopped", running.question)
        except Exception as error:  # Whatever it is, the browser is waiting to be told.
            running.failure = self._failure(running, error)
        finally:
            running.done.set()

    def _answer(self, running: RunningTurn) -> None:
        def set_text(text: str) -> None:
            running.text = text

        watcher = Watcher(set_text, running.activity.append, running.stop)
        try:
            self._assistant.answer(running.conversation, running.question, watcher)
        except WithheldError as error:
            local = self._assistant.gateway().local_model(running.stop)
            message = for_screen(self._assistant.home, str(error))
            running.failure = FailedTurn("withheld", running.question, message, local.spec if local else None)

    def _failure(self, running: RunningTurn, error: Exception) -> FailedTurn:
        home = self._assistant.home
        cause = Redactor.for_errors(home).explain("The answer", error)
        turns = running.conversation.turns
        kind = "unreachable" if isinstance(error, UnreachableError) else "failed"
        is_kept = bool(turns) and turns[-1].error == cause
        return FailedTurn(kind, running.question, for_screen(home, cause), kept=is_kept)
