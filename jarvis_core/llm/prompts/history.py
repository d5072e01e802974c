"""Earlier texts of the prompts and of the response style, so that no save loses another writer's words."""

import datetime
from pathlib import Path

from jarvis_core.errors import StaleError
from jarvis_core.home.files import checksum_of, stored_files, write_bytes
from jarvis_core.home.paths import Home


def text_hash(text: str) -> str:
    """What a writer passes back as `based_on`, to say which text it has seen."""
    return checksum_of(text.encode())


def require_unchanged(what: str, current: str, based_on: str | None) -> None:
    if based_on is not None and based_on != text_hash(current):
        raise StaleError(f"{what} has changed elsewhere since you opened it. Nothing was overwritten.")


class History:
    """The earlier texts of one prompt.

    Writers keep the text that they replace, and also their own, which an editor may overwrite without telling us.
    """

    def __init__(self, home: Home, name: str) -> None:
        self._folder = home.user / "prompts" / "history" / name

    def files(self) -> list[Path]:
        """One file for each kept text, oldest first."""
        return stored_files(self._folder, "*.md")

    def keep(self, content: bytes) -> None:
        files = self.files()
        latest = files[-1].read_bytes() if files else None
        if content.strip() and content != latest:
            now = datetime.datetime.now(datetime.UTC)
            write_bytes(self._folder / f"{now:%Y-%m-%dT%H%M%S.%fZ}.md", content)
