"""The digest's picks, and rating them."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query

from jarvis_core.errors import UsageError
from jarvis_core.home.locks import is_held
from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Candidate, Digest, Digests
from jarvis_core.model.identifiers import is_feed_id
from jarvis_core.model.requests import Request, Requests
from jarvis_core.process.background import DIGEST, is_attended, is_running, last_failures, start_job
from jarvis_core.settings.editing import add_to_list
from jarvis_core.text.strings import one_line
from jarvis_query.library import Library
from jarvis_query.requests import file_request
from jarvis_web.messages import for_screen
from jarvis_web.workspace import LibraryDep, WorkspaceDep

_REQUESTS_READ = 1000
router = APIRouter()


@router.get("/digest")
def digest(workspace: WorkspaceDep, library: LibraryDep, name: str = "") -> Any:
    """The digest of that name, or else the latest, with the state of the digest's settings and job."""
    digests = Digests(workspace.home)
    settings = workspace.settings.digest
    names = digests.names()
    overview = {
        "names": names,
        "has_sources": settings.has_feeds,
        "enabled": settings.enabled,
        "running": _is_running(workspace),
        "failure": _failure(workspace.home),
        "scheduled": settings.enabled and is_attended(workspace.home),
        "has_interests": bool(settings.interests),
    }
    if not names:
        return overview
    found = digests.load(name if name in names else names[0])
    return overview | {
        "name": found.name,
        "private": found.private,
        "judge": found.judge,
        "candidates": len(found.papers),
        "notices": [for_screen(workspace.home, notice) for notice in found.notices],
        "coverage": [{"text": for_screen(workspace.home, str(line)), "failed": line.failed} for line in found.coverage],
        "alerts": found.alerts,
        "sections": _sections_json(found, workspace.home, library),
    }


@router.post("/digest")
def write_now(workspace: WorkspaceDep) -> None:
    if not workspace.settings.digest.has_feeds:
        raise UsageError("The digest has no feed to read. Choose one in Settings, under Digest.")
    if not _is_running(workspace):
        start_job(workspace.home, DIGEST)


@router.get("/digest/why")
def why(workspace: WorkspaceDep, library: LibraryDep, paper: Annotated[str, Query(max_length=1000)]) -> Any:
    """What the digests did with the paper that has this identifier, URL or title."""
    return {"reasons": [for_screen(workspace.home, reason) for reason in library.why(paper).reasons]}


@router.post("/digest/searches")
def follow_search(workspace: WorkspaceDep, search: Annotated[str, Body(embed=True, max_length=1000)]) -> Any:
    if not search.strip():
        raise UsageError("Type a search first.")
    add_to_list(workspace.home, "digest.searches", one_line(search))
    return {"has_sources": workspace.settings.digest.has_feeds}


@router.post("/ratings")
def rate(
    workspace: WorkspaceDep, paper: Annotated[str, Body()], rating: Annotated[Literal["up", "down", "none"], Body()]
) -> Any:
    request = Request(action="rate", target=paper, origin="person", fields={"rating": [rating]})
    return file_request(workspace.home, request)


def _sections_json(digest: Digest, home: Home, library: Library) -> list[dict[str, Any]]:
    """The digest's picks under their headings, each with what the reader has done about it or asked for."""
    pending = [request for request in Requests(home).recent(_REQUESTS_READ) if request.state == "pending"]
    ratings = _ratings(home, pending)
    doc_ids = library.paper_ids() if library.exists() else {}
    adding = {request.target for request in pending if request.action == "add"}

    def pick_json(pick: Candidate) -> dict[str, Any]:
        return vars(pick) | {
            "rating": ratings.get(pick.id, "none"),
            "doc_id": _held_as(pick, doc_ids, library),
            "adding": pick.id in adding,
            "closest_label": pick.closest.label if pick.closest else None,
        }

    return [{"name": heading, "picks": list(map(pick_json, picks))} for heading, picks in digest.sections()]


def _held_as(pick: Candidate, doc_ids: dict[str, str], library: Library) -> str | None:
    """The `doc_id` of the pick in the library. One with no identifier is known by its web page."""
    if is_feed_id(pick.id) and library.exists():
        return next((paper.doc_id for paper in library.matching(pick.url)), None)
    return next((doc_ids[identifier] for identifier in pick.identifiers if identifier in doc_ids), None)


def _ratings(home: Home, pending: list[Request]) -> dict[str, str]:
    """Each paper's rating as it will be once the `pending` requests, which come latest first, are applied."""
    ratings = {key: "up" if rating.up else "down" for key, rating in Digests(home).ratings().items()}
    for request in reversed(pending):
        if request.action == "rate":
            ratings[request.target] = request.fields["rating"][0]
    return ratings


def _failure(home: Home) -> str | None:
    """Why the last digest that was asked for here failed, if it did."""
    failures = [failure for failure in last_failures(home) if failure.job == DIGEST.name]
    return for_screen(home, failures[0].message) if failures else None


def _is_running(workspace: WorkspaceDep) -> bool:
    home = workspace.home
    return is_running(home, DIGEST) or is_held(home, "preprints") or is_held(home, "digest")
