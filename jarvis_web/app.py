"""The web application."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from jarvis_core.errors import JarvisError, StaleError
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.process.commands import explain
from jarvis_web.guard import Guard
from jarvis_web.messages import for_screen
from jarvis_web.routes import (
    alerts,
    changes,
    chat,
    digest,
    documents,
    draft_pdf,
    drafts,
    editor,
    evidence,
    exports,
    library,
    literature_notes,
    marks,
    organising,
    reader,
    search,
    settings,
    sources,
)
from jarvis_web.workspace import Workspace

STATIC = Path(__file__).with_name("static")
_ROUTES = (
    search,
    alerts,
    exports,
    literature_notes,
    documents,
    library,
    reader,
    marks,
    changes,
    organising,
    evidence,
    digest,
    chat,
    drafts,
    editor,
    draft_pdf,
    settings,
    sources,
)


class _GuardedApp(FastAPI):
    """The guard stands outside every middleware, since the outermost of those writes the reply to a crash."""

    def build_middleware_stack(self) -> ASGIApp:
        return Guard(super().build_middleware_stack(), self.state.token)


def create_app(workspace: Workspace, token: str) -> FastAPI:
    app = _GuardedApp(openapi_url=None)
    app.state.workspace = workspace
    app.state.token = token
    for module in _ROUTES:
        app.include_router(module.router, prefix="/api")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    for error_class in (JarvisError, OSError, RequestValidationError, Exception):
        app.add_exception_handler(error_class, _error_response)
    return app


def _error_response(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        faults = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        return JSONResponse({"error": f"{faults}."}, 422)
    workspace: Workspace = request.app.state.workspace
    if isinstance(error, JarvisError | OSError):
        message = for_screen(workspace.home, explain(error) if isinstance(error, OSError) else str(error))
        status = 409 if isinstance(error, StaleError) else 400
        return JSONResponse({"error": message}, status)
    return JSONResponse({"error": Redactor.for_errors(workspace.home).log("The request", error)}, 500)
