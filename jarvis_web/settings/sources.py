"""Adding and dropping sources. Each is a request, which the sync that starts with it applies."""

import os
from dataclasses import dataclass
from pathlib import Path

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.locks import is_held, lock
from jarvis_core.home.paths import Home
from jarvis_core.model.bibliography_formats import format_of_bibliography
from jarvis_core.model.requests import Request, Requests
from jarvis_core.model.sources import DEFAULT_ZOTERO, Source, listed_sources, sources_in_settings
from jarvis_core.privacy.folders import in_private_folder
from jarvis_core.process.background import SYNC, start_job
from jarvis_core.settings.editing import set_setting, write_settings
from jarvis_core.settings.loading import load_settings, settings_with
from jarvis_core.settings.model import ENVIRONMENT
from jarvis_web.settings.folders import ZOTERO_DATABASE, existing_path

_PRIVATE_FOLDERS = "chat.private_vault_dirs"


@dataclass(frozen=True, kw_only=True)
class ShownSource:
    kind: str
    """`folder`, `vault`, `zotero`, or the name of a bibliography's format."""
    path: str
    state: str
    """`read`, `missing`, `adding` or `dropping`."""
    private: bool


def shown_sources(home: Home) -> list[ShownSource]:
    """The sources, with those that wait to be added."""
    # Read first, so that a source which a sync adds meanwhile is in one list or both.
    pending = Requests(home).pending()
    settings = load_settings(home)
    dropping = {request.target for request in pending if request.action == "forget-source"}
    adding = {}
    for request in pending:
        if request.action == "add-source":
            adding[Source(request.fields["kind"][0], request.target)] = "adding"
    stored = {}
    for listed in listed_sources(home, settings):
        state = "read" if listed.present else "missing"
        stored[Source(listed.kind, listed.path)] = "dropping" if listed.path in dropping else state
    return [
        ShownSource(
            kind="vault" if os.path.isdir(os.path.join(source.path, ".obsidian")) else source.kind,
            path=source.path,
            state=state,
            private=in_private_folder(source.path, settings.chat.private_vault_dirs),
        )
        for source, state in (stored | adding).items()
    ]


def add_source(home: Home, typed: str, *, private: bool) -> Request:
    """Ask for a path to be read from now on. What is there decides what kind of source it is."""
    source = Source("zotero", DEFAULT_ZOTERO) if typed == DEFAULT_ZOTERO else _source_at(home, existing_path(typed))
    if source.path in [shown.path for shown in shown_sources(home) if shown.state != "dropping"]:
        raise UsageError("That is a source already.")
    if private and source.path == DEFAULT_ZOTERO:
        raise UsageError("To keep all of Zotero private, add its data directory by its path.")
    if private:
        # Zotero's attachments are beside its database.
        keep_private(home, os.path.dirname(source.path) if source.kind == "zotero" else source.path)
    return _file(
        home, Request(action="add-source", target=source.path, origin="person", fields={"kind": [source.kind]})
    )


def drop_source(home: Home, path: str) -> Request:
    if path not in [shown.path for shown in shown_sources(home)]:
        raise UsageError("That is not a source any more.")
    keys = [key for key, source in sources_in_settings(load_settings(home)).items() if source.path == path]
    for key in keys:
        if os.environ.get(ENVIRONMENT[key]):
            raise JarvisError(f"{ENVIRONMENT[key]} names that folder where Jarvis was started. Unset it there.")
    for key in keys:
        set_setting(home, key, "")
    return _file(home, Request(action="forget-source", target=path, origin="person"))


def start_sync(home: Home) -> None:
    """Start a whole sync, which waits for one that is running. `up` has sensors that do it instead."""
    if not is_held(home, "up"):
        start_job(home, SYNC)


def _source_at(home: Home, path: Path) -> Source:
    if path.resolve().is_relative_to(home.root.resolve()):
        raise UsageError("That is in the library's own folder. Choose one that holds your papers or notes.")
    if path.parent == path:
        raise UsageError("That is the whole disk. Choose a folder that holds your papers or notes.")
    if path.name == ZOTERO_DATABASE or (path / ZOTERO_DATABASE).is_file():
        return Source("zotero", str(path if path.is_file() else path / ZOTERO_DATABASE))
    if path.is_dir():
        return Source("folder", str(path))
    if file_format := format_of_bibliography(path.name):
        return Source(file_format.name, str(path))
    raise UsageError(
        f"{path.name} is neither a folder nor a .bib, .ris or .json file. To add one document, upload it in Library."
    )


def keep_private(home: Home, path: str) -> None:
    with lock(home.create(), "config"):
        folders = load_settings(home).chat.private_vault_dirs
        if not in_private_folder(path, folders):
            change = {_PRIVATE_FOLDERS: [*folders, path]}
            write_settings(home, change, settings_with(home, change))


def _file(home: Home, request: Request) -> Request:
    Requests(home.create()).submit(request)
    start_sync(home)
    return request
