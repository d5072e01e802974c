"""The settings as they apply, the prompts, and the ledger."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query

from jarvis_core.gateway.ledger import Ledger
from jarvis_core.prompts.files import EDITABLE, Prompts
from jarvis_core.settings.editing import set_setting
from jarvis_core.settings.loading import describe_settings
from jarvis_core.settings.model import meaning_of
from jarvis_web.workspace import Here

Text = Annotated[str, Body(embed=True)]
_CALLS = 50
router = APIRouter()


@router.get("/settings")
def settings(here: Here) -> Any:
    described = [vars(one) | {"meaning": meaning_of(one.key)} for one in describe_settings(here.home)]
    return {"path": here.home.config, "settings": described}


@router.put("/settings/response_style")
def set_style(here: Here, text: Text) -> None:
    """The one setting that the page changes. The others decide what is read and where it is sent."""
    set_setting(here.home, "chat.response_style", text)


@router.get("/prompts")
def prompts(here: Here) -> Any:
    files = Prompts(here.home)
    return [
        {"name": name, "meaning": meaning, "text": files.read(name), "edited": files.is_edited(name)}
        for name, meaning in EDITABLE.items()
    ]


@router.put("/prompts/{name}")
def save_prompt(here: Here, name: str, text: Text) -> None:
    Prompts(here.home).write(name, text)


@router.delete("/prompts/{name}")
def revert_prompt(here: Here, name: str) -> None:
    Prompts(here.home).revert(name)


@router.get("/ledger")
def ledger(here: Here, page: Annotated[int, Query(ge=1)] = 1) -> Any:
    calls = Ledger(here.home).calls()[::-1]
    return {"total": len(calls), "size": _CALLS, "calls": calls[(page - 1) * _CALLS : page * _CALLS]}
