"""The web app's answers at 50,000 chunks: idle, and while a sync converts and embeds real papers."""

import shutil
import signal
import subprocess
import time
from statistics import quantiles

import requests

from benchmarks.common import WORK, Table, command, milliseconds, shared
from benchmarks.synthetic import large_library, queries
from tests.support.processes import free_port


def p95s(session: requests.Session, api: str) -> dict[str, float]:
    """The 95th percentile of the milliseconds that each kind of request takes, leaving out the first five."""

    def get(path: str, **params: str | int) -> float:
        return milliseconds(lambda: session.get(f"{api}/{path}", params=params).raise_for_status())

    searches, listings = [], []
    for number, query in enumerate(queries(200)):
        searches.append(get("search", q=query))
        listings.append(get("documents", kind="note", page=1 + number % 60))
    return {"Search": quantiles(searches[5:], n=20)[-1], "A page of the library": quantiles(listings[5:], n=20)[-1]}


def measure() -> Table:
    home = WORK / "web"
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(large_library(50_000), home)

    def start(*arguments: object) -> subprocess.Popen[str]:
        return subprocess.Popen(["env", f"JARVIS_HOME={home}", *command(*arguments)], stdout=subprocess.PIPE, text=True)

    running = [start("jarvis-web", "--port", free_port())]
    try:
        origin, _, token = running[0].stdout.readline().split()[-1].partition("/#token=")
        session = requests.Session()
        session.headers["Authorization"] = f"Bearer {token}"
        idle = p95s(session, f"{origin}/api")
        running.append(start("jarvis-pipeline", "sync", shared("corpus", "papers")))
        time.sleep(10)
        busy = p95s(session, f"{origin}/api")
        assert running[1].poll() is None, "the sync ended too soon"
    finally:
        for process in running:
            process.send_signal(signal.SIGINT)
            process.wait()
    rows = [[name, f"{idle[name]:.0f} ms", f"{busy[name]:.0f} ms"] for name in idle]
    return Table([["p95", "Idle", "During a sync"], *rows])
