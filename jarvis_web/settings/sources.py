"""Adding and dropping sources. Each is a request, which the sync that starts with it applies."""

import os
from dataclasses import dataclass

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Request, Requests
from jarvis_core.model.sources import DEFAULT_ZOTERO, Source, listed_sources, sources_in_settings
from jarvis_core.privacy.folders import in_private_folder
from jarvis_core.process.background import SYNC, is_attended, start_job
from jarvis_core.settings.editing import set_setting, write_settings
from jarvis_core.settings.loading import load_settings, settings_with
from jarvis_core.settings.model import ENVIRONMENT
from jarvis_core.settings.typed_paths import existing_path, source_at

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
    source = Source("zotero", DEFAULT_ZOTERO) if typed == DEFAULT_ZOTERO else source_at(home, existing_path(typed))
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
    """Start a whole sync, which waits for one that is running. Under `up` or `watch`, sensors do it instead."""
    if not is_attended(home):
        start_job(home, SYNC)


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
