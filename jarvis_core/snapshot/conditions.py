"""Filters as SQL conditions on a snapshot's documents."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from jarvis_core.errors import UsageError
from jarvis_core.home.paths import absolute
from jarvis_core.model.documents import VISIBILITIES
from jarvis_core.snapshot.cache import once_per_snapshot
from jarvis_core.snapshot.filters import Filters, as_list, one_of
from jarvis_core.snapshot.lookup import as_on_disk, find_document
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text.strings import composed, one_line, printable, words

FRONTMATTER_KEYS = {"category": ["category", "categories", "type"], "status": ["status"], "entity": ["entity"]}


@dataclass(frozen=True)
class Condition:
    """An SQL expression, with a value for each of its `?` in order."""

    sql: str
    parameters: list[Any]


def all_of(conditions: Iterable[Condition]) -> Condition:
    expressions = []
    parameters = []
    for condition in conditions:
        expressions.append(f"({condition.sql})")
        parameters += condition.parameters
    return Condition(" AND ".join(expressions) or "true", parameters)


def has_id(doc_ids: list[str]) -> Condition:
    return Condition("doc_id IN (SELECT unnest(?::VARCHAR[]))", [doc_ids])


def document_condition(tables: Tables, filters: Filters) -> Condition:
    """What a row of `delta.documents` must meet to pass every filter."""
    return all_of([*_record_conditions(tables, filters), *_date_conditions(filters), *_frontmatter_conditions(filters)])


def _record_conditions(tables: Tables, filters: Filters) -> Iterator[Condition]:
    if filters.kinds:
        yield Condition("list_contains(?, kind)", [filters.kinds])
    if filters.visibility is not None:
        yield Condition("visibility = ?", [one_of("visibility", filters.visibility, VISIBILITIES)])
    if filters.document is not None:
        yield Condition("doc_id = ?", [find_document(tables, os.fspath(filters.document)).doc_id])
    if filters.folder is not None:
        yield _in_folder(os.fspath(filters.folder))
    if filters.author is not None:
        yield _by_author(tables, filters.author)


def _in_folder(folder: str) -> Condition:
    typed = composed(printable(folder))
    path = as_on_disk(str(absolute(typed)))
    # `Projects/2024` may also name a folder anywhere in the library.
    anywhere = None if typed.startswith(("/", "~", ".")) else f"/{typed.strip('/').lower()}/"
    prefixes = [composed(f"{form.rstrip('/')}/") for form in (path, os.path.realpath(path))]
    paths = "list_transform(files || resolved_files, lambda path: nfc_normalize(path))"
    test = "starts_with(f, ?) OR starts_with(f, ?) OR contains(lower(f), ?)"
    return Condition(f"len(list_filter({paths}, lambda f: {test})) > 0", [*prefixes, anywhere])


def _by_author(tables: Tables, author: str) -> Condition:
    wanted = set(words(author))
    doc_ids = []
    for name_words, written in _authors(tables):
        if wanted <= name_words:
            doc_ids += written
    return has_id(doc_ids)


@once_per_snapshot
def _authors(tables: Tables) -> list[tuple[set[str], list[str]]]:
    """The words of each author's name, with the ids of that author's documents."""
    query = "SELECT name, list(doc_id) FROM (SELECT unnest(authors) AS name, doc_id FROM delta.documents) GROUP BY name"
    return [(set(words(name)), doc_ids) for name, doc_ids in tables.rows(query)]


def _date_conditions(filters: Filters) -> Iterator[Condition]:
    if filters.year is not None:
        span = re.fullmatch(r"(\d{4})|(\d{4})?(?:-|–|\.\.|:)(\d{4})?", str(filters.year).strip())
        if not span or not any(span.groups()):
            raise UsageError(f"`{filters.year}` is not a year. Write 2021, 2019-2021, or 2019- for no end.")
        only, first, last = span.groups()
        yield Condition("year BETWEEN ? AND ?", [int(only or first or 0), int(only or last or 9999)])
    if filters.since is not None:
        yield _date_bound(">=", str(filters.since))
    if filters.until is not None:
        yield _date_bound("<=", str(filters.until))


def _date_bound(operator: str, bound: str) -> Condition:
    """Compare dates as far as both are known: a paper of 2021 is within any span that touches 2021."""
    day = bound[:10]
    if not re.fullmatch(r"\d{4}(-(0\d|1[0-2])(-[0-3]\d)?)?", day):
        raise UsageError(f"`{bound}` is not a date. Write YYYY, YYYY-MM or YYYY-MM-DD.")
    return Condition(f"coalesce(date[:{len(day)}] {operator} ?, year {operator} ?)", [day, int(day[:4])])


def _frontmatter_conditions(filters: Filters) -> Iterator[Condition]:
    for tag in as_list(filters.tag):
        prefix = _comparable(tag).strip("#/") + "/"
        yield Condition("len(list_filter(tags, lambda t: starts_with(nfc_normalize(t) || '/', ?))) > 0", [prefix])
    for name in ("category", "entity"):
        if getattr(filters, name) is not None:
            yield _has_property(FRONTMATTER_KEYS[name], getattr(filters, name))
    if filters.status is not None:
        yield _has_status(filters.status)
    if isinstance(filters.where, Mapping):
        for key, value in filters.where.items():
            yield _has_property([_comparable(key)], value)
        return
    for text in as_list(filters.where):
        key, equals_sign, value = text.partition("=")
        if not equals_sign:
            raise UsageError(f"`{key}` is not a condition. Write key=value.")
        yield _has_property([_comparable(key)], value)


def _has_status(status: str) -> Condition:
    """A status is the read status, or a note's own `status` field."""
    in_frontmatter = _has_property(FRONTMATTER_KEYS["status"], status)
    return Condition(f"read_status = ? OR {in_frontmatter.sql}", [_comparable(status), *in_frontmatter.parameters])


def _has_property(keys: list[str], value: object) -> Condition:
    wanted = _comparable(str(value)).removeprefix("[[").removesuffix("]]")
    stored = "lower(nfc_normalize(p.value))"
    # A Zotero collection holds those inside it.
    test = f"{stored} = ? OR (p.key = 'collection' AND starts_with({stored}, ? || '/'))"
    sql = f"len(list_filter(properties, lambda p: list_contains(?, p.key) AND ({test}))) > 0"
    return Condition(sql, [keys, wanted, wanted])


def _comparable(text: str) -> str:
    return composed(one_line(text)).lower()
