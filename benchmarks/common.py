"""Running the installed commands and timing them."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from jarvis_core.settings.model import Rag

ROOT = Path(__file__).parent.parent
WORK = (ROOT / "data" / "bench").resolve()
PAGE = ROOT / "docs" / "performance.md"
EMBEDDER = Rag().embed_model
PAPER_QA = "paper-qa[local]==2026.8.12"


@dataclass(frozen=True)
class Run:
    """A finished process: its wall time, the peak resident memory of it and its children together, and its output."""

    seconds: float
    megabytes: float
    output: str


@dataclass(frozen=True)
class Table:
    """A Markdown table. Its first row is the heading."""

    rows: list[list[Any]]

    def __str__(self) -> str:
        heading, *body = [f"| {' | '.join(map(str, row))} |" for row in self.rows]
        rule = "|" + "---|" * len(self.rows[0])
        return "\n".join([heading, rule, *body])


def shared(*parts: str) -> Path:
    """A path in the test data. The run ends if it is absent."""
    path = Path(os.environ.get("JARVIS_TEST_DATA", ROOT.parent / "shared")).resolve().joinpath(*parts)
    if not path.exists():
        sys.exit(f"Skipped: {path} is absent. Point JARVIS_TEST_DATA at the test data.")
    return path


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().split("\n") if line]


def command(name: str, *arguments: object) -> list[str]:
    return [str(Path(sys.executable).with_name(name)), *map(str, arguments)]


def timed(arguments: list[Any], home: Path | None = None, seconds_between_samples: float = 0.25) -> Run:
    environment = os.environ | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    if home:
        environment["JARVIS_HOME"] = str(home)
    resident_sizes = [0]
    done = threading.Event()
    start = time.perf_counter()
    process = psutil.Popen(arguments, env=environment, stdout=subprocess.PIPE, text=True)

    def sample_memory() -> None:
        while not done.wait(seconds_between_samples):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                resident_sizes.append(sum(member.memory_info().rss for member in family))

    threading.Thread(target=sample_memory, daemon=True).start()
    output, _ = process.communicate()
    done.set()
    if process.returncode:
        sys.exit(f"{arguments[:3]} failed.")
    return Run(time.perf_counter() - start, max(resident_sizes) / 2**20, output)


def paper_qa(action: str, *arguments: object) -> Run:
    """Run an action of `rivals/paper_qa.py`, in an environment that is made on first use."""
    python = WORK / "paper-qa-env" / "bin" / "python"
    if not (python.parent / "pqa").exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "torch==2.13.0", PAPER_QA], check=True)
    return timed([python, "-m", "benchmarks.rivals.paper_qa", action, EMBEDDER, *map(str, arguments)])


def sync(home: Path, *arguments: object) -> Run:
    return timed(command("jarvis-pipeline", "sync", *arguments), home)


def milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)
