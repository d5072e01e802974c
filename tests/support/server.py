"""A strict stand-in for an outside service, on loopback."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    body: bytes | str = b""
    status: int = 200
    content_type: str = "text/html"
    headers: dict = field(default_factory=dict)
    requires: dict = field(default_factory=dict)
    """Request headers without which it answers 401."""
    stream: object = None
    """An iterable of pieces to send in place of the body."""


class Server:
    """Each scripted answer is given once. Any other call fails the test, and so does an answer left over."""

    def __init__(self):
        self.script, self.unscripted = {}, []
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                answer = server._answer(self.path, self.headers)
                body = answer.body.encode() if isinstance(answer.body, str) else answer.body
                self.send_response(answer.status)
                length = {} if answer.stream else {"Content-Length": len(body)}
                for name, value in ({"Content-Type": answer.content_type} | length | answer.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(ConnectionError):
                    for piece in answer.stream or [body]:
                        self.wfile.write(piece)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def expect(self, path, *answers):
        self.script.setdefault(path, []).extend(answers)
        return self.url + path

    def close(self):
        self._http.shutdown()
        self._http.server_close()
        assert self.unscripted == []
        assert [path for path, left in self.script.items() if left] == []

    def _answer(self, path, headers):
        if not self.script.get(path):
            self.unscripted.append(path)
            return Answer(status=418)
        answer = self.script[path].pop(0)
        if "Accept" not in headers:
            return Answer(status=406)
        allowed = all(headers.get(name) == value for name, value in answer.requires.items())
        return answer if allowed else Answer(f"bad credentials: {headers.get('Authorization')}", 401)


def arxiv_feed(arxiv_id=None, title="", abstract="We study it.", author="Ashish Vaswani"):
    entry = f"""<entry><id>http://arxiv.org/abs/{arxiv_id}</id><title>{title}</title><summary> {abstract}\n</summary>
        <published>2017-06-12T17:57:34Z</published><author><name>{author}</name></author></entry>"""
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{entry if arxiv_id else ""}</feed>'
    return Answer(feed, content_type="application/atom+xml")
