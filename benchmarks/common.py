"""Running the installed commands and timing them."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
WORK = ROOT / "data" / "bench"


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float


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
    """Wall time and peak memory of one process."""
    environment = os.environ | ({"JARVIS_HOME": str(home)} if home else {})
    # A child inherits its parent's peak memory, so it is started from a small process.
    meter = (
        "import os,subprocess,sys,time; t=time.perf_counter();"
        "p=subprocess.Popen(sys.argv[1:],stdout=subprocess.DEVNULL);"
        "_,s,u=os.wait4(p.pid,0); print(time.perf_counter()-t,u.ru_maxrss); sys.exit(bool(s))"
    )
    done = subprocess.run(
        [sys.executable, "-c", meter, *arguments], env=environment, stdout=subprocess.PIPE, check=True
    )
    seconds, peak = map(float, done.stdout.split())
    return Run(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def sync(home, *arguments):
    return timed(command("jarvis-pipeline", "sync", *arguments), home)


def milliseconds(call):
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)
