"""Privacy that is set on a document, from the command line and from the web app."""

import shutil

import pytest

from jarvis_core.model.requests import Request, Requests
from tests.support.pdfs import FILLER, highlight
from tests.support.privacy import GRANT, MARK, RECIPE, move, review, set_private, visibilities
from tests.support.server import Answer, arxiv_feed

PAGE = f"<html><title>Minutes</title><article><p>{GRANT} {FILLER}</p></article></html>"


@pytest.fixture(params=["URL", "arXiv id"])
def serve(request, server):
    """A function that has the stand-in answer one `add`, and gives what the person types."""

    def page():
        return server.expect("/minutes", Answer(PAGE))

    def paper():
        server.expect("/api/query?id_list=1706.03762", arxiv_feed("1706.03762v1", "Field Seasons", abstract=GRANT))
        server.expect("/pdf/1706.03762v1", Answer(status=403))
        return "1706.03762"

    return page if request.param == "URL" else paper


def test_add_private_keeps_a_file_from_the_cloud(shelf, cloud, local, tmp_path):
    path = move(review(shelf), tmp_path / "Downloads" / "review.pdf")
    assert shelf.pipeline("add", "--private", path).code == 0
    assert "zqbody" in local.everything()
    assert "zq" not in cloud.everything()
    assert "you made it private" in shelf.query("show", "Referee").out


def test_set_meta_makes_a_document_private_and_public_again(shelf, cloud, local):
    review(shelf)
    shelf.quick()
    assert shelf.pipeline("set-meta", "Referee", "--private").code == 0
    assert "zqbody" in local.everything()
    assert "zq" not in cloud.everything()
    released = shelf.pipeline("set-meta", "Referee", "--no-private")
    assert "Now public" in released.err
    assert "zqbody" in cloud.everything()


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [("private/Grant.md", GRANT, "it is in"), ("Grant.md", MARK + GRANT, "the note is marked")],
    ids=["folder", "note"],
)
def test_no_private_overrides_no_mark_that_is_still_there(shelf, name, text, reason):
    shelf.note(name, text)
    shelf.quick()
    assert f"It is still private, because {reason}" in shelf.pipeline("set-meta", "Grant", "--no-private").err
    assert shelf.document().visibility == "private"


def test_no_private_does_not_release_a_mark_that_is_lost_later(shelf):
    note = shelf.note("Grant.md", f"{GRANT} #private")
    shelf.quick()
    set_private(shelf, shelf.document(), False)
    note.write_text(GRANT[:-20])
    shelf.quick()
    assert shelf.document().visibility == "private"


def test_a_model_cannot_make_a_document_public(shelf):
    shelf.note("Grant.md", GRANT)
    shelf.quick()
    set_private(shelf, shelf.document(), True)
    outcome = shelf.request("set-meta", shelf.document().doc_id, origin="model", private=["false"])
    assert outcome.state == "failed"
    assert shelf.document().visibility == "private"


def test_an_upload_stays_private_when_the_private_folders_change(shelf, web, cloud, local):
    web.put("uploads", params={"name": "Grant.md", "private": True}, content=GRANT)
    shelf.quick()
    shelf.set("private_vault_dirs", "HR")
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zqbody" not in cloud.everything()


def test_an_upload_without_the_tick_is_public(shelf, web, cloud):
    web.put("uploads", params={"name": "Grant.md", "private": False}, content=GRANT)
    shelf.quick()
    assert "zqbody" in cloud.everything()


@pytest.mark.parametrize(("ticked", "visibility"), [(True, "private"), (False, "public")])
def test_the_add_route_takes_the_tick(shelf, web, serve, ticked, visibility):
    assert web.post("documents", json={"target": serve(), "private": ticked}).status_code == 200
    shelf.quick()
    assert shelf.document().visibility == visibility


def test_adding_again_without_the_tick_releases_nothing(shelf, web, serve):
    for ticked in (True, False):
        web.post("documents", json={"target": serve(), "private": ticked})
        shelf.quick()
    assert shelf.document().visibility == "private"


def test_adding_again_with_the_tick_withholds_a_document_at_once(shelf, web, cloud, local, serve):
    shelf.request("add", serve())
    assert "zqbody" in cloud.everything()
    web.post("documents", json={"target": serve(), "private": True})
    before_the_sync = cloud.everything()
    shelf.quick()
    assert "zqbody" not in before_the_sync
    assert "zqbody" in local.everything()
    assert "zqbody" not in cloud.everything()


def test_adding_a_link_as_private_withholds_its_target_at_once(shelf, cloud, local, tmp_path):
    link = tmp_path / "Link.md"
    link.symlink_to(shelf.note("Grant.md", GRANT))
    shelf.quick()
    assert "zqbody" in cloud.everything()
    Requests(shelf.home).submit(Request(action="add", target=str(link), origin="person", fields={"private": ["true"]}))
    assert "zqbody" not in cloud.everything()
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zqbody" not in cloud.everything()


def test_the_patch_route_withholds_at_once_and_releases_at_the_sync(shelf, web, cloud):
    shelf.note("Grant.md", GRANT)
    shelf.quick()
    assert "zqbody" in cloud.everything()
    route = f"documents/{shelf.document().doc_id}"
    assert web.patch(route, json={"private": True}).status_code == 200
    assert "zqbody" not in cloud.everything()
    shelf.quick()
    assert shelf.document().visibility == "private"
    web.patch(route, json={"private": False})
    assert "zqbody" not in cloud.everything()
    shelf.quick()
    assert "zqbody" in cloud.everything()


def test_a_flag_follows_a_note_that_is_moved_and_edited(shelf):
    note = shelf.note("Grant.md", GRANT)
    shelf.quick()
    set_private(shelf, shelf.document(), True)
    move(note, shelf.folder / "Archive" / "Old.md").write_text(f"{GRANT} It was funded.")
    shelf.note("Grant.md", RECIPE)
    shelf.quick()
    assert visibilities(shelf)["Archive/Old.md"] == "private"


def test_a_flag_follows_a_paper_that_is_renamed_and_highlighted(shelf, cloud, local):
    paper = review(shelf)
    shelf.quick()
    set_private(shelf, shelf.document(), True)
    highlight(move(paper, shelf.folder / "renamed.pdf"), "figures", comment="zqcomment")
    shelf.quick()
    assert "zqcomment" in local.everything()
    assert "zq" not in cloud.everything()


def test_a_flag_outlasts_removing_a_document_and_adding_it_again(shelf):
    paper = review(shelf)
    shelf.quick()
    set_private(shelf, shelf.document(), True)
    shelf.request("remove", shelf.document().doc_id)
    shelf.request("add", paper)
    assert shelf.document().visibility == "private"


def test_a_flag_outlasts_derived(shelf):
    review(shelf)
    shelf.quick()
    set_private(shelf, shelf.document(), True)
    shutil.rmtree(shelf.home.derived)
    shelf.quick()
    assert shelf.document().visibility == "private"


def test_restoring_user_from_before_a_flag_releases_nothing(shelf, cloud, local, tmp_path):
    shelf.note("Grant.md", GRANT)
    shelf.quick()
    backup = shutil.copytree(shelf.home.user, tmp_path / "backup")
    set_private(shelf, shelf.document(), True)
    shutil.rmtree(shelf.home.user)
    shutil.copytree(backup, shelf.home.user)
    shelf.note("Lentils.md", RECIPE)
    shelf.quick()
    assert "zqbody" in local.everything()
    assert "zqbody" not in cloud.everything()


def test_restoring_derived_from_before_a_flag_releases_nothing(shelf, cloud, local, tmp_path):
    shelf.note("Grant.md", GRANT)
    shelf.quick()
    backup = shutil.copytree(shelf.home.derived, tmp_path / "backup", symlinks=True)
    set_private(shelf, shelf.document(), True)
    shutil.rmtree(shelf.home.derived)
    shutil.copytree(backup, shelf.home.derived, symlinks=True)
    assert "zqbody" in local.everything()
    assert "zqbody" not in cloud.everything()
    shelf.quick()
    assert shelf.document().visibility == "private"
