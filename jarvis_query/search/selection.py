"""Filters, and the chunks that they leave. They apply before ranking."""

import datetime
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tantivy import Occur, Query

from jarvis_core.errors import UsageError
from jarvis_core.home.paths import absolute
from jarvis_core.model.documents import KINDS, OWN_KINDS, VISIBILITIES, Role
from jarvis_core.snapshot.keywords import schema
from jarvis_core.snapshot.lookup import as_on_disk, find_document
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import composed, one_line, printable, words

Several = str | Iterable[str] | None
Condition = tuple[str, list[Any]]
_KEYS = {"category": ["category", "categories", "type"], "status": ["status"], "entity": ["entity"]}


@dataclass(frozen=True, kw_only=True)
class Filters:
    kind: Several = None
    visibility: str | None = None
    folder: str | os.PathLike[str] | None = None
    document: str | os.PathLike[str] | None = None
    author: str | None = None
    year: int | str | None = None
    tag: Several = None
    category: str | None = None
    status: str | None = None
    entity: str | None = None
    since: str | datetime.date | None = None
    until: str | datetime.date | None = None
    where: Mapping[str, object] | Several = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Filters":
        names = [field.name for field in fields(cls)]
        if unknown := sorted(given.keys() - set(names)):
            raise UsageError(f"There is no filter `{unknown[0]}`. The filters are {', '.join(names)}.")
        return cls(**given)

    @property
    def kinds(self) -> list[str]:
        return [one_of("kind", kind, KINDS) for kind in _listed(self.kind)]


@dataclass(frozen=True)
class Selection:
    """The chunks that a search may return: as a mask for the vectors, and as clauses for the keyword index."""

    rows: NDArray[np.bool_]
    clauses: tuple[tuple[Occur, Query], ...] = ()
    one_document: bool = False

    def without(self, snapshot: Snapshot, first_rows: list[int]) -> "Selection":
        rows = self.rows & ~np.isin(snapshot.rows["document"], first_rows)
        return Selection(rows, (*self.clauses, (Occur.MustNot, _among("document", first_rows))))


def select(snapshot: Snapshot, filters: Filters) -> Selection:
    where, parameters = document_condition(snapshot, replace(filters, kind=None))
    if where == "true" and not filters.kinds:
        return Selection(snapshot.live, one_document=snapshot.manifest.documents == 1)
    query = f"SELECT first_row, kind FROM delta.documents WHERE first_row NOT NULL AND {where}"
    documents, kinds = snapshot.tables.rows(query, parameters), filters.kinds or KINDS
    groups = [
        ([row for row, kind in documents if kind in kinds], [int(role) for role in Role if role not in OWN_KINDS]),
        ([row for row, _ in documents], [int(role) for role, kind in OWN_KINDS.items() if kind in kinds]),
    ]
    rows, either = np.zeros(len(snapshot.rows), bool), []
    for first_rows, roles in (group for group in groups if all(group)):
        rows |= np.isin(snapshot.rows["document"], first_rows) & np.isin(snapshot.rows["role"], roles)
        both = [(Occur.Must, _among("document", first_rows)), (Occur.Must, _among("role", roles))]
        either.append((Occur.Should, Query.boolean_query(both)))
    clause = Query.const_score_query(Query.boolean_query(either), 0)
    return Selection(rows, ((Occur.Must, clause),), one_document=len(documents) == 1)


def document_condition(snapshot: Snapshot, filters: Filters) -> Condition:
    conditions = [*_own_conditions(snapshot, filters), *_date_conditions(filters), *_frontmatter_conditions(filters)]
    return " AND ".join(f"({sql})" for sql, _ in conditions) or "true", [v for _, values in conditions for v in values]


def one_of(name: str, value: str, allowed: tuple[str, ...]) -> str:
    if value.lower() not in allowed:
        raise UsageError(f"`{value}` is not a {name}. Choose from {', '.join(allowed)}.")
    return value.lower()


def _own_conditions(snapshot: Snapshot, filters: Filters) -> Iterator[Condition]:
    if filters.kinds:
        yield "list_contains(?, kind)", [filters.kinds]
    if filters.visibility is not None:
        yield "visibility = ?", [one_of("visibility", filters.visibility, VISIBILITIES)]
    if filters.document is not None:
        yield "doc_id = ?", [find_document(snapshot.tables, os.fspath(filters.document)).doc_id]
    if filters.folder is not None:
        typed = composed(printable(os.fspath(filters.folder)))
        path = as_on_disk(str(absolute(typed)))
        # `Projects/2024` may also name a folder anywhere in the library.
        anywhere = None if typed.startswith(("/", "~", ".")) else f"/{typed.strip('/').lower()}/"
        test = "starts_with(f, ?) OR starts_with(f, ?) OR contains(lower(f), ?)"
        prefixes = [composed(f"{form.rstrip('/')}/") for form in (path, os.path.realpath(path))]
        paths = "list_transform(files || resolved_files, lambda path: nfc_normalize(path))"
        yield f"len(list_filter({paths}, lambda f: {test})) > 0", [*prefixes, anywhere]
    if filters.author is not None:
        wanted = set(words(filters.author))
        listed = snapshot.tables.rows("SELECT doc_id, authors FROM delta.documents WHERE len(authors) > 0")
        ids = [doc_id for doc_id, authors in listed if any(wanted <= set(words(name)) for name in authors)]
        yield "doc_id IN (SELECT unnest(?::VARCHAR[]))", [ids]


def _date_conditions(filters: Filters) -> Iterator[Condition]:
    if filters.year is not None:
        span = re.fullmatch(r"(\d{4})|(\d{4})?(?:-|–|\.\.|:)(\d{4})?", str(filters.year).strip())
        if not span or not any(span.groups()):
            raise UsageError(f"`{filters.year}` is not a year. Write 2021, 2019-2021, or 2019- for no end.")
        yield "year BETWEEN ? AND ?", [int(span[1] or span[2] or 0), int(span[1] or span[3] or 9999)]
    # Dates compare as far as both are known: a paper of 2021 is within any span that touches 2021.
    for bound, sign in ((filters.since, ">="), (filters.until, "<=")):
        if bound is not None:
            day = str(bound)[:10]
            if not re.fullmatch(r"\d{4}(-(0\d|1[0-2])(-[0-3]\d)?)?", day):
                raise UsageError(f"`{bound}` is not a date. Write YYYY, YYYY-MM or YYYY-MM-DD.")
            yield f"coalesce(date[:{len(day)}] {sign} ?, year {sign} ?)", [day, int(day[:4])]


def _frontmatter_conditions(filters: Filters) -> Iterator[Condition]:
    for tag in (_comparable(tag).strip("#/") for tag in _listed(filters.tag)):
        yield "len(list_filter(tags, lambda t: starts_with(nfc_normalize(t) || '/', ?))) > 0", [f"{tag}/"]
    pairs = [(keys, getattr(filters, name)) for name, keys in _KEYS.items() if getattr(filters, name) is not None]
    if isinstance(filters.where, Mapping):
        pairs += [([_comparable(key)], value) for key, value in filters.where.items()]
    else:
        for key, sign, value in (text.partition("=") for text in _listed(filters.where)):
            if not sign:
                raise UsageError(f"`{key}` is not a condition. Write key=value.")
            pairs.append(([_comparable(key)], value))
    # A Zotero collection holds those inside it.
    stored = "lower(nfc_normalize(p.value))"
    test = f"{stored} = ? OR (p.key = 'collection' AND starts_with({stored}, ? || '/'))"
    for keys, value in pairs:
        wanted = _comparable(str(value)).removeprefix("[[").removesuffix("]]")
        yield (
            f"len(list_filter(properties, lambda p: list_contains(?, p.key) AND ({test}))) > 0",
            [keys, wanted, wanted],
        )


def _listed(value: Several) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def _comparable(text: str) -> str:
    return composed(one_line(text)).lower()


def _among(field: str, values: list[int]) -> Query:
    return Query.term_set_query(schema(), field, values)
