"""Finding Zotero, Obsidian's vaults and Ollama's models on this machine."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import read_cached
from jarvis_core.home.paths import Home
from jarvis_core.llm.gateway import Gateway
from jarvis_core.llm.models import is_local, named_model
from jarvis_core.settings.model import Settings
from jarvis_pipeline.fetch.bibliographies.zotero_profile import find_database

_OBSIDIAN_FOLDERS = (
    ".config/obsidian",
    "Library/Application Support/obsidian",
    ".var/app/md.obsidian.Obsidian/config/obsidian",
    "snap/obsidian/current/.config/obsidian",
)
_USUAL_PLACES = ("*/.obsidian", "Documents/*/.obsidian")


@dataclass(frozen=True)
class Found:
    zotero: Path | None
    vaults: list[Path]
    models: list[str] | None
    """The SPEC of each chat model that Ollama runs on this machine, the best first. None if no Ollama answers."""

    def lines(self) -> list[str]:
        if self.models is None:
            ollama = "not running. Without a model, `ask` shows the best passages."
        else:
            ollama = ", ".join(self.models) or "running, with no local chat model. `ollama pull` gets one."
        return [
            f"Zotero:   {self.zotero or 'not found'}",
            f"Obsidian: {', '.join(map(str, self.vaults)) or 'no vault found'}",
            f"Ollama:   {ollama}",
        ]


@dataclass(frozen=True)
class _ListedVault:
    path: str = ""


@dataclass(frozen=True)
class _VaultList:
    """Obsidian's `obsidian.json`."""

    vaults: dict[str, _ListedVault] = field(default_factory=dict)


def discover(home: Home, settings: Settings) -> Found:
    return Found(_zotero(), _vaults(), _ollama_models(home, settings))


def _zotero() -> Path | None:
    try:
        return find_database(None)
    except JarvisError:
        return None


def _vaults() -> list[Path]:
    """Those that Obsidian lists, and then any in the usual places, as on a machine that they are only synced to."""
    folders = [Path.home() / folder for folder in _OBSIDIAN_FOLDERS]
    if config := os.environ.get("XDG_CONFIG_HOME"):
        folders.insert(0, Path(config, "obsidian"))
    vaults: list[Path] = []
    for folder in folders:
        listed = read_cached(folder / "obsidian.json", _VaultList, _VaultList()).vaults.values()
        # Obsidian keeps its own demonstration vault beside that file.
        vaults += [Path(vault.path) for vault in listed if vault.path and Path(vault.path).parent != folder]
    for place in _USUAL_PLACES:
        vaults += sorted(found.parent for found in Path.home().glob(place) if not found.parent.name.startswith("."))
    by_real_path: dict[str, Path] = {}
    for vault in filter(os.path.isdir, vaults):
        by_real_path.setdefault(os.path.realpath(vault), vault)
    return list(by_real_path.values())


def _ollama_models(home: Home, settings: Settings) -> list[str] | None:
    if not is_local(named_model(settings, "ollama"), settings.chat):
        return None
    try:
        models = Gateway(home, settings).ollama_models()
    except JarvisError:
        return None
    return [model.spec for model in sorted(models, key=lambda model: not model.tools) if model.local]
