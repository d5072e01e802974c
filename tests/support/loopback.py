"""The HTTP server under every stand-in."""

import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Loopback:
    """A subclass has `serve(handler)`, and `faults_left()`, which must be empty when it closes."""

    methods = ("GET",)

    def __init__(self):
        def serve(handler):
            with suppress(ConnectionError):
                self.serve(handler)

        members = {f"do_{method}": serve for method in self.methods} | {"log_message": lambda *_: None}
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (BaseHTTPRequestHandler,), members))
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()
        assert self.faults_left() == []


@dataclass
class RetryAfter:
    """A wait that a server asks for, in either of the header's two forms."""

    seconds: int
    as_date: bool = False
    _end: float = 0

    def begin(self):
        """Starts the wait, and returns the header that announces it."""
        now = time.time()
        self._end = math.ceil(now + self.seconds) if self.as_date else now + self.seconds
        return {"Retry-After": formatdate(self._end, usegmt=True) if self.as_date else str(self.seconds)}

    def is_over(self):
        return time.time() >= self._end


def send(handler, status, pieces, headers=None):
    handler.send_response(status)
    for name, value in (headers or {}).items():
        handler.send_header(name, value)
    handler.end_headers()
    for piece in pieces:
        handler.wfile.write(piece if isinstance(piece, bytes) else piece.encode())
