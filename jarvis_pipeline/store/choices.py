"""What the user has told the library: its sources, additions, edits and removals."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable, write_portable
from jarvis_core.lists import distinct
from jarvis_core.model.sources import Source, choices_file, sources_in_settings
from jarvis_core.settings.model import Settings
from jarvis_pipeline.store.records import Reference

CLEARED = [""]
"""The edit of a field that is to stay empty, whatever its sources say."""


@dataclass(frozen=True, kw_only=True)
class Addition:
    at: float
    file: str | None = None
    """A user's file, or a download's name inside `user/downloads`."""
    url: str | None = None
    reference: Reference | None = None
    figures: bool = False
    automatic: bool = False
    """Whether the digest added it, and not the user."""
    summary: str | None = None
    private_at: float = 0
    """When it was added with `--private`, if it was."""


@dataclass
class Choices:
    sources: list[Source] = field(default_factory=list)
    additions: dict[str, Addition] = field(default_factory=dict)
    edits: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By `doc_id`, then by field. An empty list takes back an edit that was made under a former id."""
    removals: dict[str, float] = field(default_factory=dict)
    """When each `doc_id` was removed. A later addition brings it back."""

    def remember(self, source: Source) -> None:
        if source not in self.sources:
            self.sources.append(source)

    def edits_of(self, doc_ids: list[str]) -> dict[str, list[str]]:
        """Merge the edits made under each of a document's ids. Those under a later id win."""
        edits: dict[str, list[str]] = {}
        for doc_id in doc_ids:
            edits |= self.edits.get(doc_id, {})
        return {name: values for name, values in edits.items() if values}

    def all_sources(self, settings: Settings) -> list[Source]:
        return distinct([*self.sources, *sources_in_settings(settings).values()])


def load_choices(home: Home) -> Choices:
    return read_portable(home.root, choices_file(home), Choices, Choices())


@contextmanager
def changing_choices(home: Home) -> Iterator[Choices]:
    """Yield the user's choices under a lock, and save them if the block succeeds."""
    with lock(home, "choices"):
        choices = load_choices(home)
        yield choices
        write_portable(home.root, choices_file(home), choices)
