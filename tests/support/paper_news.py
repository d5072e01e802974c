"""Strict stand-ins for Crossref, arXiv and bioRxiv, whose records of a paper change while a test runs."""

import json
import re
import threading
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from tests.support.loopback import Loopback, send

_DETAILS = re.compile(r"/details/(biorxiv|medrxiv)/(10\.\d+/[\d.]+)/na/json")
_SPACES = 'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"'


def notice(kind, doi, source="publisher"):
    return {"type": kind, "DOI": doi, "source": source, "updated": {"date-parts": [[2026, 3, 2]]}}


class Publishers(Loopback):
    def __init__(self):
        self.works, self.arxiv, self.biorxiv, self.pdfs = {}, {}, {}, {}
        self.asked, self.rejected = [], []
        self.faults = {}
        """By the start of a path: a status, or an event for which the reply waits."""
        super().__init__()

    def register(self, doi, title, *notices, published_as=None):
        work = {"DOI": doi, "title": [title], "type": "journal-article", "updated-by": list(notices)}
        relation = {"is-preprint-of": [{"id-type": "doi", "id": published_as}]} if published_as else {}
        self.works[doi] = work | {"relation": relation}

    def post_on_arxiv(self, arxiv_id, version, title, *, doi=None, pdf=None):
        published = f"<arxiv:doi>{doi}</arxiv:doi>" if doi else ""
        self.arxiv[arxiv_id] = (
            f"<entry><id>http://arxiv.org/abs/{arxiv_id}v{version}</id><title>{escape(title)}</title>"
            f"<summary>We study it.</summary><published>2024-01-01T12:00:00Z</published>"
            f"<updated>2024-0{version}-01T12:00:00Z</updated><author><name>Ada Baker</name></author>{published}</entry>"
        )
        if pdf:
            self.pdfs[f"/pdf/{arxiv_id}v{version}"] = pdf.read_bytes()

    def post_on_biorxiv(self, doi, title, day, *, server="biorxiv", pdf=None, **more):
        rows = self.biorxiv.setdefault((server, doi), [])
        row = {"doi": doi, "title": title, "authors": "Baker, A.", "date": day, "version": str(len(rows) + 1)}
        rows.append(row | {"type": "new results", "published": "NA"} | more)
        if pdf:
            self.pdfs[f"/content/{doi}v{len(rows)}.full.pdf"] = pdf.read_bytes()

    def serve(self, handler):
        self.asked.append(unquote(handler.path))
        fault = next((fault for start, fault in self.faults.items() if handler.path.startswith(start)), None)
        if isinstance(fault, threading.Event):
            fault.wait()
            fault = 404
        status, body = (fault, "") if fault else self._answer(handler.path)
        send(handler, status, [body])

    def faults_left(self):
        return self.rejected

    def _answer(self, address):
        path, query = unquote(urlsplit(address).path), dict(parse_qsl(urlsplit(address).query))
        if path.startswith(("/pdf/", "/content/")):
            return (200, self.pdfs[path]) if path in self.pdfs else (403, "")
        if path.startswith("/works/"):
            work = self.works.get(path.removeprefix("/works/"))
            return (200, json.dumps({"message": work})) if work else (404, "Resource not found.")
        if path == "/api/query" and "id_list" in query:
            entries = [self.arxiv[asked] for asked in query["id_list"].split(",") if asked in self.arxiv]
            return 200, f"<feed {_SPACES}>{''.join(entries[: int(query.get('max_results', 10))])}</feed>"
        if path.endswith("/rest/search"):
            return 200, json.dumps({"hitCount": 0, "resultList": {"result": []}})
        if details := _DETAILS.fullmatch(path):
            rows = self.biorxiv.get(details.groups(), [])
            return 200, json.dumps({"messages": [{"status": "ok" if rows else "no posts found"}], "collection": rows})
        self.rejected.append(address)
        return 400, ""
