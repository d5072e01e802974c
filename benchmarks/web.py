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


def p95s(session, api):
    def get(path, **params):
        return milliseconds(lambda: session.get(f"{api}/{path}", params=params).raise_for_status())

    asked = enumerate(queries(200))
    times = [(get("search", q=query), get("documents", kind="note", page=1 + n % 60)) for n, query in asked]
    return [quantiles(column[5:], n=20)[-1] for column in zip(*times, strict=True)]


def measure():
    shutil.rmtree(home := WORK / "web", ignore_errors=True)
    shutil.copytree(large_library(50_000)[0], home)

    def start(*arguments):
        return subprocess.Popen(["env", f"JARVIS_HOME={home}", *command(*arguments)], stdout=subprocess.PIPE, text=True)

    running = [start("jarvis-web", "--port", free_port())]
    try:
        origin, _, token = running[0].stdout.readline().split()[-1].partition("/#token=")
        (session := requests.Session()).headers["Authorization"] = f"Bearer {token}"
        idle = p95s(session, f"{origin}/api")
        running.append(start("jarvis-pipeline", "sync", shared("corpus", "papers")))
        time.sleep(10)
        busy = p95s(session, f"{origin}/api")
        assert running[1].poll() is None, "the sync ended too soon"
    finally:
        for process in running:
            process.send_signal(signal.SIGINT)
            process.wait()
    lines = zip(("Search", "A page of the library"), idle, busy, strict=True)
    return Table([["p95", "Idle", "During a sync"], *([name, f"{a:.0f} ms", f"{b:.0f} ms"] for name, a, b in lines)])
