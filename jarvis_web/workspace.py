"""What lives as long as the server does."""

from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.chat.assistant import TOOLS, Assistant
from jarvis_query.search.selection import Filters
from jarvis_query.searcher import Searcher
from jarvis_web.drafts.store import Drafts
from jarvis_web.drafts.tools import DRAFT_TOOLS
from jarvis_web.pdf_pages import PageRenderer
from jarvis_web.turns import Turns

WEB_TOOLS = (*TOOLS, *DRAFT_TOOLS)


class Workspace:
    def __init__(self, home: Home) -> None:
        self.home, self.searcher, self.drafts = home, Searcher(home), Drafts(home)
        self.assistant = Assistant(self.searcher, WEB_TOOLS)
        self.turns, self.painter = Turns(self.assistant), PageRenderer()

    @property
    def settings(self) -> Settings:
        return load_settings(self.home)

    @property
    def snapshot(self) -> Snapshot | None:
        return self.searcher.snapshot_if_any()

    def warm_up(self) -> None:
        """The first search loads the embedder, and the second the graph."""
        with suppress(JarvisError):
            for _ in range(2):
                self.searcher.search("warm up", 1, Filters())

    def close(self) -> None:
        self.turns.stop_all()
        self.painter.close()


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


WorkspaceDep = Annotated[Workspace, Depends(_workspace)]
