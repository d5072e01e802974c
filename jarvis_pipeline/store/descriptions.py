"""What models have written about papers. It may have been paid for, so it is kept with the user's data."""

from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.home.files import read_json, stored_files, write_json
from jarvis_core.home.paths import Home
from jarvis_pipeline.store.records import Metadata


@dataclass
class Caption:
    page: int
    box: list[int]
    text: str
    """Empty if the model gave none."""


@dataclass
class Description:
    private: bool = False
    metadata: Metadata | None = None
    summary: str | None = None
    captions: list[Caption] = field(default_factory=list)
    done: dict[str, str] = field(default_factory=dict)
    """The model that did each task."""
    failed: dict[str, str] = field(default_factory=dict)
    """The reason for each task that failed."""


class Descriptions:
    """One file per `content_hash`, so that highlighting, renaming or copying a paper costs no second call."""

    def __init__(self, home: Home) -> None:
        self._folder = home.user / "descriptions"

    def all(self) -> dict[str, Description]:
        return {content_hash: self.load(content_hash) for content_hash in self.content_hashes()}

    def content_hashes(self) -> list[str]:
        return [path.stem for path in self._files()]

    def load(self, content_hash: str) -> Description:
        """Read one description. A damaged file is an error, since treating it as empty would pay for it again."""
        return read_json(self._folder / f"{content_hash}.json", Description, Description())

    def save(self, content_hash: str, description: Description) -> None:
        write_json(self._folder / f"{content_hash}.json", description)

    def stamps(self) -> list[tuple[str, int]]:
        return [(path.name, path.stat().st_mtime_ns) for path in self._files()]

    def _files(self) -> list[Path]:
        return stored_files(self._folder, "*.json")
