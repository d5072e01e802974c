"""HTTP with limits on size, time and rate."""

import codecs
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urljoin

import requests
import urllib3

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.retry_after import LONGEST_WAIT_SECONDS, seconds_to_wait, when_to_try_again
from jarvis_pipeline.fetch.services.charsets import declared_text
from jarvis_pipeline.fetch.services.guard import GuardedAdapter, require_public
from jarvis_pipeline.store.records import Reference

MAX_MB = 200
MAX_SECONDS = 300
SILENCE_SECONDS = 30
MAX_REDIRECTS = 10
RETRY_SECONDS = 3.0
TRIES = 4
_BUSY = (406, 429, 500, 502, 503, 504)
_BROKEN = (urllib3.exceptions.ProtocolError, urllib3.exceptions.DecodeError)
_PDF_CONTENT = re.compile(rb"\d obj\b|\bxref\b")
_USER_AGENT = "jarvis-library/0.1"
_SECONDS_IN_A_DAY = 24 * 3600


class StatusError(JarvisError):
    def __init__(self, status: int, wait: float | None = None) -> None:
        """`wait` is the seconds that the reply's `Retry-After` asks for."""
        message = f"the server answered {status}."
        if status in (401, 402, 403):
            message += " It is behind a login or paywall, or refuses programs. Download it in a browser."
        elif status in _BUSY and wait is not None:
            message += f" {when_to_try_again(wait)}"
        super().__init__(message)
        self.status, self.wait = status, wait


class BrokenDownloadError(JarvisError):
    def __init__(self) -> None:
        super().__init__("the download broke off before its end. Try again later.")


class GarbledReplyError(JarvisError):
    def __init__(self, service: str) -> None:
        super().__init__(f"{service}'s reply could not be read. Try again later.")


RETRIED = (StatusError, BrokenDownloadError)
"""The errors that come only after this module has made every try that is worth making."""


@dataclass(frozen=True)
class Service:
    """An outside service, as `doctor` needs to know it."""

    name: str
    url_setting: str
    """The key in `[services]` that holds its address."""
    probe_path: str
    """A cheap request that the service answers with 200 while it works."""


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
    """It is None unless the service that knows the paper also has its PDF."""


def download(url: str, *, guarded: bool = False) -> Reply:
    """With `guarded`, every address on the way must be public.

    A site's 429 or 503 is often a wall against programs, so it is tried again only if it says when.
    """
    return _with_retries(lambda: _download_once(url, guarded=guarded), retry_any_busy=False)


def call_service(home: Home, name: str, url: str, *, pause: float, accept: str = "*/*") -> Reply:
    """One request at a time from all our processes, `pause` seconds apart. A busy service is tried again."""
    last = home.locks / f"{name}.last"

    def attempt() -> Reply:
        if last.exists():
            time.sleep(min(pause, max(0, last.stat().st_mtime + pause + 0.01 - time.time())))
        try:
            return _download_once(url, guarded=False, accept=accept)
        finally:
            last.touch()

    # The lock is held between the tries too, because a wait that the service asks for binds all our processes.
    with lock(home, name):
        return _with_retries(attempt, retry_any_busy=True)


@contextmanager
def reading_reply(service: str) -> Iterator[None]:
    """Report a reply that is not in the service's format, without quoting it."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, SyntaxError) as error:
        raise GarbledReplyError(service) from error


def _with_retries(attempt: Callable[[], Reply], *, retry_any_busy: bool) -> Reply:
    """Each pause is twice the one before, or as long as the server asks if that is longer."""
    for failures in range(TRIES - 1):
        pause = RETRY_SECONDS * 2**failures
        try:
            return attempt()
        except BrokenDownloadError:
            time.sleep(pause)
        except StatusError as error:
            will_pass = retry_any_busy if error.wait is None else error.wait <= LONGEST_WAIT_SECONDS
            if error.status not in _BUSY or not will_pass:
                raise
            time.sleep(max(pause, error.wait or 0))
    return attempt()


def _download_once(url: str, *, guarded: bool, accept: str = "*/*") -> Reply:
    headers = {"User-Agent": _USER_AGENT, "Accept": accept}
    deadline = time.monotonic() + MAX_SECONDS
    location = url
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
                    location, headers=headers, stream=True, timeout=SILENCE_SECONDS, allow_redirects=False
                ) as response:
                    if not response.is_redirect:
                        return Reply(url, response.headers.get("Content-Type", "").lower(), _body(response, deadline))
                    location = urljoin(location, response.headers["Location"])
    except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise JarvisError(f"the server was silent for {SILENCE_SECONDS} s. Try again later.") from error
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
        raise _connection_error(error) from error
    raise JarvisError(f"it redirects more than {MAX_REDIRECTS} times.")


def _connection_error(error: Exception) -> JarvisError:
    # Until the headers have come, requests wraps urllib3's errors in its own.
    if any(isinstance(cause, _BROKEN) for cause in (error, *error.args)):
        return BrokenDownloadError()
    if isinstance(error, requests.exceptions.SSLError):
        return JarvisError("no secure connection could be made. Check the site's certificate in a browser.")
    if isinstance(error, requests.exceptions.ProxyError):
        return JarvisError("the proxy did not pass the request on. Check HTTPS_PROXY and ALL_PROXY.")
    return JarvisError("the connection failed. Check the address and the network.")


def _body(response: requests.Response, deadline: float) -> bytes:
    if response.status_code != 200:
        raise StatusError(response.status_code, _seconds_to_wait(response))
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
    if _is_part_of_a_pdf(body):
        raise BrokenDownloadError
    return bytes(body)


def _seconds_to_wait(response: requests.Response) -> float | None:
    """When its daily quota is spent, OpenAlex says how long that lasts in a header of its own."""
    reset = response.headers.get("X-RateLimit-Reset", "")
    is_quota_spent = response.status_code == 429 and reset.isdecimal() and int(reset) <= _SECONDS_IN_A_DAY
    asked = seconds_to_wait(response.headers)
    return float(reset) if asked is None and is_quota_spent else asked


def _is_part_of_a_pdf(body: bytearray) -> bool:
    """A server can send a cut file as if it were whole, and PyMuPDF would read it without its last pages."""
    if not body[:1024].lstrip().startswith(b"%PDF-"):
        return False
    # A PDF that was linearised or saved again has end marks in its middle too.
    end = max(body.rfind(b"startxref"), body.rfind(b"%%EOF"))
    return end < 0 or _PDF_CONTENT.search(body, end) is not None
