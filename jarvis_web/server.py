"""Listening on loopback, and getting the person's browser signed in."""

import logging
import os
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import closing, suppress

import uvicorn

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import write_bytes
from jarvis_core.home.paths import Home
from jarvis_core.process.commands import say, warn
from jarvis_core.process.loopback import HOST, listen
from jarvis_web.app import STATIC, create_app
from jarvis_web.workspace import Workspace


def serve_until_stopped(home: Home, port: int, *, browser: bool) -> None:
    if not (STATIC / "bundle" / "main.js").is_file():
        raise JarvisError("The web app has not been built. Run `make web` in the checkout, or install Jarvis again.")
    listener = listen(port)
    # asyncio sets this only on sockets of its own making, and without it every reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    token = secrets.token_urlsafe(24)
    link = f"http://{HOST}:{port}/#token={token}"
    with listener, closing(Workspace(home)) as workspace, suppress(KeyboardInterrupt):
        for draft in workspace.drafts.prune(workspace.settings.drafts.retention_days):
            warn(f"Pruned the draft {draft.title}.")
        threading.Thread(target=workspace.warm_up, daemon=True).start()
        say(f"Jarvis is at {link}\nThe link works until you stop it with Ctrl-C.")
        sys.stdout.flush()
        if browser and sys.stdout.isatty():
            _open_in_browser(home, link)
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
        config = uvicorn.Config(create_app(workspace, token), log_config=None, timeout_graceful_shutdown=3, ws="none")
        uvicorn.Server(config).run([listener])


def _open_in_browser(home: Home, link: str) -> None:
    """Open the link through a file that only this user can read, since other users can see a browser's arguments."""
    page = home.root / "open.html"
    write_bytes(page, f'<meta http-equiv="refresh" content="0;url={link}">'.encode())
    if sys.platform == "darwin" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
