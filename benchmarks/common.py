"""Running the installed commands and timing them."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from jarvis_core.settings.model import Rag

ROOT = Path(__file__).parent.parent
WORK = ROOT / "data" / "bench"
EMBEDDER = Rag().embed_model
PAPER_QA = "paper-qa[local]==2026.8.12"


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


@dataclass(frozen=True)
class Table:
    rows: list
    """The first is the heading."""
    speedups: dict = field(default_factory=dict)
    """For the chart: how many times as fast as a rival."""

    def __str__(self):
        lines = [f"| {' | '.join(map(str, row))} |" for row in self.rows]
        return "\n".join([lines[0], "|" + "---|" * len(self.rows[0]), *lines[1:]])


def shared(*parts):
    path = Path(os.environ.get("JARVIS_TEST_DATA", ROOT.parent / "shared")).resolve().joinpath(*parts)
    if not path.exists():
        sys.exit(f"Skipped: {path} is absent. Point JARVIS_TEST_DATA at the test data.")
    return path


def rows(path):
    return [json.loads(line) for line in path.read_text().split("\n") if line]


def command(name, *arguments):
    return [str(Path(sys.executable).with_name(name)), *map(str, arguments)]


def timed(arguments, home=None):
    """Wall time, the output, and the highest sum of resident memory over the process and its children."""
    environment = os.environ | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"} | ({"JARVIS_HOME": str(home)} if home else {})
    start, peaks, done = time.perf_counter(), [0], threading.Event()
    process = psutil.Popen(arguments, env=environment, stdout=subprocess.PIPE, text=True)

    def watch():
        while not done.wait(0.25):
            with suppress(psutil.Error):
                peaks.append(sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))

    threading.Thread(target=watch, daemon=True).start()
    output = process.communicate()[0]
    done.set()
    if process.returncode:
        sys.exit(f"{arguments[:3]} failed.")
    return Run(time.perf_counter() - start, max(peaks) / 2**20, output)


def paper_qa(action, *arguments):
    python = WORK / "paper-qa-env" / "bin" / "python"
    if not (python.parent / "pqa").exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "torch==2.13.0", PAPER_QA], check=True)
    return timed([python, "-m", "benchmarks.rivals.paper_qa", action, EMBEDDER, *map(str, arguments)])


def sync(home, *arguments):
    return timed(command("jarvis-pipeline", "sync", *arguments), home)


def milliseconds(call):
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)
