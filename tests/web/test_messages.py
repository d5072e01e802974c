"""No message on screen shows a path inside the home, an id or a class name."""

from pathlib import Path

import pytest

from jarvis_core.home.paths import Home
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.process.workers import Workers
from jarvis_web.messages import for_screen

HOME = Home(Path("/home/me/My library"))


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Could not add {}/user/uploads/0a1b2c3d/my paper.pdf: it is cut.", "Could not add my paper.pdf: it is cut."),
        ("{}/user/downloads/0a1b.pdf is missing.", "the downloaded file is missing."),
        ("Check {}/derived/snapshots/7/rows.npy.", "Check a working file of the library."),
        ("{}/config.toml: there is no setting `x`.", "config.toml: there is no setting `x`."),
        ("{}/user/library.json is damaged.", "the library's user/library.json is damaged."),
        ("Raise `chat.timeout_seconds`.", "Raise “Timeout seconds” (Settings > Advanced > Conversations)."),
        ("{}/config.toml: did you mean `rag.hybrid`?", "config.toml: did you mean `rag.hybrid`?"),
        ("`main.md` is missing.", "`main.md` is missing."),
        ("Look in {}.", "Look in the library's folder."),
        ("Skipped /home/me/My library2/a.pdf.", "Skipped /home/me/My library2/a.pdf."),
        ("If so, run `jarvis set-meta c7f7e4b4ff2b --no-private`.", "If so, make it public in its record."),
    ],
)
def test_a_message_is_reworded_for_the_screen(message, shown):
    assert for_screen(HOME, message.format(HOME.root)) == shown


def test_an_unforeseen_error_goes_to_the_log_and_not_to_the_message(shelf):
    message = Redactor(shelf.home).log("The request", KeyError("zqinner"))
    assert message == "The request failed. errors.log in the library's folder has the details."
    assert "KeyError: 'zqinner'" in (shelf.home.root / "errors.log").read_text()


def test_a_workers_error_goes_to_the_log_and_not_to_the_reason(shelf):
    workers = Workers(1)
    try:
        crash = workers.run_one(int, "zqinner")
    finally:
        workers.close()
    assert crash.logged(shelf.home) == "the reader could not make sense of it"
    assert "ValueError" in (shelf.home.root / "errors.log").read_text()


def test_a_routes_error_names_no_path_in_the_home(shelf, web):
    shelf.home.config.write_text("[chat")
    error = web.get("settings").json()["error"]
    assert error.startswith("config.toml is not valid TOML")
