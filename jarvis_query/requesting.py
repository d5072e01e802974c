"""Filing a request, and seeing to it that a sync comes to apply it."""

import os
import subprocess
import sys
import threading

from jarvis_core.home import Home
from jarvis_core.locks import is_held
from jarvis_core.requests import Request, Requests


def file_request(home: Home, request: Request) -> Request:
    Requests(home.create()).submit(request)
    if not is_held(home, "up"):
        start_pipeline(home, "sync", "--quick")
    return request


def start_pipeline(home: Home, *arguments: str) -> "subprocess.Popen[bytes]":
    """Detached, so that it finishes whatever becomes of this process."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "jarvis_pipeline", *arguments],
        env=os.environ | {"JARVIS_HOME": str(home.root)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    threading.Thread(target=process.wait, daemon=True).start()
    return process
