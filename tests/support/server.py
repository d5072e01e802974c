"""A strict stand-in for an outside service, on loopback."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

from tests.support.loopback import Loopback, RetryAfter, send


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
    retry_after: RetryAfter | None = None
    """A wait to ask for. A request that comes before its end fails the test."""
    breaks_at: int | None = None
    """How many bytes of the body are sent before the connection closes."""


class Server(Loopback):
    """Each scripted answer is given once. Any other call fails the test, and so does an answer left over."""

    def __init__(self):
        self.script, self.unscripted, self.too_early = {}, [], []
        self._wait = None
        super().__init__()

    def serve(self, handler):
        if self._wait and not self._wait.is_over():
            self.too_early.append(handler.path)
        answer = self._answer(handler.path, handler.headers)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        length = {} if answer.stream else {"Content-Length": len(body)}
        headers = {"Content-Type": answer.content_type} | length | answer.headers
        if answer.retry_after:
            self._wait = answer.retry_after
            headers |= self._wait.begin()
        send(handler, answer.status, answer.stream or [body[: answer.breaks_at]], headers)

    def expect(self, path, *answers):
        self.script.setdefault(path, []).extend(answers)
        return self.url + path

    def faults_left(self):
        return self.unscripted + self.too_early + [path for path, left in self.script.items() if left]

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
        <published>2017-06-12T17:57:34Z</published><updated>2023-08-02T00:41:18Z</updated>
        <author><name>{author}</name></author></entry>"""
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{entry if arxiv_id else ""}</feed>'
    return Answer(feed, content_type="application/atom+xml")


def expect_no_open_pdf(server, doi):
    """What `add` asks once it has the record of a DOI."""
    search = urlencode({"query": f'DOI:"{doi}"', "format": "json", "resultType": "core", "pageSize": 100})
    server.expect(f"/works/doi:{doi}", Answer(status=404))
    server.expect(f"/europepmc/webservices/rest/search?{search}", Answer('{"resultList": {"result": []}}'))
