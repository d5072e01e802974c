"""Reading and editing prompts. The material follows a prompt, so no edit can leave it out."""

from pathlib import Path

from jarvis_core.errors import UnreadableError, UsageError
from jarvis_core.files import write_bytes
from jarvis_core.home import Home
from jarvis_core.notes import decode

EDITABLE = {
    "system": "How the chat behaves.",
    "summary": "How a paper is summarised.",
    "scoring": "How the digest's judge scores a preprint.",
}


def shipped(name: str) -> str:
    return Path(__file__).with_name(f"{name}.md").read_text(encoding="utf-8").strip()


class Prompts:
    """The user's copy exists only once it is edited, so that an unedited prompt follows upgrades."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def path(self, name: str) -> Path:
        if name not in EDITABLE:
            raise UsageError(f"There is no prompt `{name}`. The prompts are {', '.join(EDITABLE)}.")
        return self._home.user / "prompts" / f"{name}.md"

    def read(self, name: str) -> str:
        try:
            return decode(self.path(name).read_bytes())[0].strip() or shipped(name)
        except FileNotFoundError:
            return shipped(name)
        except UnreadableError as error:
            raise UnreadableError(f"The prompt {self.path(name)} cannot be used: {error}") from error

    def is_edited(self, name: str) -> bool:
        return self.read(name) != shipped(name)

    def write(self, name: str, text: str) -> None:
        self._home.create()
        write_bytes(self.path(name), f"{text.strip()}\n".encode())

    def revert(self, name: str) -> None:
        """The last edit stays beside it, in case the revert was a slip."""
        if (path := self.path(name)).exists():
            path.replace(path.with_suffix(".md.reverted"))
