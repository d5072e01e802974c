"""Strict stand-ins for arXiv and bioRxiv, whose papers appear as a clock advances."""

import datetime
import json
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from tests.support.loopback import Loopback, send

_QUERY = re.compile(r"cat:([a-z-]+(?:\.[A-Z]{2})?) AND submittedDate:\[(\d{8})0000 TO (\d{8})2359\]")
_DETAILS = re.compile(r"/details/(biorxiv|medrxiv)/(\d{4}-\d\d-\d\d)/(\d{4}-\d\d-\d\d)/(\d+)/json")


@dataclass
class Posted:
    id: str
    title: str
    abstract: str
    server: str
    categories: tuple
    day: datetime.date
    announced: datetime.date
    version: int = 1
    author: str = "Kim, J."


class Feeds(Loopback):
    def __init__(self):
        self.today = datetime.datetime.now(datetime.UTC).date()
        self.papers, self.pdfs, self.rejected, self.asked = [], {}, [], []
        self.faults = {"arxiv": [], "biorxiv": [], "medrxiv": []}
        """For each next call: a status, `empty`, `garbled`, or None for a sound reply."""
        self.page_sizes, self.overstated = [30], 0
        super().__init__()

    def serve(self, handler):
        status, body = self._answer(handler.path) if "Accept" in handler.headers else (406, "")
        send(handler, status, [body])

    def post(self, title, abstract="", server="arxiv", categories=None, *, ago=0, late=0, **more):
        number, day = len(self.papers) + 1, self.today - datetime.timedelta(days=ago)
        new_id = f"2611.{number:05}" if server == "arxiv" else f"10.64898/2026.11.01.{number:06}"
        categories = categories or (["cs.LG"] if server == "arxiv" else ["cell biology"])
        given = {"id": new_id, "announced": day + datetime.timedelta(days=late)} | more
        self.papers.append(
            Posted(title=title, abstract=abstract or title, server=server, categories=categories, day=day, **given)
        )
        return given["id"]

    def faults_left(self):
        return self.rejected + [server for server, left in self.faults.items() if left]

    def _answer(self, address):
        self.asked.append(address)
        path, query = urlsplit(address).path, dict(parse_qsl(urlsplit(address).query))
        if path in self.pdfs:
            return (200, self.pdfs[path]) if self.pdfs[path] else (403, "")
        search, details = _QUERY.fullmatch(query.get("search_query", "")), _DETAILS.fullmatch(path)
        if path == "/api/query" and search and int(query["max_results"]) <= 2000:
            server, (category, first, last), start = "arxiv", search.groups(), query["start"]
        elif details and " " not in query.get("category", ""):
            (server, first, last, start), category = details.groups(), query.get("category", "").replace("_", " ")
        else:
            self.rejected.append(address)
            return 400, ""
        fault = self.faults[server].pop(0) if self.faults[server] else None
        if fault not in (None, "empty"):
            return (200, "<html>Maintenance") if fault == "garbled" else (fault, "")
        found = [] if fault else self._found(server, category, *map(datetime.date.fromisoformat, (first, last)))
        self.page_sizes.append(size := self.page_sizes.pop(0))
        page = found[int(start) : int(start) + size]
        return 200, _atom(page, len(found)) if server == "arxiv" else _json(page, len(found) + self.overstated)

    def _found(self, server, category, first, last):
        known = [paper for paper in self.papers if paper.server == server and paper.announced <= self.today]
        known = {paper.id: paper for paper in known}.values() if server == "arxiv" else known
        found = (paper for paper in known if first <= paper.day <= last and category in ("", *paper.categories))
        return sorted(found, key=lambda paper: paper.day)


def _atom(page, total):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/{paper.id}v{paper.version}</id><title>{escape(paper.title)}</title>"
        f"<summary> {escape(paper.abstract)}\n</summary><published>{paper.day}T12:00:00Z</published>"
        f"<updated>{paper.day}T12:00:00Z</updated>"
        f"<author><name>{escape(' '.join(paper.author.split(', ')[::-1]))}</name></author></entry>"
        for paper in page
    )
    spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:os="http://a9.com/-/spec/opensearch/1.1/"'
    return f"<feed {spaces}><os:totalResults>{total}</os:totalResults>{entries}</feed>"


def _json(page, total):
    said = {"status": "ok", "count": len(page), "total": str(total)} if page else {"status": "no posts found"}
    rows = [
        {
            "doi": paper.id,
            "title": paper.title,
            "authors": paper.author,
            "date": str(paper.day),
            "version": str(paper.version),
            "category": paper.categories[0],
            "abstract": paper.abstract,
            "published": "NA",
        }
        for paper in page
    ]
    return json.dumps({"messages": [said], "collection": rows})


def verdicts(scores, default=3):
    """A judge that gives each paper of a request its score here, and leaves out one whose score is None."""

    def reply(request):
        rest = {"track": "Bread", "summary": "It asks. It tries. It finds zqgist.", "why": "It matters.", "weak": False}
        given = ((paper, scores.get(paper, default)) for paper in re.findall(r"^id: (\S+)", request, re.M))
        return json.dumps(
            {"papers": [{"id": paper, "score": score} | rest for paper, score in given if score is not None]}
        )

    return reply
