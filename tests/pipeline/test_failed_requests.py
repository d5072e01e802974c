import errno
import shutil

import pytest

from jarvis_core.model.requests import Request, Requests
from jarvis_pipeline.requests import additions


def submit(shelf, action, target, **fields):
    return Requests(shelf.home).submit(Request(action=action, target=str(target), origin="person", fields=fields))


@pytest.fixture
def loose_note(tmp_path):
    path = tmp_path / "loose.md"
    path.write_text("Otters hold hands.")
    return path


def test_an_unforeseen_error_fails_its_request_alone_and_is_logged(shelf, loose_note):
    # The code expects exactly one rating.
    broken = submit(shelf, "rate", "2401.00001", rating=["up", "down"])
    sound = submit(shelf, "add", loose_note)
    shelf.quick()
    outcome = Requests(shelf.home).outcome(broken)
    assert outcome.state == "failed"
    assert "errors.log" in outcome.message
    assert str(shelf.home.root) not in outcome.message
    assert "ValueError" not in outcome.message
    assert "ValueError" in (shelf.home.root / "errors.log").read_text()
    assert Requests(shelf.home).outcome(sound).state == "done"


def test_a_full_disk_leaves_the_request_for_the_next_sync(shelf, loose_note, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    request = submit(shelf, "add", loose_note)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(additions, "changing_choices", no_room)
        shelf.quick()
    assert Requests(shelf.home).outcome(request).state == "pending"
    shelf.quick()
    assert Requests(shelf.home).outcome(request).state == "done"


def test_a_conflict_copy_of_a_request_does_not_stay_pending(shelf, loose_note):
    submit(shelf, "add", loose_note)
    (path,) = Requests(shelf.home).pending_files()
    shutil.copy(path, path.with_stem(f"{path.stem} (conflicted copy)"))
    shelf.quick()
    assert Requests(shelf.home).pending_files() == []


def test_a_damaged_request_is_shown_as_failed(shelf, loose_note):
    submit(shelf, "add", loose_note)
    Requests(shelf.home).pending_files()[0].write_text("{")
    shelf.quick()
    assert [request.state for request in Requests(shelf.home).recent(5)] == ["failed"]
