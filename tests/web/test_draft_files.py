import os

import pymupdf
import pytest

from jarvis_web.drafts import images
from jarvis_web.drafts.proposals import Proposal, Proposals
from jarvis_web.drafts.store import Drafts

TAB = "aaaaaaaa"
OTHER_TAB = "bbbbbbbb"


def picture(kind="png", shade=0):
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 8, 8))
    pixmap.clear_with(shade)
    return pixmap.tobytes(kind)


@pytest.fixture
def draft(shelf):
    return Drafts(shelf.home).create("Otters", "main.md", "First.\n")


@pytest.fixture
def files(draft):
    return f"drafts/{draft.id}/files"


@pytest.fixture
def add_image(draft, web):
    return lambda name, data: web.post(f"drafts/{draft.id}/images", params={"name": name}, content=data).json()


def leave_unsaved(web, path, text, tab=TAB):
    based_on = web.get(f"{path}/state").json()["content"]
    return web.put(f"{path}/unsaved/{tab}", json={"text": text, "based_on": based_on})


def history(draft, name):
    return [draft.version(name, version).text for version in draft.versions(name)]


def test_each_tab_has_its_own_recovery_copy_and_the_file_is_untouched(draft, files, web):
    leave_unsaved(web, f"{files}/main.md", "Mine.")
    leave_unsaved(web, f"{files}/main.md", "Also mine.", OTHER_TAB)
    state = web.get(f"{files}/main.md/state").json()
    assert [copy["text"] for copy in state["unsaved"]] == ["Also mine.", "Mine."]
    assert state["content"]["text"] == "First.\n"
    assert web.get("drafts").json()[0]["unsaved"] == ["main.md"]
    web.delete(f"{files}/main.md/unsaved/{TAB}")
    assert web.get(f"{files}/main.md/state", params={"tab": OTHER_TAB}).json()["unsaved"] == []


def test_unsaved_text_outlives_its_file_and_knows_what_it_began_from(draft, files, web):
    leave_unsaved(web, f"{files}/main.md", "Mine.")
    draft.path("main.md").unlink()
    state = web.get(f"{files}/main.md/state").json()
    assert state["content"] is None
    assert state["unsaved"][0]["based_on"]["text"] == "First.\n"


def test_the_state_is_sent_again_only_once_it_has_changed(draft, files, web):
    seen = {"seen": web.get(f"{files}/main.md/state").json()["stamp"]}
    assert web.get(f"{files}/main.md/state", params=seen).json() is None
    draft.path("main.md").write_text("Theirs.\n")
    assert web.get(f"{files}/main.md/state", params=seen).json()["content"]["text"] == "Theirs.\n"


def test_a_recovery_copy_needs_a_tabs_id(files, web):
    assert leave_unsaved(web, f"{files}/main.md", "Mine.", ".hidden").status_code == 400


def test_a_draft_with_unsaved_text_is_not_pruned(shelf, draft, files, web):
    leave_unsaved(web, f"{files}/main.md", "Mine.")
    for path in (*draft.safe_path().iterdir(), draft.safe_path()):
        os.utime(path, (0, 0))
    assert Drafts(shelf.home).prune(30) == []


@pytest.mark.parametrize(("typed", "name"), [("Intro", "Intro.md"), ("MAIN.md", "MAIN.md"), ("v1.2", "v1.2.md")])
def test_versions_unsaved_text_and_the_proposal_follow_a_renamed_file(draft, files, web, typed, name):
    saved = draft.save("main.md", "Second.\n", draft.read("main.md").hash)
    Proposals(draft).put("main.md", Proposal(saved, "Third.\n", ""))
    leave_unsaved(web, f"{files}/main.md", "Mine.")
    assert web.patch(f"{files}/main.md", json={"to": typed}).json() == {"name": name}
    (listed,) = web.get("drafts").json()
    assert listed["files"] == [name]
    assert listed["unsaved"] == [name]
    assert listed["proposals"] == [name]
    assert history(draft, name) == ["First.\n"]


@pytest.mark.parametrize("typed", ["OTHER.md", "../out.md", "a.sh", "a.png", "", ".hidden.md"])
def test_a_refused_rename_changes_nothing(draft, files, web, typed):
    draft.create("other.md", "Other.\n")
    assert web.patch(f"{files}/main.md", json={"to": typed}).status_code == 400
    assert [draft.read(name).text for name in draft.names()] == ["First.\n", "Other.\n"]


def test_a_private_file_stays_private_under_a_suffix_with_no_mark(draft, files, web):
    draft.create("plan.md", "---\nprivate: true\n---\nSecret.\n")
    web.patch(f"{files}/plan.md", json={"to": "plan.csv"})
    assert web.get("drafts").json()[0]["private"]


def test_a_deleted_files_saved_and_unsaved_text_are_in_the_history_of_its_name(draft, files, web):
    draft.create("other.md", "Other.\n")
    leave_unsaved(web, f"{files}/other.md", "Mine.")
    web.delete(f"{files}/other.md")
    assert draft.names() == ["main.md"]
    assert history(draft, "other.md") == ["Mine.", "Other.\n"]
    assert "only text" in web.delete(f"{files}/main.md").json()["error"]


def test_an_image_gets_a_plain_name_and_replaces_no_other(draft, add_image, web):
    assert add_image("../Screen Shot (1).PNG", picture()) == {"name": "Screen-Shot-1.png"}
    assert add_image("Screen Shot (1).png", picture()) == {"name": "Screen-Shot-1.png"}
    assert add_image("Screen Shot (1).png", picture(shade=255)) == {"name": "Screen-Shot-1-2.png"}
    assert add_image("photo.png", picture("jpg")) == {"name": "photo.jpg"}
    assert web.get(f"drafts/{draft.id}/images/Screen-Shot-1.png").content == picture()
    assert draft.names() == ["main.md"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"<svg onload='alert(1)'/>", "not a PNG, JPEG or PDF"), (picture()[:40], "cut short"), (b"", "not a PNG")],
)
def test_a_bad_image_is_refused_with_its_cause(draft, add_image, data, cause):
    assert f"a.png is {cause}" in add_image("a.png", data)["error"]
    assert draft.image_names() == []


def test_an_image_over_the_limit_is_refused(add_image, monkeypatch):
    monkeypatch.setattr(images, "MAX_MB", 1)
    assert "larger than 1 MB" in add_image("a.png", picture() + bytes(2**20))["error"]


def test_an_image_is_renamed_within_its_format_and_deleted(draft, files, add_image, web):
    add_image("a.png", picture())
    assert "must still end in .png" in web.patch(f"{files}/a.png", json={"to": "b.jpg"}).json()["error"]
    web.patch(f"{files}/a.png", json={"to": "b"})
    assert draft.image_names() == ["b.png"]
    web.delete(f"{files}/b.png")
    assert draft.image_names() == []
