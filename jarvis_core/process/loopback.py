"""Our own servers, which listen on this machine only."""

import os
import socket

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import read_cached, write_json
from jarvis_core.home.locks import is_held
from jarvis_core.home.paths import Home

HOST = "127.0.0.1"
_PORT_FILE = "up.port"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise JarvisError(f"Port {port} cannot be used ({reason}). Choose another with --port.") from error


def record_up(home: Home, port: int) -> None:
    write_json(home.locks / _PORT_FILE, port)


def up_url(home: Home) -> str | None:
    """Where the Dagster UI is, while `jarvis up` runs."""
    port = read_cached(home.locks / _PORT_FILE, int, 0)
    return f"http://{HOST}:{port}" if port and is_held(home, "up") else None
