"""What an Obsidian vault's own settings say to leave out."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Vault:
    root: str
    templates: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()

    def skip_reason(self, path: str, *, is_folder: bool) -> str | None:
        """The rule that leaves `path` out, if any."""
        relative = path[len(self.root) + 1 :]
        if is_folder:
            relative += "/"
        if any(relative.lower().startswith(f"{folder.lower()}/") for folder in self.templates):
            return "it is the vault's templates folder"
        rule = next((rule for rule in self.excluded if _matches(rule, relative)), None)
        return f"it matches `{rule}` in the vault's Excluded files" if rule else None


def vault_at(folder: str, names: list[str]) -> Vault | None:
    """The vault whose root is `folder`, given the names in it. Its settings folder may have been renamed."""
    config = _settings_folder(folder, names)
    if config is None:
        return None
    templates = (
        _setting(config / "templates.json", "folder"),
        _setting(config / "plugins/templater-obsidian/data.json", "templates_folder"),
    )
    excluded = _setting(config / "app.json", "userIgnoreFilters")
    if not isinstance(excluded, list):
        excluded = []
    return Vault(
        folder,
        tuple(name.strip("/") for name in templates if isinstance(name, str) and name.strip("/")),
        tuple(rule for rule in excluded if rule and isinstance(rule, str)),
    )


def vault_above(path: str) -> Vault | None:
    """The innermost vault that holds this path."""
    for parent in Path(path).parents:
        if os.path.isdir(parent / ".obsidian"):
            return vault_at(str(parent), [".obsidian"])
    return None


def _settings_folder(folder: str, names: list[str]) -> Path | None:
    if ".obsidian" in names:
        return Path(folder, ".obsidian")
    hidden = (Path(folder, name) for name in names if name.startswith("."))
    return next((path for path in hidden if os.path.exists(path / "app.json")), None)


def _setting(path: Path, key: str) -> Any:
    try:
        return json.loads(path.read_bytes()).get(key)
    except (OSError, ValueError, AttributeError):
        return None


def _matches(rule: str, path: str) -> bool:
    """Apply one of Obsidian's Excluded files: a regular expression between slashes, or else a prefix of the path."""
    if len(rule) > 2 and rule[0] == rule[-1] == "/":
        try:
            return re.search(rule[1:-1], path, re.I) is not None
        except re.error:
            return False
    return path.lower().startswith(rule.lower())
