"""Requests: the only way that anything but a sync changes the library."""

import secrets
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from jarvis_core.files import read_json, write_json
from jarvis_core.home import Home


@dataclass(frozen=True, kw_only=True)
class Request:
    action: Literal["add", "remove", "set-meta"]
    target: str
    """An identifier, URL or absolute path to add, or a `doc_id`."""
    origin: Literal["person", "model"]
    fields: dict[str, list[str]] = field(default_factory=dict)
    """For `set-meta`. An empty list drops an earlier edit."""
    id: str = field(default_factory=lambda: f"{time.time_ns()}-{secrets.token_hex(3)}")
    made: float = field(default_factory=time.time)
    state: Literal["pending", "done", "failed"] = "pending"
    message: str = ""
    source: str | None = None
    """Where an added document can be found."""


class Requests:
    def __init__(self, home: Home) -> None:
        self._pending = home.user / "requests" / "pending"
        self._finished = home.user / "requests" / "finished"

    def submit(self, request: Request) -> Request:
        write_json(self._pending / f"{request.id}.json", request)
        return request

    def pending_files(self) -> list[Path]:
        """Oldest first."""
        return sorted(self._pending.glob("*.json"))

    def read(self, path: Path) -> Request:
        return read_json(path, Request, Request(action="add", target="", origin="model", id=path.stem))

    def finish(self, request: Request, message: str, *, failed: bool = False, source: str | None = None) -> None:
        outcome = replace(request, state="failed" if failed else "done", message=message, source=source)
        write_json(self._finished / f"{request.id}.json", outcome)
        (self._pending / f"{request.id}.json").unlink(missing_ok=True)

    def outcome(self, request: Request) -> Request:
        return read_json(self._finished / f"{request.id}.json", Request, request)

    def prune(self, keep: int) -> None:
        for path in sorted(self._finished.glob("*.json"))[:-keep]:
            path.unlink(missing_ok=True)
