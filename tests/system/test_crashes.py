import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from jarvis_core.process.commands import DISK_FULL
from tests.support.contents import contents
from tests.support.pdfs import FILLER
from tests.support.processes import eventually, processes_of, require
from tests.support.shelf import Shelf
from tests.system.soak.killer import Killer
from tests.system.soak.syncs import MOMENTS, soak_syncs


def equals_a_clean_build(shelf, root):
    clean = Shelf(root / "clean", shelf.session, shelf.folder)
    clean.sync()
    return contents(shelf.home) == contents(clean.home)


@pytest.mark.skipif(sys.platform != "linux", reason="it finds its moments in /proc")
def test_a_kill_at_each_kind_of_moment_loses_nothing(tmp_path, session):
    killer, moments = Killer(seed=1), (*MOMENTS, "literature_notes")
    soak_syncs(tmp_path, session, killer, moments)
    assert killer.killed == dict.fromkeys(moments, 1)


def test_two_first_syncs_at_once_give_one_right_library(shelf, tmp_path):
    shelf.pdf("a.pdf", [f"Page {number}. {FILLER}" for number in range(4)])
    shelf.note("../other/b.md", "Quokkas.")
    syncs = [shelf.start("sync"), shelf.start("sync", tmp_path / "other")]
    errors = [sync.communicate()[1] for sync in syncs]
    assert "Traceback" not in "".join(errors)
    assert [sync.returncode for sync in syncs] == [0, 0]
    assert [(document.title, document.state) for document in shelf.documents()] == [
        ("a", "complete"),
        ("b", "complete"),
    ]


def test_ctrl_c_keeps_what_is_done(shelf):
    shelf.note("long.md", "\n\n".join(f"Day {number}. {FILLER * 5}" for number in range(400)))
    shelf.quick()
    # A terminal sends the signal to the whole process group.
    sync = shelf.start("sync", start_new_session=True)
    process = eventually(lambda: processes_of(shelf.home))[0]
    # By then Dagster and the model are loaded, and nearly all that follows is embedding.
    assert any("Searchable by keyword now" in line for line in sync.stderr)
    spent = process.cpu_times().user
    eventually(lambda: process.cpu_times().user > spent + 3)
    os.killpg(sync.pid, signal.SIGINT)
    error = sync.communicate()[1]
    assert sync.returncode == 130
    assert "What is done is kept" in error
    assert "Traceback" not in error
    shelf.quick()
    assert 0 < shelf.manifest.vectors < 400


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    require("mount")
    mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "none", disk], capture_output=True, text=True)
    if mounted.returncode:
        # No install step can grant the right to mount, so this skips in CI too.
        pytest.skip(f"a small file system cannot be mounted here: {mounted.stderr.strip()}")
    yield disk
    subprocess.run(["umount", "-l", disk], check=True)


def test_a_full_disk_gives_a_clear_message_and_loses_nothing(small_disk, tmp_path, session):
    shelf = Shelf(small_disk, session, tmp_path / "shelf")
    shelf.note("anchor.md", "Quokkas.")
    assert shelf.start("sync").wait() == 0
    shelf.note("long.md", "\n\n".join(f"Day {number}. {FILLER * 5}" for number in range(100)))
    for room in (0, 200_000, 400_000, 900_000):
        (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
        sync = shelf.start("sync")
        said = sync.communicate()[1]
        assert said.splitlines()[-1:] == [DISK_FULL]
        assert "sqlite3" not in said
        assert sync.returncode == 1
        assert shelf.found("quokkas")[0] == "anchor.md"
        (small_disk / "filler").unlink()
    assert shelf.start("sync").wait() == 0
    assert equals_a_clean_build(shelf, tmp_path)


def test_a_write_that_fails_halfway_through_a_snapshot_loses_nothing(shelf, tmp_path):
    shelf.note("anchor.md", "Quokkas.")
    assert shelf.start("sync").wait() == 0
    shelf.note("long.md", "\n\n".join(os.urandom(450).hex() for _ in range(1500)))
    sync = shelf.start(
        "sync", "--quick", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_200_000,) * 2)
    )
    assert sync.communicate()[1].splitlines()[-1:] == [DISK_FULL]
    assert sync.returncode == 1
    assert shelf.found("quokkas") == ["anchor.md"]
    shelf.quick()
    assert len(shelf.documents()) == 2
