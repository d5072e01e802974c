"""The folders and bibliographies that a sync reads. The pipeline stores them, and both sides list them."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable
from jarvis_core.lists import distinct
from jarvis_core.settings.model import Settings

DEFAULT_ZOTERO = "zotero"
"""The target of a request to add the Zotero library that Zotero's own preferences name."""


@dataclass(frozen=True)
class Source:
    kind: str
    """`folder`, `zotero`, or the name of a bibliography's format."""
    path: str


@dataclass(frozen=True)
class ListedSource:
    """One row of `jarvis sources`."""

    kind: str
    path: str
    present: bool
    from_settings: bool


@dataclass
class _StoredSources:
    """The one part of the user's choices that the read side needs."""

    sources: list[Source] = field(default_factory=list)


def choices_file(home: Home) -> Path:
    return home.user / "library.json"


def sources_in_settings(settings: Settings) -> dict[str, Source]:
    """The folders that settings name, by the setting's key."""
    folders = {"sync.pdf_watch_dir": settings.sync.pdf_watch_dir, "chat.vault_path": settings.chat.vault_path}
    return {key: Source("folder", str(path)) for key, path in folders.items() if path}


def listed_sources(home: Home, settings: Settings) -> list[ListedSource]:
    stored = read_portable(home.root, choices_file(home), _StoredSources, _StoredSources()).sources
    return [
        ListedSource(source.kind, source.path, present=os.path.exists(source.path), from_settings=source not in stored)
        for source in distinct([*stored, *sources_in_settings(settings).values()])
    ]
