"""Reading and editing prompts. The text to work on is added after a prompt, so no edit can leave it out."""

from pathlib import Path

from jarvis_core.errors import UnreadableError, UsageError
from jarvis_core.home.files import write_bytes
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.llm.prompts.history import History, require_unchanged
from jarvis_core.text.notes import decode

EDITABLE = {
    "system": "How the chat behaves.",
    "summary": "How a paper is summarised.",
    "scoring": "How the digest's judge scores a preprint.",
}


def default_prompt(name: str) -> str:
    return Path(__file__).with_name(f"{name}.md").read_text(encoding="utf-8").strip()


class Prompts:
    """The prompts that the user can edit.

    The user's copy exists only once it is edited, so that an unedited prompt follows upgrades.
    """

    def __init__(self, home: Home) -> None:
        self._home = home

    def path(self, name: str) -> Path:
        if name not in EDITABLE:
            raise UsageError(f"There is no prompt `{name}`. The prompts are {', '.join(EDITABLE)}.")
        return self._home.user / "prompts" / f"{name}.md"

    def read(self, name: str) -> str:
        try:
            text, _ = decode(self.path(name).read_bytes())
            return text.strip() or default_prompt(name)
        except FileNotFoundError:
            return default_prompt(name)
        except UnreadableError as error:
            raise UnreadableError(f"The prompt {self.path(name)} cannot be used: {error}") from error

    def is_edited(self, name: str) -> bool:
        return self.read(name) != default_prompt(name)

    def history(self, name: str) -> History:
        return History(self._home, self.path(name).stem)

    def write(self, name: str, text: str, based_on: str | None = None) -> None:
        """Replace a prompt. With `based_on`, one that has changed since the writer read it is refused."""
        path = self.path(name)
        content = f"{text.strip()}\n".encode(errors="replace")
        with lock(self._home, "prompts"):
            self._require_unchanged(name, based_on)
            self._add_to_history(name, path)
            self.history(name).keep(content)
            write_bytes(path, content)

    def revert(self, name: str, based_on: str | None = None) -> None:
        """Go back to the shipped prompt. The last edit stays beside it, in case the revert was a slip."""
        path = self.path(name)
        reverted = path.with_suffix(".md.reverted")
        with lock(self._home, "prompts"):
            self._require_unchanged(name, based_on)
            if path.exists():
                self._add_to_history(name, reverted)
                path.replace(reverted)

    def prepare_for_editor(self, name: str) -> Path:
        """The user's copy, made if there is none, once its present text is in the history."""
        path = self.path(name)
        with lock(self._home, "prompts"):
            self._add_to_history(name, path)
            if not path.exists():
                write_bytes(path, f"{default_prompt(name)}\n".encode())
        return path

    def _require_unchanged(self, name: str, based_on: str | None) -> None:
        # Without `based_on`, even a prompt that cannot be read can be replaced.
        if based_on is not None:
            require_unchanged(f"The {name} prompt", self.read(name), based_on)

    def _add_to_history(self, name: str, path: Path) -> None:
        if path.exists():
            self.history(name).keep(path.read_bytes())
