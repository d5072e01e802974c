"""The settings and their form, the prompts, and the ledger."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query

from jarvis_core.llm.ledger import Ledger
from jarvis_core.llm.prompts.files import EDITABLE, Prompts
from jarvis_core.llm.prompts.history import text_hash
from jarvis_core.settings.editing import set_response_style, stored_response_style
from jarvis_core.settings.loading import describe_settings
from jarvis_core.settings.model import meaning_of
from jarvis_web.settings.changes import SYNCED_SETTINGS, Change, save_changes
from jarvis_web.settings.form import form_groups
from jarvis_web.settings.sources import start_sync
from jarvis_web.workspace import WorkspaceDep

Text = Annotated[str, Body(embed=True)]
BasedOn = Annotated[str | None, Body()]
"""The hash of the text that the page showed. Without it, a save replaces whatever is there, and keeps that."""
_LEDGER_PAGE_SIZE = 50
router = APIRouter()


@router.get("/settings")
def settings(workspace: WorkspaceDep) -> Any:
    # Read first, so that an edit in between makes the next save stale rather than blind.
    style_hash = text_hash(stored_response_style(workspace.home))
    described = [vars(setting) | {"meaning": meaning_of(setting.key)} for setting in describe_settings(workspace.home)]
    return {"path": workspace.home.config, "settings": described, "response_style_hash": style_hash}


@router.get("/settings/form")
def form(workspace: WorkspaceDep) -> Any:
    return form_groups(workspace.home)


@router.patch("/settings")
def change_settings(
    workspace: WorkspaceDep,
    changes: Annotated[dict[str, Change], Body()],
    accepted: Annotated[tuple[str, ...], Body()] = (),
) -> Any:
    """Save all of the changes or none. `accepted` are the consequences that the person has read and agreed to."""
    outcome = save_changes(workspace.home, changes, accepted)
    if outcome.saved and any(key.startswith("rag.") for key in changes):
        workspace.reopen_library()
    if outcome.saved and SYNCED_SETTINGS.intersection(changes) and workspace.library.exists():
        start_sync(workspace.home)
    return outcome


@router.put("/settings/response_style")
def set_style(workspace: WorkspaceDep, text: Text, based_on: BasedOn = None) -> Any:
    set_response_style(workspace.home, text, based_on)
    return {"hash": text_hash(text)}


@router.get("/prompts")
def prompts(workspace: WorkspaceDep) -> Any:
    files = Prompts(workspace.home)
    listed = []
    for name, meaning in EDITABLE.items():
        text = files.read(name)
        edited = files.is_edited(name)
        listed.append({"name": name, "meaning": meaning, "text": text, "hash": text_hash(text), "edited": edited})
    return listed


@router.put("/prompts/{name}")
def save_prompt(workspace: WorkspaceDep, name: str, text: Text, based_on: BasedOn = None) -> None:
    Prompts(workspace.home).write(name, text, based_on)


@router.delete("/prompts/{name}")
def revert_prompt(workspace: WorkspaceDep, name: str, based_on: str | None = None) -> None:
    Prompts(workspace.home).revert(name, based_on)


@router.get("/ledger")
def ledger(workspace: WorkspaceDep, page: Annotated[int, Query(ge=1)] = 1) -> Any:
    latest_first = Ledger(workspace.home).calls()[::-1]
    start = (page - 1) * _LEDGER_PAGE_SIZE
    calls = latest_first[start : start + _LEDGER_PAGE_SIZE]
    return {"total": len(latest_first), "size": _LEDGER_PAGE_SIZE, "calls": calls}
