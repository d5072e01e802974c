import shutil

import pytest

APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        "


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf"])
def test_an_empty_note_is_called_empty_and_nothing_else(shelf, caplog, content):
    path = shelf.note("empty.md", content)
    shelf.quick()
    assert shelf.document().error == "it is empty."
    assert shelf.query("check", path).code == 0
    assert caplog.messages == []


def test_the_files_that_macos_adds_to_a_copied_home_are_ignored(bakery, providers):
    providers.expect("Rye.")
    bakery.query("chat", typed="Which flour?\n")
    for folder in ("descriptions", "requests/pending", "requests/finished"):
        (bakery.home.user / folder).mkdir(parents=True, exist_ok=True)
        (bakery.home.user / folder / "._1-a.json").write_bytes(APPLE_DOUBLE)
    for path in list(bakery.home.root.rglob("[!.]*")):
        path.with_name(f"._{path.name}").write_bytes(APPLE_DOUBLE)
    listed = bakery.query("conversations", "--json")
    assert len(listed.json) == 1
    assert "damaged" not in listed.err
    assert bakery.query("status", "--json").json["pending_requests"] == 0
    assert bakery.pipeline("doctor").code == 0
    bakery.note("New.md", "Quokkas smile.")
    assert bakery.pipeline("sync", bakery.folder).code == 0
    assert bakery.found("quokkas")[0] == "New.md"


def test_a_conflict_copy_of_a_conversation_is_not_listed_and_doctor_names_it(bakery, providers):
    providers.expect("Rye.")
    bakery.query("chat", typed="Which flour?\n")
    (original,) = (bakery.home.user / "conversations").iterdir()
    copy = shutil.copy(original, original.with_stem(f"{original.stem} (conflicted copy)"))
    assert len(bakery.query("conversations", "--json").json) == 1
    assert f"{copy} is a copy" in bakery.pipeline("doctor").out
