"""HTTP with limits on size, time and rate."""

import codecs
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urljoin

import requests
import tenacity
import urllib3

from jarvis_core.errors import JarvisError
from jarvis_core.home import Home
from jarvis_core.locks import lock
from jarvis_pipeline.fetch.services.charsets import declared_text
from jarvis_pipeline.fetch.services.guard import GuardedAdapter, require_public
from jarvis_pipeline.records import Reference

MAX_MB = 200
MAX_SECONDS = 300
SILENCE_SECONDS = 30
MAX_REDIRECTS = 10
RETRY_SECONDS = 3.0
_BUSY = (406, 429, 500, 502, 503, 504)
_HEADERS = {"User-Agent": "jarvis-library/0.1", "Accept": "*/*"}


class StatusError(JarvisError):
    def __init__(self, status: int) -> None:
        wall = " It is behind a login or paywall, or refuses programs. Download it in a browser."
        super().__init__(f"the server answered {status}.{wall * (status in (401, 402, 403))}")
        self.status = status


@dataclass(frozen=True)
class Reply:
    requested: str
    content_type: str
    body: bytes

    def as_utf8(self) -> bytes:
        """A stored file loses the header that names its encoding, so it gets a byte-order mark instead."""
        text = declared_text(self.body, self.content_type)
        return self.body if text is None else codecs.BOM_UTF8 + text.encode(errors="replace")


@dataclass(frozen=True)
class Paper:
    reference: Reference
    download_pdf: Callable[[], Reply] | None = None


def download(url: str, *, guarded: bool = False) -> Reply:
    """With `guarded`, every address on the way must be public."""
    deadline, location = time.monotonic() + MAX_SECONDS, url
    try:
        with requests.Session() as session:
            # Left to itself, requests reads the whole body of a redirect, however long.
            session.resolve_redirects = lambda *_, **__: iter(())  # type: ignore[method-assign]
            for scheme in ("http://", "https://") if guarded else ():
                session.mount(scheme, GuardedAdapter())
            for _ in range(MAX_REDIRECTS + 1):
                if guarded:
                    require_public(location)
                with session.get(
                    location, headers=_HEADERS, stream=True, timeout=SILENCE_SECONDS, allow_redirects=False
                ) as response:
                    if not response.is_redirect:
                        return Reply(url, response.headers.get("Content-Type", "").lower(), _body(response, deadline))
                    location = urljoin(location, response.headers["Location"])
    except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise JarvisError(f"the server was silent for {SILENCE_SECONDS} s. Try again later.") from error
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
        raise JarvisError(
            f"the connection failed ({type(error).__name__}). Check the address and the network."
        ) from error
    raise JarvisError(f"it redirects more than {MAX_REDIRECTS} times.")


def call_service(home: Home, name: str, url: str, *, pause: float) -> Reply:
    """One request at a time from all our processes, `pause` seconds apart. A busy service gets four tries."""
    last = home.locks / f"{name}.last"

    def attempt() -> Reply:
        with lock(home, name):
            if last.exists():
                time.sleep(min(pause, max(0, last.stat().st_mtime + pause + 0.01 - time.time())))
            try:
                return download(url)
            finally:
                last.touch()

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda error: isinstance(error, StatusError) and error.status in _BUSY),
        wait=tenacity.wait_exponential(RETRY_SECONDS),
        stop=tenacity.stop_after_attempt(4),
        reraise=True,
    )
    return retrying(attempt)


def _body(response: requests.Response, deadline: float) -> bytes:
    if response.status_code != 200:
        raise StatusError(response.status_code)
    too_large = JarvisError(f"it is larger than {MAX_MB} MB. Download it yourself and add the file.")
    if int(response.headers.get("Content-Length") or 0) > MAX_MB * 2**20:
        raise too_large
    body = bytearray()
    # `read1` returns what has come, so a server that trickles cannot outlast the deadline.
    while piece := response.raw.read1(2**16, decode_content=True):
        body += piece
        if len(body) > MAX_MB * 2**20:
            raise too_large
        if time.monotonic() > deadline:
            raise JarvisError(f"the download took more than {MAX_SECONDS} s. Download it yourself and add the file.")
    return bytes(body)
