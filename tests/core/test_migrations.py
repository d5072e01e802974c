import errno
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jarvis_core.errors import JarvisError
from jarvis_core.home import paths
from jarvis_core.home.migrations import USER_FORMAT, stored_format
from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests
from jarvis_core.model.sources import Source
from jarvis_core.process.commands import DISK_FULL
from jarvis_pipeline.store.choices import changing_choices
from jarvis_web.drafts.store import Drafts
from tests.support.processes import require
from tests.support.stored import files_in, records_in, unpack

PROJECT = Path(__file__).parents[2]
DIGEST = "2026-12-26"
DRAFT = "drafts/20261226-9e945a"
RELEASED_ID_OF_PLANS = "fcdc003b191f"
LOCATE_ON_CUE = """
import sys
from jarvis_core.home.paths import Home
print(flush=True)
input()
Home.locate(sys.argv[1])
print((Home.locate(sys.argv[1]).user / "library.json").read_text())
"""


@pytest.fixture
def old(shelf, tmp_path):
    """The home of `shelf`, holding a library of format 1 that no newer code has opened."""
    shutil.rmtree(shelf.home.root)
    unpack(1, tmp_path)
    return shelf.home


def backups_of(home):
    return sorted(home.user.glob("backups/format-1-*"))


def add_upload(home, inside):
    """Stores an upload as format 1 did."""
    path = home.user / "uploads" / inside
    path.parent.mkdir(parents=True)
    path.write_text(f"Otters, in {inside}.")
    choices = json.loads((home.user / "library.json").read_text())
    choices["additions"][str(path)] = {"at": 1.0, "file": str(path)}
    (home.user / "library.json").write_text(json.dumps(choices))


def test_an_upgrade_keeps_a_copy_of_all_but_the_uploads(old):
    add_upload(old, "0a0a0a0a/Otters.md")
    before = files_in(old.user)
    Home.locate(old.root)
    (backup,) = backups_of(old)
    del before["uploads/0a0a0a0a/Otters.md"]
    assert files_in(backup) == before
    assert stored_format(old.user) == USER_FORMAT


def test_a_library_is_upgraded_once(old):
    Home.locate(old.root)
    upgraded = files_in(old.user)
    Home.locate(old.root).create()
    assert files_in(old.user) == upgraded
    assert len(backups_of(old)) == 1


def test_a_new_library_needs_no_upgrade(shelf):
    Home.locate(shelf.home.root)
    assert not (shelf.home.user / "backups").exists()


def test_an_upgrade_that_is_killed_at_any_write_is_finished_by_the_next_command(old, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    # Each further file would add several kills of the same kind.
    for name in ("conversations", "descriptions", "prompts", "requests", f"{DRAFT}/.versions"):
        shutil.rmtree(old.user / name)
    shutil.rmtree(old.derived)
    before = records_in(old.user)
    program = [sys.executable, "-m", "tests.support.killed_migrations", old.root, tmp_path / "killed"]
    subprocess.run(program, cwd=PROJECT, check=True)
    wanted = files_in(Home.locate(old.root).user)
    (draft,) = Drafts(old).all()
    copies = [Home(root) for root in (tmp_path / "killed").iterdir()]
    assert len(copies) > len(before)
    for home in copies:
        if records_in(home.user) != before:
            assert stored_format(home.user) > 1, f"an older release would misread {home.root}"
            assert records_in(backups_of(home)[-1]) == before, home.root
        Home.locate(home.root)
        assert files_in(home.user) == wanted, home.root
        assert Drafts(home).get(draft.id).last_modified() == draft.last_modified(), home.root


def test_commands_that_start_together_upgrade_once_and_all_see_the_result(old, tmp_path):
    alone = Home.locate(shutil.copytree(old.root, tmp_path / "alone"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    commands = [subprocess.Popen([sys.executable, "-c", LOCATE_ON_CUE, old.root], **pipes) for _ in range(3)]
    for command in commands:
        command.stdout.readline()
    for command in commands:
        print(file=command.stdin, flush=True)
    for command in commands:
        assert command.communicate()[0].strip() == (alone.user / "library.json").read_text()
    assert files_in(old.user) == files_in(alone.user)
    assert len(backups_of(old)) == 1


def test_a_release_that_knows_only_the_older_format_refuses_the_library_untouched(old, shelf, monkeypatch):
    upgraded = files_in(Home.locate(old.root).root)
    monkeypatch.setattr(paths, "USER_FORMAT", 1)
    assert "newer format" in shelf.pipeline("sync").err
    assert files_in(old.root) == upgraded


def test_the_documented_way_back_gives_the_library_as_it_was(old, shelf):
    add_upload(old, "0a0a0a0a/Otters.md")
    before = files_in(old.user)
    Home.locate(old.root)
    shelf.quick()
    upgrading = (PROJECT / "docs" / "operations.md").read_text().partition("## Upgrading")[2]
    (recipe,) = re.findall(r"^```sh\n(.*?)^```", upgrading, re.M | re.S)
    subprocess.run(["sh", "-e", "-c", recipe], cwd=old.root, check=True)
    assert files_in(old.user) == before
    assert not old.derived.exists()


def test_a_read_only_library_is_searched_as_it_is(old):
    before = files_in(old.root)
    command = [Path(sys.executable).with_name("jarvis-query"), "search", "minimum age", "--kind", "highlight", "--json"]
    if os.geteuid() == 0:
        require("setpriv")
        # Permissions bind root only once it has given up this capability.
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    subprocess.run(["chmod", "-R", "a-w", old.root], check=True)
    found = subprocess.run(command, env=os.environ | {"JARVIS_HOME": str(old.root)}, capture_output=True, text=True)
    subprocess.run(["chmod", "-R", "u+w", old.root], check=True)
    assert found.returncode == 0, found.stderr
    assert "minimum age" in found.stdout
    assert files_in(old.root) == before


@pytest.mark.parametrize("name", ["library.json", f"digests/records/{DIGEST}.json"])
def test_a_damaged_record_stops_the_upgrade_until_it_is_restored(old, name):
    sound = (old.user / name).read_bytes()
    (old.user / name).write_text("{")
    with pytest.raises(JarvisError, match=f"{old.user / name} is damaged"):
        Home.locate(old.root)
    assert stored_format(old.user) == 1
    (old.user / name).write_bytes(sound)
    assert Digests(Home.locate(old.root)).sources_of(DIGEST)


def test_an_unfinished_upgrade_whose_backup_is_gone_is_not_taken_for_finished(old):
    (old.user / "format").write_text("2")
    (old.user / "migration.json").write_text('"format-1-1"')
    with pytest.raises(JarvisError, match="format-1-1 is gone"):
        Home.locate(old.root)


def test_a_disk_that_fills_during_the_backup_is_named_and_nothing_changes(old, shelf, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = files_in(old.user)
    monkeypatch.setattr(os, "fsync", fail)
    assert shelf.query("list").err.strip() == DISK_FULL
    assert files_in(old.user) == before


def test_a_folder_of_records_that_is_a_link_is_copied_and_upgraded(old):
    (old.user / "digests").rename(old.root / "elsewhere")
    (old.user / "digests").symlink_to("../elsewhere")
    before = files_in(old.root / "elsewhere")
    Home.locate(old.root)
    assert files_in(backups_of(old)[0] / "digests") == before
    assert Digests(old).sources_of(DIGEST)


def test_a_pipe_or_a_broken_link_in_a_draft_does_not_stop_the_upgrade(old):
    os.mkfifo(old.user / DRAFT / "preview")
    (old.user / DRAFT / "figures").symlink_to("nowhere")
    assert stored_format(Home.locate(old.root).user) == USER_FORMAT


def test_an_upload_that_was_private_by_its_folder_stays_private_without_that_folder(old, shelf):
    add_upload(old, "secret/0a0a0a0a/Hidden.md")
    add_upload(old, "0b0b0b0b/Open.md")
    Home.locate(old.root)
    shelf.quick()
    visibility = {document.title: document.visibility for document in shelf.documents()}
    assert visibility["Hidden"] == "private"
    assert visibility["Open"] == "public"


@pytest.mark.parametrize("syncs_before", [0, 1])
def test_a_choice_of_format_1_finds_its_note_in_a_moved_folder_with_no_derived_data(old, shelf, syncs_before):
    choices = json.loads((old.user / "library.json").read_text())
    choices["removals"][RELEASED_ID_OF_PLANS] = 1.0
    (old.user / "library.json").write_text(json.dumps(choices))
    shutil.rmtree(old.derived)
    Home.locate(old.root)
    for _ in range(syncs_before):
        shelf.quick()
    with changing_choices(old) as changed:
        changed.remember(Source("folder", str(shelf.folder)))
    shelf.quick()
    notes = [document.title for document in shelf.documents() if document.kind == "note"]
    assert notes == ["Baking log", "Reading list"]
