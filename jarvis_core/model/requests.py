"""Requests: the only way that anything but a sync changes the library."""

import os
import re
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.files import stored_files
from jarvis_core.home.paths import Home, absolute
from jarvis_core.home.portable import read_portable, write_portable
from jarvis_core.model.formats import SUFFIXES
from jarvis_core.model.identifiers import as_arxiv_id, as_doi, as_pasted, canonical, canonical_or_pmid
from jarvis_core.text.strings import one_line, printable

MARK = "mark"
"""The action that saves or deletes a mark made in the app. Its outcome is kept and listed only if it failed."""
ENTRY_TYPES = (
    "article",
    "book",
    "booklet",
    "dataset",
    "inbook",
    "incollection",
    "inproceedings",
    "manual",
    "mastersthesis",
    "misc",
    "online",
    "patent",
    "phdthesis",
    "proceedings",
    "software",
    "techreport",
    "unpublished",
)
PEOPLE_FIELDS = ("authors", "editors")
CLEARABLE = (
    *PEOPLE_FIELDS,
    "abstract",
    "year",
    "doi",
    "arxiv_id",
    "venue",
    "volume",
    "issue",
    "page_range",
    "pmid",
    "type",
)
# `--clear` also takes a field by the name of its option.
_FIELD_OF_OPTION = {
    "author": "authors",
    "editor": "editors",
    "arxiv-id": "arxiv_id",
    "pages": "page_range",
    "page-range": "page_range",
}


def _clearable_field(typed: str) -> str | None:
    name = _FIELD_OF_OPTION.get(typed.lower(), typed.lower())
    return name if name in CLEARABLE else None


_CHECKS = {
    "title": (one_line, "text"),
    "authors": (one_line, "a name"),
    "editors": (one_line, "a name"),
    "abstract": (one_line, "text"),
    "year": (lambda text: text if len(text) == 4 and text.isascii() and text.isdigit() else None, "a year"),
    "doi": (as_doi, "a DOI"),
    "arxiv_id": (as_arxiv_id, "an arXiv id"),
    "venue": (one_line, "text"),
    "volume": (one_line, "text"),
    "issue": (one_line, "text"),
    "page_range": (one_line, "text"),
    "pmid": (lambda text: text if text.isascii() and text.isdigit() else None, "a PubMed id"),
    "type": (
        lambda text: text.lower() if text.lower() in ENTRY_TYPES else None,
        f"a type. The types are {', '.join(ENTRY_TYPES)}",
    ),
    "clear": (_clearable_field, f"a field that can be cleared. Those are {', '.join(CLEARABLE)}"),
    "citation_key": (lambda text: None if set(text) & set(' \t\n,{}"#%\\~') else text, "a BibTeX key"),
    "private": (lambda text: text.lower() if text.lower() in ("true", "false") else None, "true or false"),
}


@dataclass(frozen=True, kw_only=True)
class Request:
    action: str
    """One of those in `jarvis_pipeline/requests/registry.py`."""
    target: str
    """An identifier, URL or absolute path to add, or a `doc_id`."""
    origin: Literal["person", "model", "digest"]
    fields: dict[str, list[str]] = field(default_factory=dict)
    """The values of a `set-meta`, or the options of another action.

    An empty list drops an earlier edit, and `clear` names the fields that are to stay empty.
    """
    id: str = field(default_factory=lambda: f"{time.time_ns()}-{secrets.token_hex(3)}")
    made: float = field(default_factory=time.time)
    state: Literal["pending", "done", "failed"] = "pending"
    message: str = ""
    source: str | None = None
    """Where an added document can be found."""

    @property
    def private(self) -> bool | None:
        """What an `add` or a `set-meta` says of privacy, if anything."""
        values = self.fields.get("private")
        return values[0] == "true" if values else None


def privacy_field(private: bool | None) -> dict[str, list[str]]:
    """The reverse of `Request.private`."""
    return {} if private is None else {"private": ["true" if private else "false"]}


def checked_fields(fields: dict[str, list[str]]) -> dict[str, list[str]]:
    """The fields of a `set-meta`, in their stored form."""
    checked: dict[str, list[str]] = {}
    for name, values in fields.items():
        if name not in _CHECKS:
            raise UsageError(f"`{name}` cannot be set. The fields are {', '.join(_CHECKS)}.")
        clean, expected = _CHECKS[name]
        checked[name] = []
        for value in filter(None, map(str.strip, values)):
            cleaned = clean(value)
            if not cleaned:
                raise UsageError(f"`{value}` is not {expected}.")
            checked[name].append(cleaned)
    for name in checked.get("clear", []):
        if checked.get(name):
            raise UsageError(f"`{name}` cannot be both set and cleared. Choose one.")
    return checked


def target_to_add(typed: str) -> str:
    """An identifier, URL or title as it is, a bare number as a PMID, and a path made absolute."""
    typed = printable(typed).strip()
    if re.match(r"https?://[^/]*@", typed, re.I):
        raise UsageError("That URL holds a user name or password, which would be stored. Download the file and add it.")
    if typed.startswith("file://"):
        return unquote(urlsplit(typed).path)
    if os.path.exists(absolute(typed)):
        return str(absolute(typed))
    typed = as_pasted(typed)
    if typed.isdecimal():
        return canonical_or_pmid(typed) or typed
    is_remote = canonical(typed) or "://" in typed
    # A title, such as "CRISPR/Cas9 in plants", can hold a slash too.
    is_title = " " in typed and not typed.startswith(("/", "~", ".")) and not typed.lower().endswith(SUFFIXES)
    looks_like_path = not (is_remote or is_title) and re.search(r"/|\.[a-z]{2,8}$", typed, re.I)
    return str(absolute(typed)) if looks_like_path else typed


class Requests:
    def __init__(self, home: Home) -> None:
        self._root = home.root
        self._pending = home.user / "requests" / "pending"
        self._finished = home.user / "requests" / "finished"

    def submit(self, request: Request) -> Request:
        write_portable(self._root, self._pending / f"{request.id}.json", request)
        return request

    def pending_files(self) -> list[Path]:
        """Oldest first."""
        return stored_files(self._pending, "*.json")

    def read(self, path: Path) -> Request:
        """The file's name is the id, so that finishing a copy of a request removes that copy."""
        blank = Request(action="add", target="", origin="model")
        return replace(read_portable(self._root, path, Request, blank), id=path.stem)

    def finished_files(self) -> list[Path]:
        """Oldest first."""
        return stored_files(self._finished, "*.json")

    def finish(self, request: Request, message: str, *, failed: bool = False, source: str | None = None) -> None:
        outcome = replace(request, state="failed" if failed else "done", message=message, source=source)
        # A deleted mark must leave no copy, and an hour of marking must not push other outcomes out.
        if failed or request.action != MARK:
            write_portable(self._root, self._finished / f"{request.id}.json", outcome)
        (self._pending / f"{request.id}.json").unlink(missing_ok=True)

    def outcome(self, request: Request) -> Request:
        return read_portable(self._root, self._finished / f"{request.id}.json", Request, request)

    def recent(self, count: int) -> list[Request]:
        """Latest first, whether pending or finished."""
        paths = {path.name: path for path in (*self.pending_files(), *self.finished_files())}
        found = self._readable([paths[name] for name in sorted(paths, reverse=True)[:count]])
        return [request for request in found if request.action != MARK or request.state == "failed"]

    def pending(self) -> list[Request]:
        """Oldest first."""
        return self._readable(self.pending_files())

    def prune(self, keep: int) -> None:
        for path in self.finished_files()[:-keep]:
            path.unlink(missing_ok=True)

    def _readable(self, paths: list[Path]) -> list[Request]:
        """These are only shown, so a damaged record is passed over here and named by `doctor`."""
        found = []
        for path in paths:
            with suppress(JarvisError):
                found.append(self.read(path))
        return [request for request in found if request.target or request.message]
