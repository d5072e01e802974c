"""What `up` and `watch` cost while nothing happens, and how soon they find a new note. `release` prints these rows."""

import time
from contextlib import ExitStack, suppress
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


def measure_costs(sides: list[Side], library: str, script: str, command: str) -> list[Cost]:
    """The sides idle at the same time, and get their new notes in turn."""
    with ExitStack() as running:
        processes = []
        for side in sides:
            options = ("--port", str(free_port())) if command == "up" else ()
            processes.append(running.enter_context(side.running(library, script, command, *options)))
        time.sleep(STARTING_SECONDS)
        at_start = [cpu_seconds(process) for process in processes]
        time.sleep(IDLE_SECONDS)
        # The start of `watch` is one round with nothing to do, and it has such a round in every period.
        shares = [
            (cpu_seconds(process) - start) / IDLE_SECONDS + (start / PERIOD_SECONDS if command == "watch" else 0)
            for process, start in zip(processes, at_start, strict=True)
        ]
        sizes = [resting_megabytes(process, command) for process in processes]
        return list(map(Cost, shares, sizes, [seconds_to_find_a_note(side, library) for side in sides]))


def resting_megabytes(process: psutil.Process, command: str) -> float:
    eventually(lambda: command != "watch" or not process.children())
    return sum(member.memory_info().rss for member in (process, *process.children(recursive=True))) / 1e6


def idle_rows(sides: list[Side], library: str, label: str) -> list[list[str]]:
    before, now = measure_costs(sides, library, "jarvis-pipeline", "up")
    sides[1].run(library, "jarvis-pipeline", "sync")
    (watch,) = measure_costs(sides[1:], library, "jarvis", "watch")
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
