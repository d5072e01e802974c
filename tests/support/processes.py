"""Waiting for, and cleaning up after, real processes."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import requests


def eventually(condition, seconds=180, pause=0.2):
    """The condition's first true value. The limit only ends a hang; it is no claim about speed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(pause)
    return value


def skip_outside_ci(reason):
    """Skip a test that this machine cannot run. CI must run every test, so there it fails."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def require(*programs):
    """Skip a test whose programs are missing. CI installs them all, so there it fails."""
    missing = [str(program) for program in programs if not (shutil.which(program) or os.path.isfile(program))]
    if missing:
        skip_outside_ci(f"needs {', '.join(missing)}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def processes_of(home):
    """Every live process that was started for this library."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("JARVIS_HOME") == str(home.root) and process != psutil.Process():
                found.append(process)
    return found


def graphql(url, query):
    with suppress(requests.ConnectionError):
        return requests.post(f"{url}/graphql", json={"query": query}, timeout=60).json()["data"]
    return None


@contextmanager
def running_up(shelf):
    port = free_port()
    up, url = shelf.start("up", "--port", port, stdout=subprocess.DEVNULL, stderr=None), f"http://127.0.0.1:{port}"
    try:
        eventually(lambda: up.poll() is not None or graphql(url, "{ version }"))
        assert up.poll() is None
        yield url
    finally:
        up.send_signal(signal.SIGINT)
        up.wait(90)


def imported_by(shelf, program, *arguments):
    """The modules that an installed command imports."""
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name(program), *arguments]
    done = subprocess.run(
        command, env=os.environ | {"JARVIS_HOME": str(shelf.home.root)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines() if line.startswith("import time")}
