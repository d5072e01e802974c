"""The objects that live as long as the server does, and the dependencies that hand them to routes."""

from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_query.chat.assistant import TOOLS, Assistant
from jarvis_query.library import Library
from jarvis_web.drafts.store import Drafts
from jarvis_web.drafts.tools import DRAFT_TOOLS
from jarvis_web.pdf_pages import PageRenderer
from jarvis_web.turns import Turns

WEB_TOOLS = (*TOOLS, *DRAFT_TOOLS)


class Workspace:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.library = Library(home, load_settings(home))
        self.drafts = Drafts(home)
        self.assistant = Assistant(self.library, WEB_TOOLS)
        self.turns = Turns(self.assistant)
        self.page_renderer = PageRenderer()

    @property
    def settings(self) -> Settings:
        return load_settings(self.home)

    def reopen_library(self) -> None:
        """Apply changed settings to search, which reads them only once."""
        self.library = Library(self.home, self.settings)
        self.assistant.library = self.library

    def warm_up(self) -> None:
        """Search twice before anyone waits for it: the first search loads the embedder, and the second the graph."""
        with suppress(JarvisError):
            for _ in range(2):
                self.library.search("warm up", 1)

    def close(self) -> None:
        self.turns.stop_all()
        self.page_renderer.close()


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


WorkspaceDep = Annotated[Workspace, Depends(_workspace)]


async def _library(workspace: WorkspaceDep) -> Library:
    return workspace.library.pinned()


LibraryDep = Annotated[Library, Depends(_library)]
"""The library for one request, all of whose reads see the same snapshot."""
