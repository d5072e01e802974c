"""What ten times the library costs."""

import random
from statistics import median

from benchmarks.common import WORK, Table, sync
from benchmarks.searching import cold, warm_p50
from benchmarks.synthetic import large_library, queries, write_notes

EDIT = "\n\nAn edit, number "


def edit_and_sync(home):
    note = home.parent / "notes" / f"{len(list(home.parent.glob('notes/*'))) - 1}.md"
    note.write_text(f"{note.read_text().partition(EDIT)[0]}{EDIT}{random.random()}.")
    return sync(home).seconds


def first_sync(notes):
    write_notes(folder := WORK / "vault" / "notes", [2] * notes)
    return sync(folder.with_name("home"), "--quick", folder).seconds


def measure():
    homes, builds = zip(*(large_library(chunks, rebuild=True) for chunks in (50_000, 500_000)), strict=True)

    def in_turns(run, times):
        return list(map(median, zip(*([run(home, query) for home in homes] for query in queries(times)), strict=True)))

    pairs = {
        "Cold search, s": in_turns(lambda home, query: cold(home, query).seconds, 5),
        "Warm search, p50 in ms": [warm_p50(home) for home in homes],
        "Sync of one edited note, s": in_turns(lambda home, _: edit_and_sync(home), 5),
        "Building the whole index, s": builds,
        "`sync --quick` of 2,000 and 20,000 notes, s": [first_sync(notes) for notes in (2000, 20_000)],
    }
    lines = [[name, f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}"] for name, (small, large) in pairs.items()]
    return Table([["", "50,000 chunks", "500,000 chunks", "Ratio"], *lines])
