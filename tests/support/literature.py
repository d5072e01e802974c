"""Strict stand-ins for PubMed, Crossref, Europe PMC, OpenAlex and doi.org, beside those for the preprint servers."""

import datetime
import json
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from jarvis_core.settings.model import ENVIRONMENT
from tests.support.feeds import Feeds
from tests.support.loopback import send
from tests.support.works import Work

CSL = "application/vnd.citationstyles.csl+json"
CHALLENGE = "<!DOCTYPE html><html><head><title>Just a moment...</title></head><body>Enable JavaScript</body></html>"
_CURSOR = "DnF1+ZXJ5/VGhlbg=="
_SELECTABLE = {
    "DOI", "ISSN", "abstract", "article-number", "author", "container-title", "created", "editor", "issue", "issued",
    "page", "publisher", "reference", "relation", "subtitle", "title", "type", "update-to", "updated-by", "volume",
}  # fmt: skip
_ROUTES = {
    "/entrez/eutils/esearch.fcgi": "esearch",
    "/entrez/eutils/efetch.fcgi": "efetch",
    "/europepmc/webservices/rest/search": "europepmc",
    "/works/doi:.+": "openalex",
    "/works/10.+": "crossref",
    "/10\\..+": "doi",
}


class RejectedError(Exception):
    pass


@dataclass
class Sent:
    body: bytes | str
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    path: str
    query: dict
    accept: str


def services_at(url):
    """The environment that points every literature service at one address."""
    return {name: url for name in ENVIRONMENT.values() if name.startswith("JARVIS_")}


def _require(condition):
    if not condition:
        raise RejectedError


def _json(value, content_type="application/json"):
    return Sent(json.dumps(value), headers={"Content-Type": content_type})


class Literature(Feeds):
    """`service_faults` holds what each next call to a service gets instead: a `Sent`, a status or None."""

    def __init__(self):
        super().__init__()
        self.works = {}
        self.pages = {}
        """What each further path gives, as a `Sent` or as its body."""
        self.service_faults = {name: [] for name in (*_ROUTES.values(), "journal", "citing", "bibliographic", "page")}
        self._scrolled = 0

    def publish(self, title, abstract="", *, ago=0, **more):
        work = Work(len(self.works) + 1, title, self.today - datetime.timedelta(days=ago), abstract or title, **more)
        self.works[work.pmid] = work
        return work

    def host(self, path, content):
        self.pages[path] = content
        return self.url + path

    def calls_to(self, part):
        return [unquote(address) for address in self.asked if part in address]

    def faults_left(self):
        return super().faults_left() + [name for name, left in self.service_faults.items() if left]

    def serve(self, handler):
        address = urlsplit(handler.path)
        call = Call(unquote(address.path), dict(parse_qsl(address.query)), handler.headers.get("Accept"))
        service = self._service(call)
        if not service:
            return super().serve(handler)
        self.asked.append(handler.path)
        try:
            # A lost reply still moves Crossref's cursor on.
            sent = getattr(self, f"_{service}")(call)
        except (RejectedError, KeyError):
            self.rejected.append(handler.path)
            sent = Sent("", 400)
        fault = self.service_faults[service].pop(0) if self.service_faults[service] else None
        if fault:
            sent = fault if isinstance(fault, Sent) else Sent("", fault)
        return send(handler, sent.status, [sent.body], sent.headers)

    def _service(self, call):
        if call.path in self.pages:
            return "page"
        if call.path == "/works":
            if "query.bibliographic" in call.query:
                return "bibliographic"
            return "citing" if call.query.get("filter", "").startswith("cites:") else "journal"
        return next((name for pattern, name in _ROUTES.items() if re.fullmatch(pattern, call.path)), None)

    def _known_to(self, service):
        return [work for work in self.works.values() if service in work.known_to and work.day <= self.today]

    def _with_doi(self, service, doi):
        return next((work for work in self._known_to(service) if work.doi == doi.lower()), None)

    def _page(self, call):
        content = self.pages[call.path]
        return content if isinstance(content, Sent) else Sent(content)

    def _esearch(self, call):
        query = call.query
        _require(query["db"] == "pubmed" and query["retmode"] == "json" and query["tool"])
        _require(query["datetype"] in ("edat", "crdt"))
        first, last = (datetime.date.fromisoformat(query[end].replace("/", "-")) for end in ("mindate", "maxdate"))
        start, size = int(query.get("retstart", 0)), int(query.get("retmax", 20))
        if start + size > 9_999:
            return _json({"esearchresult": {"ERROR": "'retstart' cannot be larger than 9998."}})
        dated = (work for work in self._known_to("pubmed") if query["datetype"] == "crdt" or not work.backdated)
        found = [work.pmid for work in dated if work.topic == query["term"] and first <= work.day <= last]
        return _json({"esearchresult": {"count": str(len(found)), "idlist": found[start : start + size]}})

    def _efetch(self, call):
        pmids = call.query["id"].split(",")
        _require(call.query["db"] == "pubmed" and call.query["retmode"] == "xml" and len(pmids) <= 200)
        records = "".join(self.works[pmid].pubmed() for pmid in pmids if pmid in self.works)
        return Sent(f"<PubmedArticleSet>{records}</PubmedArticleSet>")

    def _journal(self, call):
        filters = [part.split(":") for part in call.query["filter"].split(",")]
        _require({name for name, _ in filters} == {"issn", "from-created-date", "until-created-date"})
        selected = call.query["select"].split(",")
        _require(_SELECTABLE.issuperset(selected) and call.query["cursor"] in ("*", _CURSOR))
        issns = {value for name, value in filters if name == "issn"}
        first, last = dict(filters)["from-created-date"], dict(filters)["until-created-date"]
        of_journal = (work for work in self._known_to("crossref") if issns.intersection(work.issns))
        found = [work for work in of_journal if first <= str(work.day) <= last]
        start = 0 if call.query["cursor"] == "*" else self._scrolled
        self._scrolled = start + int(call.query["rows"])
        records = (work.crossref() for work in found[start : self._scrolled])
        items = [{name: value for name, value in record.items() if name in selected} for record in records]
        return _json({"message": {"total-results": len(found), "next-cursor": _CURSOR, "items": items}})

    def _bibliographic(self, call):
        _require("cursor" not in call.query)
        items = [work.crossref() for work in self._known_to("crossref")[: int(call.query["rows"])]]
        return _json({"message": {"items": items}})

    def _crossref(self, call):
        work = self._with_doi("crossref", call.path.removeprefix("/works/"))
        return _json({"message": work.crossref()}) if work else Sent("Resource not found.", 404)

    def _doi(self, call):
        work = self._with_doi("datacite", call.path[1:])
        if not work:
            return Sent("<html>DOI Not Found</html>", 404)
        return _json(work.datacite(), CSL) if call.accept == CSL else Sent("<html>Landing page</html>")

    def _europepmc(self, call):
        _require(call.query["format"] == "json" and call.query["resultType"] == "core")
        clauses = call.query["query"].split(" OR ")
        _require(all(re.fullmatch(r'DOI:".+"|PMCID:PMC\d+|EXT_ID:\d+ AND SRC:MED', clause) for clause in clauses))

        def is_meant(work):
            names = (f'DOI:"{work.doi}"', f"PMCID:{work.pmcid}", f"EXT_ID:{work.pmid} AND SRC:MED")
            return any(name in clauses for name in names)

        found = [work.europepmc() for work in filter(is_meant, self._known_to("europepmc"))]
        return _json({"resultList": {"result": found[: int(call.query["pageSize"])]}})

    def _openalex(self, call):
        work = self._with_doi("openalex", call.path.removeprefix("/works/doi:"))
        return _json(work.openalex()) if work else Sent("<html>Not Found</html>", 404)

    def _citing(self, call):
        filters = dict(part.split(":") for part in call.query["filter"].split(","))
        cited = filters["cites"].split("|")
        size = int(call.query["per_page"])
        _require(set(filters) == {"cites", "from_publication_date"} and len(cited) <= 100 and size <= 100)
        recent = (work for work in self._known_to("openalex") if str(work.day) >= filters["from_publication_date"])
        found = [work for work in recent if any(other.openalex_id in cited for other in work.cites)]
        start = 0 if call.query["cursor"] == "*" else int(call.query["cursor"])
        page = [work.openalex() for work in found[start : start + size]]
        return _json(
            {"meta": {"count": len(found), "next_cursor": str(start + size) if page else None}, "results": page}
        )
