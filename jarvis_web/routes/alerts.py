"""What has happened to the library's papers."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.model.alerts import CHECKING_IS_OFF, FETCH_LATEST, Alert, dismissing_request, is_preprint_id
from jarvis_core.model.requests import Request
from jarvis_core.process.background import RECHECK, is_running, start_job
from jarvis_query.library import Library
from jarvis_query.requests import file_request
from jarvis_web.workspace import LibraryDep, WorkspaceDep

router = APIRouter()


@router.get("/alerts")
def list_alerts(workspace: WorkspaceDep, library: LibraryDep) -> Any:
    """The dismissed alerts are among them."""
    status = library.check_status() if library.exists() else None
    return {
        "alerts": _all_alerts(library),
        "enabled": workspace.settings.sync.lookup_metadata,
        "summary": status.coverage.summary() if status else "",
        "problems": status.coverage.problems if status else [],
        "running": is_running(workspace.home, RECHECK),
    }


@router.get("/alerts/count")
def count_alerts(library: LibraryDep) -> Any:
    return {"count": len(library.alerts()) if library.exists() else 0}


@router.post("/alerts/check")
def check_now(workspace: WorkspaceDep, library: LibraryDep) -> None:
    if not workspace.settings.sync.lookup_metadata:
        raise UsageError(CHECKING_IS_OFF)
    if not library.exists():
        raise UsageError("The library has no papers to check yet. Add some first.")
    if not is_running(workspace.home, RECHECK):
        start_job(workspace.home, RECHECK)


@router.post("/alerts/dismiss")
def dismiss(
    workspace: WorkspaceDep,
    library: LibraryDep,
    ids: Annotated[list[str], Body(min_length=1)],
    undo: Annotated[bool, Body()] = False,
) -> Any:
    standing = {alert.id for alert in _all_alerts(library)}
    chosen = [alert_id for alert_id in ids if alert_id in standing]
    if not chosen:
        raise JarvisError("That alert no longer stands. Reload the page.")
    return file_request(workspace.home, dismissing_request(chosen, undo=undo))


@router.post("/alerts/{alert_id}/fetch")
def fetch(workspace: WorkspaceDep, library: LibraryDep, alert_id: str) -> Any:
    """Get the new version or the published paper that an alert tells of."""
    alert = next((alert for alert in _all_alerts(library) if alert.id == alert_id), None)
    if not (alert and alert.identifier):
        raise JarvisError("That alert no longer stands, or names nothing to fetch. Reload the page.")
    fields = {} if is_preprint_id(alert.identifier) else {"identifier": [alert.identifier]}
    return file_request(
        workspace.home, Request(action=FETCH_LATEST, target=alert.doc_id, origin="person", fields=fields)
    )


def _all_alerts(library: Library) -> list[Alert]:
    return library.alerts(with_dismissed=True) if library.exists() else []
