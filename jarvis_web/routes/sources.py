"""The folders and bibliographies that the library reads."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from jarvis_web.settings.folders import list_folder
from jarvis_web.settings.sources import add_source, drop_source, shown_sources
from jarvis_web.workspace import WorkspaceDep

router = APIRouter()


@router.get("/sources")
def sources(workspace: WorkspaceDep) -> Any:
    return shown_sources(workspace.home)


@router.post("/sources")
def add(
    workspace: WorkspaceDep, path: Annotated[str, Body(max_length=4000)], private: Annotated[bool, Body()] = False
) -> Any:
    return add_source(workspace.home, path, private=private)


@router.delete("/sources")
def drop(workspace: WorkspaceDep, path: str) -> Any:
    return drop_source(workspace.home, path)


@router.get("/folders")
def folders(path: str = "") -> Any:
    return list_folder(path)
