import time

import pytest

from jarvis_core.home.locks import lock
from jarvis_core.model.requests import Request, Requests
from jarvis_query.requests import file_request
from tests.support.processes import eventually, processes_of


def faults(shelf):
    return [line for line in shelf.pipeline("doctor").out.splitlines() if line.startswith("fault")]


def store(shelf, name, text):
    path = shelf.home.user / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("descriptions/abc.json", '{"summary": "A stu'),
        ("descriptions/abc.json", "[]"),
        ("conversations/20260101-abcdef.json", ""),
        ("drafts/20260101-abcdef/.draft.json", "{"),
        ("drafts/20260101-abcdef/.proposals.json", "{"),
        ("digests/records/2026-01-01.json", "{}"),
        ("digests/verdicts.json", "{"),
        ("digests/feeds.json", "[]"),
        ("ratings.json", '{"a": 1}'),
        ("lookups.json", "{"),
        ("library.json", "{"),
        ("requests/pending/1-a.json", "{"),
        ("requests/finished/1-a.json", "{}"),
        ("ledger.jsonl", '{"at": "20'),
    ],
)
def test_a_damaged_record_is_named_once_and_left_as_it_is(shelf, name, text):
    path = store(shelf, name, text)
    (fault,) = faults(shelf)
    assert f"{path} is damaged" in fault
    assert path.read_text() == text


def test_backups_and_other_programs_files_are_not_records(shelf):
    for name in ("backups/1/library.json", "uploads/a/b.json", "drafts/20260101-abcdef/.vscode/settings.json"):
        store(shelf, name, "{")
    assert faults(shelf) == []


def test_a_request_that_nothing_is_applying_is_a_fault_until_a_sync(shelf):
    note = shelf.note("a.md", "Otters.")
    Requests(shelf.home).submit(Request(action="add", target=str(note), origin="person"))
    (fault,) = faults(shelf)
    assert "1 request pending" in fault
    assert str(note) in fault
    shelf.quick()
    assert faults(shelf) == []


@pytest.mark.parametrize(("age", "expected"), [(5, 0), (3600, 1)])
def test_while_up_runs_only_an_old_request_is_stuck(shelf, age, expected):
    Requests(shelf.home).submit(Request(action="remove", target="abc", origin="person", made=time.time() - age))
    with lock(shelf.home, "up"):
        assert len(faults(shelf)) == expected


def test_a_failed_background_sync_is_a_fault_with_its_cause(shelf):
    sound = shelf.home.config.read_text()
    shelf.home.config.write_text("[chat")
    file_request(shelf.home, Request(action="remove", target="abc", origin="person"))
    eventually(lambda: not processes_of(shelf.home))
    shelf.home.config.write_text(sound)
    assert "is not valid TOML" in faults(shelf)[0]
