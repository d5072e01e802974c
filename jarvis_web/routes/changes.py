"""Asking for changes to the library, and watching them happen."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi import Request as HttpRequest
from fastapi.concurrency import run_in_threadpool
from pydantic import StrictBool

from jarvis_core.errors import UsageError
from jarvis_core.home.files import commit, scratch_file
from jarvis_core.model.bibliography_formats import BIBLIOGRAPHY_SUFFIXES
from jarvis_core.model.formats import SUFFIXES
from jarvis_core.model.literature_notes import notes_summary
from jarvis_core.model.merges import ATTACH, attach_request
from jarvis_core.model.requests import PEOPLE_FIELDS, Request, Requests, checked_fields, privacy_field, target_to_add
from jarvis_core.process.background import (
    RETRY,
    SYNC,
    is_running,
    is_syncing,
    last_failures,
    resume_requests,
    start_job,
)
from jarvis_core.process.loopback import up_url
from jarvis_core.text.names import typed_names
from jarvis_core.text.strings import one_line
from jarvis_query.requests import file_request
from jarvis_web.guard import MAX_UPLOAD_MB
from jarvis_web.request_status import again, failed_request, forget, shown_requests, uploads_folder, without_own_paths
from jarvis_web.settings.uploaded_bibliographies import import_request
from jarvis_web.workspace import LibraryDep, WorkspaceDep

_PROBLEMS_SHOWN = 20
router = APIRouter()


@router.get("/status")
def status(workspace: WorkspaceDep, library: LibraryDep) -> Any:
    resume_requests(workspace.home)
    manifest = library.manifest() if library.exists() else None
    problems = [*manifest.problems, *manifest.notices] if manifest else []
    problems += notes_summary(workspace.home).problems.values()
    return {
        "version": manifest.fingerprint if manifest else None,
        "documents": manifest.documents if manifest else 0,
        "chunks": manifest.chunks if manifest else 0,
        "without_vectors": manifest.chunks_without_vectors if manifest else 0,
        "failed": manifest.failed if manifest else 0,
        "backlog": str(manifest.backlog) if manifest and manifest.backlog else None,
        "problems": [without_own_paths(workspace.home, problem) for problem in problems[:_PROBLEMS_SHOWN]],
        "problems_total": len(problems),
        "suffixes": SUFFIXES + BIBLIOGRAPHY_SUFFIXES,
        "max_upload_mb": MAX_UPLOAD_MB,
        "syncing": is_syncing(workspace.home),
        "failures": last_failures(workspace.home),
        "dagster": up_url(workspace.home),
        "requests": shown_requests(library),
    }


@router.post("/sync")
def sync(workspace: WorkspaceDep) -> None:
    if not is_running(workspace.home, SYNC):
        start_job(workspace.home, SYNC)


@router.post("/sync/retry")
def retry_failed_files(workspace: WorkspaceDep) -> None:
    if not is_running(workspace.home, RETRY):
        start_job(workspace.home, RETRY)


@router.post("/requests/{request_id}/retry")
def retry_request(workspace: WorkspaceDep, request_id: str) -> Any:
    failed = failed_request(workspace.home, request_id)
    request = file_request(workspace.home, again(failed))
    forget(workspace.home, failed)
    return request


@router.delete("/requests/{request_id}")
def dismiss_request(workspace: WorkspaceDep, library: LibraryDep, request_id: str) -> None:
    """Forget a failed request and, if it was for an upload that the library does not hold, our copy of that file."""
    failed = failed_request(workspace.home, request_id)
    forget(workspace.home, failed)
    copy = Path(failed.fields["file"][0] if failed.action == ATTACH else failed.target)
    is_upload = (
        failed.action in ("add", ATTACH) and copy.resolve().parent.parent == uploads_folder(workspace.home).resolve()
    )
    if is_upload and not (library.exists() and library.matching(str(copy))):
        copy.unlink(missing_ok=True)
        with suppress(OSError):
            copy.parent.rmdir()


@router.post("/documents")
def add(
    workspace: WorkspaceDep, target: Annotated[str, Body(max_length=4000)], private: Annotated[bool, Body()] = False
) -> Any:
    wanted = target_to_add(target)
    if not wanted or os.path.isabs(wanted):
        raise UsageError("Give an arXiv id, a DOI, a PMID or a URL that begins with https://. For a file, use Upload.")
    return file_request(workspace.home, _add_request(wanted, private=private))


@router.put("/uploads")
async def upload(
    workspace: WorkspaceDep,
    request: HttpRequest,
    name: str,
    private: bool = False,
    more: bool = False,
    attach_to: str = "",
) -> Any:
    """Store a file and ask for it to be added, or attached to the record with the id `attach_to`.

    A bibliography is imported.
    A browser does not say which folder a file came from, so the person says whether it is private.
    With `more`, further files follow, and no sync is started for this one alone.
    """
    base_name = os.path.basename(name.replace("\\", "/"))
    name = one_line(base_name).lstrip(".")
    if not name or len(name.encode()) > 250:
        raise UsageError("Give the file a shorter name.")
    folder = uploads_folder(workspace.home.create()) / secrets.token_hex(4)
    with scratch_file(folder) as scratch:
        with scratch.open("wb") as file:
            async for piece in request.stream():
                file.write(piece)
        await run_in_threadpool(commit, scratch, folder / name)
    path = str(folder / name)
    if attach_to:
        addition = attach_request(attach_to, path, private=private)
    else:
        importing = await run_in_threadpool(import_request, workspace.home, folder / name, private=private)
        addition = importing or _add_request(path, private=private)
    if more:
        return await run_in_threadpool(Requests(workspace.home).submit, addition)
    return await run_in_threadpool(file_request, workspace.home, addition)


@router.patch("/documents/{doc_id}")
def set_metadata(workspace: WorkspaceDep, doc_id: str, typed: dict[str, str | StrictBool]) -> Any:
    fields = checked_fields({name: _values(name, str(value)) for name, value in typed.items()})
    return file_request(workspace.home, Request(action="set-meta", target=doc_id, origin="person", fields=fields))


@router.delete("/documents/{doc_id}")
def remove(workspace: WorkspaceDep, doc_id: str) -> Any:
    return file_request(workspace.home, Request(action="remove", target=doc_id, origin="person"))


def _values(name: str, text: str) -> list[str]:
    """The values in one field of the edit form. Lists of people, and of fields to clear, are separated by `;`."""
    if name in PEOPLE_FIELDS:
        return typed_names(text)
    return text.split(";") if name == "clear" else [text]


def _add_request(target: str, *, private: bool) -> Request:
    # An unticked box sets no flag, since False would ask to make a private document public.
    return Request(action="add", target=target, origin="person", fields=privacy_field(True if private else None))
