"""The requests that the page shows, in words that hold none of the library's own paths or ids."""

import os
import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Request, Requests
from jarvis_core.text.strings import counted
from jarvis_query.library import Library

_LATEST_SHOWN = 8
_DONE_SHOWN_SECONDS = 10 * 60
_FAILED_SHOWN_SECONDS = 7 * 24 * 60 * 60


def uploads_folder(home: Home) -> Path:
    return home.user / "uploads"


def without_own_paths(home: Home, text: str) -> str:
    """The text with each uploaded or downloaded file called by its name alone."""
    uploads = re.escape(str(uploads_folder(home)))
    downloads = re.escape(str(home.user / "downloads"))
    return re.sub(rf"{uploads}/[0-9a-f]+/|{downloads}/", "", text)


def shown_requests(library: Library) -> list[dict[str, Any]]:
    """Latest first, each with a `label` that names what it is about."""
    requests = _recent(library.home)
    targets = [request.target for request in requests if request.action != "add"]
    documents = library.documents_with_ids(targets) if library.exists() else []
    titles = {document.doc_id: document.title for document in documents}
    return [_request_json(library.home, request, titles) for request in requests]


def failed_request(home: Home, request_id: str) -> Request:
    for request in _recent(home):
        if request.id == request_id and request.state == "failed":
            return request
    raise JarvisError("That has been tried again or dismissed already.")


def forget(home: Home, request: Request) -> None:
    for path in Requests(home).finished_files():
        if path.stem == request.id:
            path.unlink(missing_ok=True)


def again(request: Request) -> Request:
    """The same request as a new one."""
    fresh = Request(action=request.action, target=request.target, origin=request.origin)
    return replace(fresh, fields=request.fields)


def _recent(home: Home) -> list[Request]:
    """All that are pending, that have just been done, or that failed and have not been asked for again since."""
    store = Requests(home)
    # Pending ones are listed first, so that one that finishes meanwhile is in at least one of the lists.
    by_id = {request.id: request for request in store.pending()}
    for path in store.finished_files():
        with suppress(JarvisError, OSError):
            by_id[path.stem] = _finished(home, path, path.stat().st_mtime_ns)
    latest_first = [by_id[request_id] for request_id in sorted(by_id, reverse=True)]
    shown: list[Request] = []
    added = set()
    for request in latest_first:
        is_superseded = request.state == "failed" and request.action == "add" and request.target in added
        is_wanted = len(shown) < _LATEST_SHOWN or _is_current(request)
        if (request.target or request.message) and is_wanted and not is_superseded:
            shown.append(request)
        if request.action == "add":
            added.add(request.target)
    return shown


@lru_cache(maxsize=2048)
def _finished(home: Home, path: Path, written: int) -> Request:
    """The page asks every second or so, and up to a thousand finished requests are kept."""
    return Requests(home).read(path)


def _is_current(request: Request) -> bool:
    seconds = _FAILED_SHOWN_SECONDS if request.state == "failed" else _DONE_SHOWN_SECONDS
    return request.state == "pending" or time.time() - request.made < seconds


def _request_json(home: Home, request: Request, titles: dict[str, str]) -> dict[str, Any]:
    message = without_own_paths(home, request.message)
    if request.action == "add":
        label = os.path.basename(request.target) if os.path.isabs(request.target) else request.target
    else:
        label = titles.get(request.target, "a document")
        message = message.replace(f"no document {request.target}", "no such document")
    # The page polls, and a request can name every document of the library.
    fields = dict(request.fields)
    if (count := len(fields.pop("documents", []))) > 1:
        label = counted(count, "document")
    return vars(request) | {"label": label, "message": message, "fields": fields}
