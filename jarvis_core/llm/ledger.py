"""The record of every call to a cloud model. A line is on the disk before its call is made."""

import datetime
import os
from dataclasses import dataclass, field

from pydantic import ValidationError

from jarvis_core.home.files import adapter
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.home.portable import relative, resolved


@dataclass(frozen=True)
class SentDocument:
    """A document from which something went to a cloud model."""

    doc_id: str
    title: str
    source: str


def _local_time() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True, kw_only=True)
class Call:
    """One line of the ledger."""

    at: str = field(default_factory=_local_time)
    model: str
    host: str
    purpose: str
    conversation: str | None = None
    documents: list[SentDocument] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What was withheld from an MCP client, where there is no other way to tell the person."""


class Ledger:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.path = home.user / "ledger.jsonl"

    def record(self, call: Call) -> None:
        with lock(self._home, "ledger"), self.path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            # A line that a crash cut short must not swallow this one.
            separator = b"" if file.read(1) in (b"", b"\n") else b"\n"
            line = relative(adapter(Call).dump_json(call), self._home.root)
            file.write(separator + line + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def calls(self) -> list[Call]:
        """Every recorded call, oldest first. A line that cannot be read is listed as damaged."""
        if not self.path.exists():
            return []
        calls = []
        for line in filter(bytes.strip, self.path.read_bytes().splitlines()):
            try:
                calls.append(adapter(Call).validate_json(resolved(line, self._home.root)))
            except ValidationError:
                calls.append(Call(at="", model="", host="", purpose="(a damaged line)"))
        return calls
