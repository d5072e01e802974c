"""Drafts, their files, images, versions and proposals."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from jarvis_core.errors import JarvisError
from jarvis_core.privacy.gate import Gate, Verdict
from jarvis_query.library import Library
from jarvis_web.drafts.draft import Draft
from jarvis_web.drafts.file_changes import delete_file, rename_file
from jarvis_web.drafts.file_manager import reveal
from jarvis_web.drafts.images import add_image
from jarvis_web.drafts.pdf_compiler import missing_tools
from jarvis_web.drafts.privacy import sources_of
from jarvis_web.drafts.proposals import Proposals
from jarvis_web.drafts.unsaved import UnsavedCopies
from jarvis_web.workspace import LibraryDep, WorkspaceDep

Text = Annotated[str, Body()]
FILE = "/drafts/{draft_id}/files/{name}"
router = APIRouter()


@router.get("/drafts")
def drafts(workspace: WorkspaceDep, library: LibraryDep) -> Any:
    gate = workspace.assistant.gateway().gate
    listed = []
    for draft in workspace.drafts.all():
        try:
            listed.append(_draft_json(draft, gate, library))
        except JarvisError as error:
            listed.append(_damaged_draft_json(draft, error))
    return listed


@router.post("/drafts")
def create(workspace: WorkspaceDep, name: Text, title: Text = "", text: Text = "", draft: Text = "") -> Any:
    if not draft:
        return {"id": workspace.drafts.create(title, name, text).id}
    workspace.drafts.get(draft).create(name, text)
    return {"id": draft}


@router.post("/drafts/prune")
def prune(workspace: WorkspaceDep, dry_run: Annotated[bool, Body(embed=True)]) -> Any:
    days = workspace.settings.drafts.retention_days
    return {"days": days, "drafts": workspace.drafts.prune(days, dry_run=dry_run)}


@router.patch("/drafts/{draft_id}")
def change(
    workspace: WorkspaceDep, draft_id: str, title: Text = "", keep: Annotated[bool | None, Body()] = None
) -> None:
    draft = workspace.drafts.get(draft_id)
    workspace.drafts.rename(draft, title)
    with draft.editing_metadata() as metadata:
        if keep is not None:
            metadata.keep = keep


@router.delete("/drafts/{draft_id}")
def delete(workspace: WorkspaceDep, draft_id: str) -> None:
    workspace.drafts.delete(workspace.drafts.get(draft_id))


@router.get(FILE)
def read(workspace: WorkspaceDep, draft_id: str, name: str) -> Any:
    draft = workspace.drafts.get(draft_id)
    content = draft.read(name)
    proposal = Proposals(draft).all().get(name)
    waiting = {"id": proposal.id, "reason": proposal.reason, "hunks": proposal.hunks} if proposal else None
    stale = proposal is not None and proposal.based_on.hash != content.hash
    return vars(content) | {"proposal": waiting, "stale": stale, "missing_tools": missing_tools(name)}


@router.put(FILE)
def save(workspace: WorkspaceDep, draft_id: str, name: str, text: Text, based_on: Text) -> Any:
    return workspace.drafts.get(draft_id).save(name, text, based_on)


@router.patch(FILE)
def rename(workspace: WorkspaceDep, draft_id: str, name: str, to: Annotated[str, Body(embed=True)]) -> Any:
    return {"name": rename_file(workspace.drafts.get(draft_id), name, to)}


@router.delete(FILE)
def remove(workspace: WorkspaceDep, draft_id: str, name: str) -> None:
    delete_file(workspace.drafts.get(draft_id), name)


@router.post("/drafts/{draft_id}/images")
async def upload_image(workspace: WorkspaceDep, request: Request, draft_id: str, name: str) -> Any:
    draft = workspace.drafts.get(draft_id)
    return {"name": await run_in_threadpool(add_image, draft, name, await request.body())}


@router.get("/drafts/{draft_id}/images/{name}")
def image(workspace: WorkspaceDep, draft_id: str, name: str) -> FileResponse:
    return FileResponse(workspace.drafts.get(draft_id).existing_image(name))


@router.post(f"{FILE}/versions")
def keep_version(workspace: WorkspaceDep, draft_id: str, name: str, text: Annotated[str, Body(embed=True)]) -> None:
    workspace.drafts.get(draft_id).keep_version(name, text)


@router.get(f"{FILE}/versions")
def versions(workspace: WorkspaceDep, draft_id: str, name: str) -> Any:
    return workspace.drafts.get(draft_id).versions(name)


@router.get(f"{FILE}/versions/{{version}}")
def version(workspace: WorkspaceDep, draft_id: str, name: str, version: str) -> Any:
    return workspace.drafts.get(draft_id).version(name, version)


@router.post(f"{FILE}/restore")
def restore(workspace: WorkspaceDep, draft_id: str, name: str, version: Text, based_on: Text) -> Any:
    """Save an earlier version as the file's text. Like any save, it keeps the text that it replaces."""
    draft = workspace.drafts.get(draft_id)
    return draft.save(name, draft.version(name, version).text, based_on)


@router.post(f"{FILE}/proposal")
def accept(
    workspace: WorkspaceDep, draft_id: str, name: str, proposal: Text, accepted: Annotated[list[int], Body()]
) -> None:
    Proposals(workspace.drafts.get(draft_id)).apply(name, proposal, accepted)


@router.delete(f"{FILE}/proposal")
def discard(workspace: WorkspaceDep, draft_id: str, name: str) -> None:
    Proposals(workspace.drafts.get(draft_id)).put(name, None)


@router.post(f"{FILE}/reveal")
def show_in_file_manager(workspace: WorkspaceDep, draft_id: str, name: str) -> None:
    draft = workspace.drafts.get(draft_id)
    draft.read(name)  # Raises if the draft has no such file.
    reveal(draft.path(name))


def _draft_json(draft: Draft, gate: Gate, library: Library) -> dict[str, Any]:
    verdict = gate.strictest(sources_of(draft, library)).verdict
    return {
        "id": draft.id,
        "title": draft.title,
        "keep": draft.metadata.keep,
        "files": draft.names(),
        "images": draft.image_names(),
        "unsaved": UnsavedCopies(draft).names(),
        "private": verdict != Verdict.PUBLIC,
        "proposals": list(Proposals(draft).all()),
    }


def _damaged_draft_json(draft: Draft, error: JarvisError) -> dict[str, Any]:
    """The listing of a draft whose records cannot be read. It counts as private and as marked to keep."""
    return {
        "id": draft.id,
        "title": draft.id,
        "keep": True,
        "files": draft.names(),
        "images": draft.image_names(),
        "unsaved": [],
        "private": True,
        "proposals": [],
        "problem": str(error),
    }
