"""Kill syncs with SIGKILL at seeded random moments, and check that nothing is ever lost."""

import argparse
import logging
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from jarvis_core.home.files import UNFINISHED
from jarvis_core.snapshot.manifest import BASE_TABLES
from jarvis_pipeline.context import Session
from jarvis_pipeline.runtime import history
from tests.support.contents import contents
from tests.support.pdfs import FILLER
from tests.support.processes import eventually, processes_of
from tests.support.shelf import Shelf

MOMENTS = ("conversion", "publish", "base rebuild", "compaction", "any time")


def has_come(moment, home, old):
    """Judged from outside, by what is on the disk and in the process table. `old` is what earlier kills left."""
    building = set(home.snapshots.glob(f"{UNFINISHED}*")) - old
    if moment == "conversion":
        return any(
            "pymupdf/_features" in Path(f"/proc/{process.pid}/maps").read_text() for process in processes_of(home)
        )
    if moment == "publish":
        return bool(building)
    if moment == "base rebuild":
        return any((folder / BASE_TABLES).stat().st_nlink == 1 for folder in building)
    if moment == "compaction":
        # Nothing else writes a batch of readings once the snapshot is being built.
        published = set(home.snapshots.glob("[0-9]*")) - old
        return bool(published and set(home.derived.glob(f"batches/*/{UNFINISHED}*")) - old)
    return True


def prepare(shelf, chance, number, moment):
    for name in chance.sample(range(40), 8):
        shelf.note(f"{name}.md", "\n\n".join(f"## Round {number}, {part}\n\n{FILLER}" for part in range(2)))
    if moment == "conversion":
        shelf.pdf(f"{chance.randrange(4)}.pdf", [f"Round {number}, page {page}. {FILLER * 6}" for page in range(4)])
    if chance.random() < 0.3:
        (shelf.folder / f"{chance.randrange(40)}.md").unlink(missing_ok=True)
    if moment == "base rebuild":
        shelf.note("large.md", "\n\n".join(["## Same\n\nLarge."] * (1100 + number)))
    if moment == "compaction":
        for path in (shelf.home.derived / "tidied", *shelf.home.derived.glob("batches/*/*.parquet")):
            os.utime(path, (0, 0))


def kill_one(shelf, chance, moment):
    """Returns whether the sync was still running when the moment came."""
    old = {*shelf.home.snapshots.glob("*"), *shelf.home.derived.glob("batches/*/*")}
    sync = shelf.start("sync", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while sync.poll() is None:
        with suppress(OSError):
            if has_come(moment, shelf.home, old):
                break
        time.sleep(0.05 if moment == "conversion" else 0.0005)
    time.sleep(
        chance.random() * {"conversion": 1, "publish": 0.15, "base rebuild": 0.1, "compaction": 0.01}.get(moment, 5)
    )
    sync.kill()
    assert sync.wait() in (0, -9)
    return sync.returncode == -9


def soak(root, session, kills, seed):
    shelf, chance, killed = Shelf(root, session), random.Random(seed), Counter()
    shelf.note("anchor.md", "Quokkas are always there.")
    # Enough chunks for a snapshot to have a base and a delta.
    shelf.note("ballast.md", "\n\n".join(["## Same\n\nBallast."] * 1100))
    shelf.sync()
    for number in range(3 * kills):
        if killed.total() == kills:
            break
        moment = MOMENTS[killed.total() % len(MOMENTS)]
        prepare(shelf, chance, number, moment)
        killed[moment] += kill_one(shelf, chance, moment)
        eventually(lambda: not processes_of(shelf.home), 10)
        assert shelf.found("quokkas")[0] == "anchor.md"
    assert killed.total() == kills
    assert shelf.start("sync").wait() == 0
    with history.open_instance(shelf.home) as instance:
        assert {run.is_finished for run in instance.get_runs()} == {True}
    clean = Shelf(root / "clean", session, shelf.folder)
    clean.sync()
    assert contents(shelf.home) == contents(clean.home)
    assert shelf.start("doctor").wait() == 0
    return killed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.getLogger("jarvis").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as root, closing(Session()) as session:
        killed = soak(Path(root), session, options.kills, options.seed)
    print(f"Search worked after every kill, no worker was left, and the library equals a clean build: {dict(killed)}")


if __name__ == "__main__":
    main()
