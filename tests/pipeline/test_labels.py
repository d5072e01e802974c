"""The person's own tags and read status."""

import pytest

from jarvis_core.errors import UsageError
from jarvis_core.model.labels import checked_tags, label_request
from tests.support.organising import MOSS, OTTERS, PEAT, done, named, organised_library
from tests.support.privacy import move


def titles(shelf, *filters):
    return [document["title"] for document in shelf.query("list", *filters, "--json").json]


def test_tags_and_a_status_are_set_by_name_or_by_filter_and_follow_a_moved_file(shelf):
    organised_library(shelf)
    tagged = shelf.pipeline("tag", "moss.pdf", "reed2020", "Plan", "--add", "#Thesis/Ch2, Écologie")
    assert "Tagged 3 documents" in tagged.out
    assert shelf.pipeline("set-status", "Read", "--tag", "thesis", "--kind", "paper").code == 0
    move(shelf.folder / "moss.pdf", shelf.folder / "plants" / "renamed.pdf")
    plan = move(shelf.folder / "Plan.md", shelf.folder / "Field plan.md")
    shelf.quick()
    assert named(shelf, "reed2020").tags == ["mammals", "thesis/ch2", "écologie"]
    assert titles(shelf, "--status", "read") == [OTTERS, MOSS]
    assert titles(shelf, "--status", "unread") == [PEAT, OTTERS]
    assert titles(shelf, "--status", "open") == ["Field plan"]
    assert shelf.found("weight", status="read", tag="écologie")[0] == "renamed.pdf"
    assert shelf.found("weight", status="reading") == []

    plan.write_text(f"{plan.read_text()} Bring boots.")
    shelf.quick()
    assert named(shelf, "Field plan").own_tags == ["thesis/ch2", "écologie"]

    said = done(shelf, label_request([named(shelf, "reed2020").doc_id, "0" * 12], remove=["mammals", "écologie"]))
    assert "`mammals` stays" in said
    assert "Passed over 1 document" in said
    assert shelf.query("show", "reed2020", "--json").json["tags"] == ["mammals", "thesis/ch2"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["tag", "--add", "x"], "Name the documents"),
        (["tag", "--add", "x", "--author", ""], "--author is empty"),
        (["tag", "dough.pdf", "--tag", "x"], "with --add or --remove"),
        (["tag", "dough.pdf", "--add", "#"], "is not a tag"),
        (["tag", "dough.pdf", "-a", "x", "-r", "X"], "both added and removed"),
        (["tag", "dough.pdf", "nothing.pdf", "-a", "x"], "No document matches"),
        (["set-status", "done", "dough.pdf"], "Choose from unread, reading, read"),
        (["set-status", "read", "dough.pdf", "--year", "1066"], "No document passes"),
    ],
)
def test_a_mistaken_command_says_why_and_changes_nothing(bakery, arguments, said):
    refused = bakery.pipeline(*arguments)
    assert refused.code != 0
    assert said in refused.err
    assert not (bakery.home.user / "labels.json").exists()


def test_a_tag_has_one_form_however_it_is_typed():
    assert checked_tags([" #Café ", "cafe\u0301", "to\tread; a/b/,"]) == ["café", "to read", "a/b"]
    with pytest.raises(UsageError, match="over 100 characters"):
        checked_tags(["x" * 101])
