"""Who may talk to the server, and what its page may load."""

import re
import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_MB = 16
MAX_UPLOAD_MB = 500
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_UPLOAD_PATH = re.compile(r"/api/(uploads|drafts/[^/]+/images)")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_PDF_WORKER_PATH = "/bundle/pdfjs/pdf.worker.js"
# A worker has the policy of its own script. This one decodes scans and colour profiles in WebAssembly, which the page
# itself may not run. Neither may evaluate text as code.
_PDF_WORKER_HEADERS = _HEADERS | {
    "Content-Security-Policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'"
}


@dataclass(frozen=True)
class _Refusal:
    status: int
    message: str


class Guard:
    """Refuses other host names, other sites, and API calls without the token.

    The token travels in a header and not in a cookie, which a browser would send to every port of this machine.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._authorization = f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                added = _PDF_WORKER_HEADERS if scope["path"] == _PDF_WORKER_PATH else _HEADERS
                MutableHeaders(scope=message).update(added)
            await send(message)

        refusal = self._refusal(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        respond = JSONResponse({"error": refusal.message}, refusal.status) if refusal else self._app
        await respond(scope, receive, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> _Refusal | None:
        host = headers.get("host", "")
        # Another site can make its own name resolve to this machine.
        if not _OWN_HOST.fullmatch(host):
            return _Refusal(400, "Open Jarvis at 127.0.0.1.")
        if not path.startswith("/api"):
            return None
        own_origin = f"http://{host}"
        origin = headers.get("origin", own_origin)
        fetch_site = headers.get("sec-fetch-site", "none")
        if origin != own_origin or fetch_site not in ("same-origin", "none"):
            return _Refusal(403, "Other sites may not call Jarvis.")
        if not secrets.compare_digest(headers.get("authorization", "").encode(), self._authorization):
            return _Refusal(401, "Open the link that `jarvis web` printed.")
        limit = MAX_UPLOAD_MB if _UPLOAD_PATH.fullmatch(path) else MAX_BODY_MB
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > limit * 2**20:
            return _Refusal(413, f"That is larger than {limit} MB, or does not state its size.")
        return None
