"""What a library of ten times the size costs."""

import random
import shutil
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.common import WORK, Table, sync
from benchmarks.searching import cold_search, warm_search_p50
from benchmarks.synthetic import large_library, queries, write_notes
from jarvis_core.home.paths import Home

EDIT = "\n\nAn edit, number "
ROUNDS = 5


def edit_and_sync(home: Path) -> float:
    """Edit the library's last note, which is a short one, and return the seconds that the sync takes."""
    notes = home.parent / "notes"
    note = notes / f"{len(list(notes.iterdir())) - 1}.md"
    original = note.read_text().partition(EDIT)[0]
    note.write_text(f"{original}{EDIT}{random.random()}.")
    return sync(home).seconds


def rebuild_index(home: Path) -> float:
    """The seconds that a sync takes to build the whole index from the stored chunks and vectors."""
    shutil.rmtree(Home(home).snapshots)
    return sync(home).seconds


def first_quick_sync(notes: int) -> float:
    folder = WORK / "vault" / "notes"
    write_notes(folder, [2] * notes)
    return sync(folder.with_name("home"), "--quick", folder).seconds


def medians_in_turns(homes: list[Path], run: Callable[[Path, str], float]) -> list[float]:
    """The median of `run` for each library. They take turns, so that a drift of the machine touches all alike."""
    seconds: dict[Path, list[float]] = {home: [] for home in homes}
    for query in queries(ROUNDS):
        for home in homes:
            seconds[home].append(run(home, query))
    return [median(seconds[home]) for home in homes]


def times_and_ratio(label: str, small: float, large: float) -> list[str]:
    return [label, f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}"]


def ratio_only(label: str, small: float, large: float) -> list[str]:
    """A row for a time that `searching` reports. A second reading of it would differ by the machine's drift."""
    return [label, "", "", f"{large / small:.1f}"]


def measure() -> Table:
    homes = [large_library(50_000), large_library(500_000)]
    builds = [rebuild_index(home) for home in homes]
    cold = medians_in_turns(homes, lambda home, query: cold_search(home, query).seconds)
    warm = [warm_search_p50(home) for home in homes]
    edits = medians_in_turns(homes, lambda home, _: edit_and_sync(home))
    first_syncs = [first_quick_sync(2000), first_quick_sync(20_000)]
    return Table(
        [
            ["", "50,000 chunks", "500,000 chunks", "Ratio"],
            ratio_only("Cold search", *cold),
            ratio_only("Warm search, p50", *warm),
            times_and_ratio("Sync of one edited note, s", *edits),
            times_and_ratio("Building the whole index, s", *builds),
            times_and_ratio("`sync --quick` of 2,000 and 20,000 notes, s", *first_syncs),
        ]
    )
