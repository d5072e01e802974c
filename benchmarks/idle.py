"""What `up` and `watch` cost while nothing happens, and how soon they find a new note. `release` prints these rows."""

import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from benchmarks.sides import Side
from jarvis_core.home.paths import Home
from jarvis_core.snapshot.manifest import intact_manifest
from jarvis_pipeline.watch.watcher import PERIOD_SECONDS
from tests.support.processes import eventually, free_port

STARTING_SECONDS = 45
IDLE_SECONDS = 120


@dataclass(frozen=True)
class Cost:
    core_share: float
    megabytes: float
    seconds_to_find: float


def cpu_seconds(process: psutil.Process) -> float:
    """Of the process and all its descendants, living or ended."""
    total = 0.0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total


def seconds_to_find_a_note(side: Side, library: str) -> float:
    home = Home(side.home(library))
    before = intact_manifest(home).documents
    start = time.monotonic()
    (side.files(library) / f"new-{before}.md").write_text(f"A wombat was seen, as note {before} says.\n")
    eventually(lambda: intact_manifest(home).documents > before)
    return time.monotonic() - start


def measure_cost(side: Side, library: str, script: str, *arguments: str) -> Cost:
    with side.running(library, script, *arguments) as process:
        time.sleep(STARTING_SECONDS)
        at_start = cpu_seconds(process)
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(process) - at_start) / IDLE_SECONDS
        if arguments == ("watch",):
            # Its start was one round with nothing to do, and every period has such a round.
            share += at_start / PERIOD_SECONDS
            eventually(lambda: not process.children())
        memory = sum(member.memory_info().rss for member in (process, *process.children(recursive=True)))
        return Cost(share, memory / 1e6, seconds_to_find_a_note(side, library))


def idle_rows(sides: list[Side], library: str, label: str) -> list[list[str]]:
    before, now = (measure_cost(side, library, "jarvis-pipeline", "up", "--port", str(free_port())) for side in sides)
    sides[1].run(library, "jarvis-pipeline", "sync")
    watch = measure_cost(sides[1], library, "jarvis", "watch")
    measures = (
        ("idle, share of a core", "core_share", "{:.1%}"),
        ("idle, memory", "megabytes", "{:.0f} MB"),
        ("a new note is searchable after", "seconds_to_find", "{:.0f} s"),
    )
    rows = []
    for name, field, form in measures:
        old, new = getattr(before, field), getattr(now, field)
        rows.append([f"`up`, {label}: {name}", form.format(old), form.format(new), f"{new / old:.2f}"])
    for name, field, form in measures:
        rows.append([f"`watch`, {label}: {name}", "no such command", form.format(getattr(watch, field)), ""])
    return rows
