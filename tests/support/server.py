"""A strict stand-in for an outside service, on loopback."""

from dataclasses import dataclass, field

from tests.support.loopback import Loopback, send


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


class Server(Loopback):
    """Each scripted answer is given once. Any other call fails the test, and so does an answer left over."""

    def __init__(self):
        self.script, self.unscripted = {}, []
        super().__init__()

    def serve(self, handler):
        answer = self._answer(handler.path, handler.headers)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        length = {} if answer.stream else {"Content-Length": len(body)}
        headers = {"Content-Type": answer.content_type} | length | answer.headers
        send(handler, answer.status, answer.stream or [body], headers)

    def expect(self, path, *answers):
        self.script.setdefault(path, []).extend(answers)
        return self.url + path

    def faults_left(self):
        return self.unscripted + [path for path, left in self.script.items() if left]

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
