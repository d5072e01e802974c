"""The answers that are being written. Each has a thread, so it goes on whatever the browser does."""

import threading
from dataclasses import dataclass, field

from jarvis_core.errors import JarvisError
from jarvis_core.llm.cancellation import Stop, Stopped
from jarvis_core.llm.errors import UnreachableError, WithheldError
from jarvis_core.privacy.redaction import Redactor
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.assistant import Assistant, checked_question
from jarvis_query.chat.conversation import Conversation

_STOP_SECONDS = 30


@dataclass(frozen=True)
class FailedTurn:
    """Why a turn left nothing behind."""

    kind: str
    """`stopped`, `withheld`, `unreachable` or `failed`."""
    question: str
    message: str = ""
    local_model: str | None = None


@dataclass
class RunningTurn:
    question: str
    model: str | None
    text: str = ""
    activity: list[str] = field(default_factory=list)
    stop: Stop = field(default_factory=Stop)
    done: threading.Event = field(default_factory=threading.Event)
    failure: FailedTurn | None = None


class Turns:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant, self._lock = assistant, threading.Lock()
        self._latest: dict[str, RunningTurn] = {}

    def latest(self, conversation_id: str) -> RunningTurn | None:
        return self._latest.get(conversation_id)

    def busy(self) -> set[str]:
        return {name for name, running in list(self._latest.items()) if not running.done.is_set()}

    def start(self, conversation: Conversation, question: str) -> None:
        running = RunningTurn(checked_question(Redactor(self._assistant.home).text(question)), conversation.model)
        with self._lock:
            if conversation.id in self.busy():
                raise JarvisError("That conversation is in the middle of an answer. Wait for it, or stop it.")
            self._latest[conversation.id] = running
        threading.Thread(target=self._run, args=[conversation, running], daemon=True).start()

    def stop(self, conversation_id: str) -> None:
        """Returns once the turn is rolled back, or has turned out to be complete."""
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

    def _run(self, conversation: Conversation, running: RunningTurn) -> None:
        watcher = Watcher(lambda text: setattr(running, "text", text), running.activity.append, running.stop)
        try:
            self._assistant.answer(conversation, running.question, watcher)
        except Stopped:
            running.failure = FailedTurn("stopped", running.question)
        except WithheldError as error:
            local = self._assistant.gateway().local_model()
            running.failure = FailedTurn("withheld", running.question, str(error), local.spec if local else None)
        except Exception as error:  # Whatever it is, the browser is waiting to be told.
            cause = Redactor(self._assistant.home).explain("The answer", error)
            if not (conversation.turns and conversation.turns[-1].error == cause):
                running.failure = FailedTurn(
                    "unreachable" if isinstance(error, UnreachableError) else "failed", running.question, cause
                )
        finally:
            running.done.set()
