"""One turn at the terminal, with what may follow it: the offer of a local model, and confirmations."""

import sys

from jarvis_core.errors import JarvisError
from jarvis_core.llm.errors import UnreachableError, WithheldError
from jarvis_core.process.commands import print_json, warn
from jarvis_query.chat.assistant import Assistant
from jarvis_query.chat.conversation import Conversation, Turn
from jarvis_query.cli.screen import Screen
from jarvis_query.cli.styles import print_hit
from jarvis_query.library import Library
from jarvis_query.search.query import parse_query

SETUP = (
    "For answers, install Ollama from https://ollama.com and run `ollama pull qwen3:8b`, or name a cloud model: "
    "--model anthropic:claude-sonnet-5-6, with ANTHROPIC_API_KEY set."
)
_PASSAGES = 5


class Dialogue:
    def __init__(self, library: Library, spec: str | None) -> None:
        self.assistant = Assistant(library)
        self.conversation = Conversation(model=spec)
        self.can_ask = sys.stdin.isatty()

    def ask_once(self, question: str, *, as_json: bool) -> None:
        try:
            turn = self.turn(question, quiet=as_json)
        except UnreachableError as error:
            return self.show_passages(question, error, as_json=as_json)
        if as_json:
            shown = {name: getattr(turn, name) for name in ("answer", "citations", "dropped", "notices", "local")}
            more = {"conversation": self.conversation.id, "usage": self.conversation.usage, "passages": []}
            print_json(shown | {"model": turn.served or turn.model} | more)
        return None

    def turn(self, question: str, *, quiet: bool = False) -> Turn:
        screen = Screen(quiet=quiet)
        try:
            with screen.watching() as watcher:
                turn = self.assistant.answer(self.conversation, question, watcher)
        except WithheldError as error:
            self._go_local(error)
            return self.turn(question, quiet=quiet)
        screen.finish(turn)
        for asked in turn.confirmations:
            warn(f"The model asks: {asked.description}")
            confirmed = self._agrees("Do it?")
            self.assistant.decide(self.conversation.id, asked.request.id, confirmed=confirmed)
            warn("Requested. A sync is applying it." if confirmed else "Not confirmed, so nothing was changed.")
        return turn

    def show_passages(self, question: str, error: JarvisError, *, as_json: bool = False) -> None:
        hits = self.assistant.library.search(question, _PASSAGES, rerank=True)
        heading = "Meanwhile, these are the best passages." if hits else ""
        warn(f"{error}\n{SETUP}\n{heading}")
        if as_json:
            empty: dict[str, object] = {"answer": None, "model": None, "local": None, "conversation": None, "usage": {}}
            return print_json(empty | {"citations": [], "dropped": [], "notices": [str(error)], "passages": hits})
        for number, hit in enumerate(hits, 1):
            print_hit(number, hit, parse_query(question).keywords)
        return None

    def _go_local(self, error: WithheldError) -> None:
        local = self.assistant.gateway().local_model()
        if not local:
            raise JarvisError(f"{error} A local model could answer: start Ollama, and use --model ollama.")
        if not self.can_ask:
            raise JarvisError(f"{error} The local model can answer: use --model {local.spec}.")
        warn(str(error))
        if not self._agrees(f"Ask the local model, {local.spec}, instead?"):
            raise JarvisError("The question was not answered.")
        self.conversation.model = local.spec

    def _agrees(self, question: str) -> bool:
        if not self.can_ask:
            return False
        print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")
