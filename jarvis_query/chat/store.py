"""Conversations on disk, one JSON file each."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from filelock import Timeout

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.files import adapter, is_dated_name, write_bytes
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable, relative, write_portable
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.text.strings import one_line
from jarvis_query.chat.conversation import Conversation
from jarvis_query.evidence.citations import rechecked

TITLE_LENGTH = 120


class Conversations:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._folder = home.user / "conversations"

    def path(self, conversation_id: str) -> Path:
        if not is_dated_name(conversation_id):
            raise UsageError("That is not the id of a conversation.")
        return self._folder / f"{conversation_id}.json"

    def all(self) -> list[Conversation]:
        """Every conversation, pinned ones first and then the latest. The objects are cached, so change none."""
        found = []
        for path in self._folder.glob("*.json"):
            # Other programs leave conflict copies and `._` files here, under names that are no ids.
            if not is_dated_name(path.stem):
                continue
            try:
                status = path.stat()
                found.append(_cached(self._home.root, path, status.st_mtime_ns, status.st_ino))
            except FileNotFoundError:
                continue
            except JarvisError as error:
                logging.getLogger("jarvis").warning(str(error))
        started = [conversation for conversation in found if conversation.turns]
        return sorted(started, key=lambda conversation: (conversation.pinned, conversation.updated), reverse=True)

    def load(self, conversation_id: str) -> Conversation:
        conversation = read_portable(self._home.root, self.path(conversation_id), Conversation, Conversation())
        if conversation.id != conversation_id:
            raise JarvisError("There is no such conversation. It may have been deleted.")
        for turn in conversation.turns:
            if turn.answer:
                turn.answer, turn.citations = rechecked(turn.answer, turn.citations)
        return conversation

    def find(self, name: str) -> Conversation:
        """The conversation that `name` means: its id, a unique part of its id or title, or `last`."""
        found = _matching(self.all(), name)
        if len(found) != 1:
            problem = f"{len(found)} conversations match" if found else "No conversation matches"
            raise JarvisError(f"{problem} `{name}`. `jarvis conversations` lists their ids.")
        return self.load(found[0].id)

    @contextmanager
    def editing(self, conversation_id: str) -> Iterator[Conversation]:
        with lock(self._home, "conversations"):
            conversation = self.load(conversation_id)
            yield conversation
            write_portable(self._home.root, self.path(conversation_id), conversation)

    def save(self, conversation: Conversation) -> None:
        """Write the conversation, or delete its file if it has no turns. The caller holds `busy`.

        A title or pin that was set meanwhile is kept.
        """
        with lock(self._home, "conversations"):
            path = self.path(conversation.id)
            stored = read_portable(self._home.root, path, Conversation, conversation)
            conversation.title = stored.title
            conversation.pinned = stored.pinned
            conversation.private |= stored.private
            if conversation.turns:
                # A model can repeat a key in its reply, or in a call's arguments.
                content = adapter(Conversation).dump_json(conversation, indent=1).decode()
                write_bytes(path, relative(Redactor(self._home).text(content).encode(), self._home.root))
            else:
                path.unlink(missing_ok=True)

    def rename(self, conversation_id: str, title: str) -> None:
        if not one_line(title):
            raise UsageError("A title cannot be empty.")
        with self.editing(conversation_id) as conversation:
            conversation.title = one_line(title)[:TITLE_LENGTH]

    def delete(self, conversation_id: str) -> None:
        with self.busy(conversation_id):
            self.path(conversation_id).unlink(missing_ok=True)

    @contextmanager
    def busy(self, conversation_id: str) -> Iterator[None]:
        try:
            held = lock(self._home, f"conversation-{self.path(conversation_id).stem}").acquire(timeout=0.5)
        except Timeout:
            raise JarvisError("That conversation is in the middle of an answer. Wait for it, or stop it.") from None
        with held:
            yield


def _matching(known: list[Conversation], name: str) -> list[Conversation]:
    if name == "last" and known:
        return [max(known, key=lambda conversation: conversation.updated)]
    folded = name.casefold()
    exact = [found for found in known if name == found.id or folded == found.title.casefold()]
    return exact or [found for found in known if name in found.id or folded in found.title.casefold()]


@lru_cache(maxsize=2000)
def _cached(root: Path, path: Path, *stamp: int) -> Conversation:
    return read_portable(root, path, Conversation, Conversation())
