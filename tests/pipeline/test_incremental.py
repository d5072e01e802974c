import os
import random
import shutil
import time

import pytest

from jarvis_core.snapshot.manifest import BASE_TABLES, GRAPH, current_folder
from jarvis_pipeline.store import compaction
from jarvis_pipeline.store.previous import RebuildLimits
from jarvis_pipeline.store.tables.chunks import CHUNKS
from jarvis_pipeline.store.tables.embeddings import embeddings_of
from jarvis_pipeline.store.tables.readings import READINGS
from tests.support.contents import contents
from tests.support.pdfs import FILLER, highlight
from tests.support.shelf import Shelf

WORDS = ["otter", "heron", "badger", "lichen", "basalt", "quartz", "comet", "pollen"]


def change_something(shelf, chance, number):
    files = sorted(path for path in shelf.folder.rglob("*") if path.is_file())
    text = " ".join(chance.choices(WORDS, k=4))
    action = (
        chance.choice(["note", "note", "pdf", "edit", "edit", "rename", "hide", "copy", "delete"]) if files else "note"
    )
    path = chance.choice(files) if files else None
    if action == "note":
        shelf.note(f"{number}.md", "\n\n".join(f"## {word}\n\n{text}." for word in chance.sample(WORDS, 3)))
    elif action == "pdf":
        stamp = f"arXiv:1706.0376{chance.randrange(2)}v{number + 1}  12 Jun 2017"
        shelf.pdf(f"{number}.pdf", [f"{text}. {FILLER}"], title="A Study of Things", stamp=stamp)
    elif action == "edit" and path.suffix == ".pdf":
        highlight(path, "calibrated", comment=text)
    elif action == "edit":
        path.write_text(path.read_text() + chance.choice([f" {text}.", " #private"]))
    elif action == "delete":
        path.unlink()
    else:
        target = shelf.folder / ("Private" if action == "hide" else "open") / f"{number}{path.suffix}"
        target.parent.mkdir(exist_ok=True)
        (shutil.copy if action == "copy" else shutil.move)(path, target)


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_the_library_equals_a_clean_build(shelf, tmp_path, session, monkeypatch, seed):
    # Limits this low make a short run pass through deltas, rebuilt bases, compaction and pruning.
    shelf.limits = RebuildLimits(small=3, share=0.5)
    monkeypatch.setattr(compaction, "MAX_FILES", 3)
    monkeypatch.setattr(compaction, "GRACE_SECONDS", 1)
    chance = random.Random(seed)
    for number in range(30):
        change_something(shelf, chance, number)
        chance.choice([shelf.sync, shelf.quick, list])()
    shelf.sync()
    clean = Shelf(tmp_path / "clean", session, shelf.folder)
    clean.sync()
    assert contents(shelf.home) == contents(clean.home)


@pytest.mark.parametrize("links", [True, False])
def test_a_small_change_shares_the_base_by_link_or_by_copy(shelf, monkeypatch, links):
    def refuse(*_):
        raise PermissionError

    shelf.limits = RebuildLimits(small=2)
    for number in range(20):
        shelf.note(f"{number}.md", f"Note {number}.")
    shelf.sync()
    old = current_folder(shelf.home)
    if not links:
        monkeypatch.setattr(os, "link", refuse)
    shelf.note("0.md", "Quokka.")
    shelf.sync()
    assert [(current_folder(shelf.home) / name).samefile(old / name) for name in (BASE_TABLES, GRAPH)] == [links] * 2
    assert shelf.found("quokka")[0] == "0.md"


def test_a_sync_with_nothing_to_do_writes_nothing(shelf):
    shelf.pdf("a.pdf", [FILLER])
    shelf.sync()
    before = {path: path.stat().st_mtime_ns for path in shelf.home.derived.rglob("*")}
    shelf.sync()
    assert {path: path.stat().st_mtime_ns for path in shelf.home.derived.rglob("*")} == before


def test_old_snapshots_and_unused_rows_are_pruned_but_not_recent_ones(shelf):
    for number in range(8):
        shelf.note("a.md", f"Version {number}.")
        shelf.sync()
    tables = [shelf.stage().batches(table) for table in (READINGS, CHUNKS, embeddings_of(shelf.manifest.encoder))]
    os.utime(shelf.home.derived / "tidied", (0, 0))
    shelf.sync()
    assert [len(table.keys()) for table in tables] == [8, 8, 8]
    for path in shelf.home.derived.rglob("*"):
        os.utime(path, (time.time() - 7200,) * 2)
    shelf.sync()
    assert [len(table.keys()) for table in tables] == [1, 1, 1]
    assert +shelf.sync() == {}
    assert len([path for path in shelf.home.snapshots.iterdir() if path.is_dir()]) == 2


def test_a_slice_out_of_time_leaves_files_for_the_next(shelf):
    for number in range(3):
        shelf.pdf(f"{number}.pdf", [f"Paper {number}. {FILLER}"])
    shelf.quick(seconds=0)
    assert len(shelf.documents()) == 1
    assert shelf.manifest.backlog.files == 2
    shelf.quick()
    assert len(shelf.documents()) == 3
    assert shelf.manifest.backlog.files == 0
