"""The digest's picks, and rating them."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body

from jarvis_core.home.locks import is_held
from jarvis_core.model.digests import Candidate, Digests
from jarvis_core.model.requests import Request, Requests
from jarvis_core.process.background import DIGEST, is_running, start_job
from jarvis_query.requests import file_request
from jarvis_web.workspace import LibraryDep, WorkspaceDep

router = APIRouter()


@router.get("/digest")
def digest(workspace: WorkspaceDep, library: LibraryDep, name: str = "") -> Any:
    digests, settings = Digests(workspace.home), workspace.settings.digest
    names, sources = digests.names(), (value for key, value in settings if key.endswith(("categories", "keywords")))
    known = {
        "names": names,
        "has_sources": any(sources),
        "enabled": settings.enabled,
        "running": _is_running(workspace),
    }
    if not names:
        return known
    found, requests = digests.load(name if name in names else names[0]), Requests(workspace.home)
    pending = [request for request in requests.recent(1000) if request.state == "pending"]
    ratings = {key: "up" if rating.up else "down" for key, rating in digests.ratings().items()}
    ratings |= {
        request.target: request.fields["rating"][0] for request in reversed(pending) if request.action == "rate"
    }
    held = library.paper_ids() if library.exists() else {}
    adding = {request.target for request in pending if request.action == "add"}

    def shown(pick: Candidate) -> dict[str, Any]:
        mine = {"rating": ratings.get(pick.id, "none"), "doc_id": held.get(pick.id), "adding": pick.id in adding}
        return vars(pick) | mine | {"closest_label": pick.closest and pick.closest.label}

    return known | {
        "name": found.name,
        "private": found.private,
        "judge": found.judge,
        "candidates": len(found.papers),
        "notices": found.notices,
        "coverage": [{"text": str(line), "failed": line.failed} for line in found.coverage],
        "sections": [{"name": section, "picks": list(map(shown, picks))} for section, picks in found.sections()],
    }


@router.post("/digest")
def write_now(workspace: WorkspaceDep) -> None:
    if not _is_running(workspace):
        start_job(workspace.home, DIGEST)


@router.post("/ratings")
def rate(
    workspace: WorkspaceDep, paper: Annotated[str, Body()], rating: Annotated[Literal["up", "down", "none"], Body()]
) -> Any:
    return file_request(
        workspace.home, Request(action="rate", target=paper, origin="person", fields={"rating": [rating]})
    )


def _is_running(workspace: WorkspaceDep) -> bool:
    return (
        is_running(workspace.home, DIGEST) or is_held(workspace.home, "preprints") or is_held(workspace.home, "digest")
    )
