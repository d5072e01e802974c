"""The chat loop and its commands."""

import re
import sys
from collections.abc import Callable

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.llm.errors import UnreachableError
from jarvis_core.process.commands import say, warn
from jarvis_query.chat.conversation import Conversation
from jarvis_query.cli.conversation_commands import print_conversations
from jarvis_query.cli.dialogue import Dialogue
from jarvis_query.cli.screen import Screen, print_sources
from jarvis_query.cli.styles import bold
from jarvis_query.library import Library

_HISTORY = 200


class ChatLoop(Dialogue):
    def __init__(self, library: Library, spec: str | None, resume: str | None) -> None:
        super().__init__(library, spec)
        self.can_ask = True
        self._commands: dict[str, Callable[[str], None]] = {
            "model": self._model,
            "sources": self._sources,
            "cost": self._cost,
            "new": self._new,
            "resume": self._resume,
            "help": self._help,
        }
        if resume:
            self._resume(resume)
            self.conversation.model = spec or self.conversation.model

    def run(self) -> None:
        read = self._reader()
        try:
            self._model("")
        except UsageError:
            raise
        except JarvisError as error:
            warn(str(error))
        warn("/help lists the commands. Ctrl-C stops an answer, and Ctrl-D leaves.")
        while True:
            try:
                line = read().strip()
                if line in ("/quit", "/exit"):
                    return
                self._handle(line)
            except EOFError:
                return
            except KeyboardInterrupt:
                warn("Stopped.")
            except JarvisError as error:
                warn(str(error))

    def _handle(self, line: str) -> None:
        if command := re.fullmatch(r"/([a-z]+)(?:\s+(.*))?", line, re.S):
            if command[1] not in self._commands:
                raise UsageError(f"There is no command /{command[1]}. /help lists them.")
            self._commands[command[1]](command[2] or "")
        elif line:
            try:
                self.turn(line)
            except UnreachableError as error:
                self.show_passages(line, error)
            say()

    def _reader(self) -> Callable[[], str]:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            return input
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.history import InMemoryHistory

        # From the conversations, so that deleting one leaves no copy of its questions.
        turns = [turn for conversation in self.assistant.conversations.all() for turn in conversation.turns]
        turns.sort(key=lambda turn: turn.at)
        session: PromptSession[str] = PromptSession(
            history=InMemoryHistory([turn.question for turn in turns[-_HISTORY:]]),
            completer=WordCompleter([f"/{name}" for name in (*self._commands, "quit")], sentence=True),
            complete_while_typing=False,
        )
        return lambda: session.prompt("private › " if self.conversation.private else "› ")

    def _model(self, spec: str) -> None:
        """[SPEC]  Show the model, or change it."""
        model = self.assistant.model_for(self.conversation, spec)
        self.conversation.model = model.spec
        warn(f"Model: {model.spec} ({'local' if model.local else 'cloud: it gets public material only'})")

    def _sources(self, _: str) -> None:
        """Show the passages that the last answer cites."""
        if not (self.conversation.turns and self.conversation.turns[-1].citations):
            raise JarvisError("The last answer cites nothing.")
        print_sources(self.conversation.turns[-1], whole=True)

    def _cost(self, _: str) -> None:
        """Show the tokens used, and any cost that the provider reported."""
        for spec, used in self.conversation.usage.items():
            cost = "no cost reported" if used.cost is None else f"${used.cost:.4f}"
            say(f"{spec}: {used.input_tokens:,} in ({used.cached_tokens:,} cached), {used.output_tokens:,} out, {cost}")
        if not self.conversation.usage:
            say("Nothing has been used yet.")

    def _new(self, _: str) -> None:
        """Start a new conversation."""
        self.conversation = Conversation(model=self.conversation.model)

    def _resume(self, name: str) -> None:
        """[ID]  List the conversations, or go on with one."""
        if not name:
            return print_conversations(self.assistant.conversations.all())
        self.conversation = self.assistant.conversations.find(name)
        for turn in self.conversation.turns:
            print(bold(f"› {turn.question}"))
            if turn.answer is None:
                warn(turn.error or "It was interrupted.")
            else:
                Screen().finish(turn)
            say()
        return None

    def _help(self, _: str) -> None:
        """Show this list."""
        for name, command in self._commands.items():
            argument, _, meaning = (command.__doc__ or "").rpartition("  ")
            say(f"{f'/{name} {argument}':<15}{meaning}")
        say(f"{'/quit':<15}Leave.")
