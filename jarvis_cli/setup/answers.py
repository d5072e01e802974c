"""What the person has chosen, by flags or at the prompts, and storing it. Nothing that was set before is taken away."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jarvis_core.errors import UsageError
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home, absolute
from jarvis_core.lists import distinct
from jarvis_core.llm.models import named_model
from jarvis_core.model.sources import Source, listed_sources
from jarvis_core.settings.editing import write_settings
from jarvis_core.settings.loading import InvalidSettingsError, load_settings, validate
from jarvis_core.settings.model import Feeds, Settings, value_of
from jarvis_core.settings.typed_paths import existing_path, source_at, typed_path
from jarvis_pipeline.fetch.bibliographies.imports import load_import
from jarvis_pipeline.store.choices import changing_choices

_FEED_SETTINGS = {f"digest.{name}" for name in Feeds.model_fields}


@dataclass
class Answers:
    """Each method checks its answer at once, and `save` stores them all, so a wrong one changes nothing."""

    home: Home
    settings: Settings
    """As they were before."""
    sources: list[Source] = field(default_factory=list)
    changes: dict[str, Any] = field(default_factory=dict)

    def reads(self, path: Path) -> bool:
        known = [source.path for source in listed_sources(self.home, self.settings)]
        known += [source.path for source in self.sources]
        return os.path.realpath(path) in map(os.path.realpath, known)

    def has_sources(self) -> bool:
        return bool(self.sources or "chat.vault_path" in self.changes or listed_sources(self.home, self.settings))

    def add_source(self, typed: str) -> None:
        source = source_at(self.home, _path(typed))
        if source.kind != "folder" and (problem := load_import(self.home.create(), source).problem):
            raise UsageError(problem)
        if not self.reads(Path(source.path)):
            self.sources.append(source)

    def add_vault(self, typed: str) -> None:
        source = source_at(self.home, _path(typed))
        if source.kind != "folder":
            raise UsageError(f"{source.path} is not a vault. Give the folder that holds your notes.")
        if self.reads(Path(source.path)) or self.changes.get("chat.vault_path") == source.path:
            return
        if self.settings.chat.vault_path or "chat.vault_path" in self.changes:
            self.sources.append(source)
        else:
            self.changes["chat.vault_path"] = source.path

    def add_private_folder(self, typed: str) -> None:
        """A name stands for every folder of that name."""
        folder = typed_path(typed)
        self.extend("chat.private_vault_dirs", [str(absolute(folder)) if folder.startswith(("./", "../")) else folder])

    def choose_model(self, spec: str) -> None:
        model = named_model(self.settings, spec)
        self.changes |= {"chat.provider": model.provider, f"chat.{model.provider}_model": model.name}

    def extend(self, key: str, typed: str | list[str]) -> None:
        """Add to a setting that is a list. Text is split as `config set` splits it. A feed turns the digest on."""
        try:
            entries = value_of(validate({key: typed}, "Not set"), key)
        except InvalidSettingsError as error:
            raise UsageError(str(error)) from None
        self.changes[key] = distinct([*self.changes.get(key, value_of(self.settings, key)), *entries])
        if entries and key in _FEED_SETTINGS:
            self.changes["digest.enabled"] = True

    def save(self) -> Settings:
        # The settings go first, so that a running `watch` knows what is private before it reads a new source.
        with lock(self.home, "config"):
            write_settings(self.home, self.changes, validate(self.changes, "Not set"))
        with changing_choices(self.home) as choices:
            for source in self.sources:
                choices.remember(source)
        return load_settings(self.home)


def _path(typed: str) -> Path:
    if not typed.strip():
        raise UsageError("The path is empty. Name a folder.")
    return existing_path(str(absolute(typed_path(typed))))
