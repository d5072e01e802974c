"""Applying the requests that are waiting. Each can be applied twice with no harm, so a crash loses none."""

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import lock
from jarvis_core.model.requests import Request, Requests
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.process.commands import explain, is_disk_full
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome

_FINISHED_KEPT = 1000


def apply_requests(stage: StageContext) -> int:
    requests = Requests(stage.home)
    if not requests.pending_files():
        return 0
    with lock(stage.home, "requests"):
        pending = requests.pending_files()
        for path in pending:
            request = Request(action="add", target="", origin="model", id=path.stem)
            try:
                request = requests.read(path)
                outcome = _apply(stage, request)
                requests.finish(request, outcome.message, source=outcome.source)
            except Exception as error:  # A request that stayed pending would fail every later sync.
                if is_disk_full(error):
                    raise
                requests.finish(request, _why_it_failed(stage, request, error), failed=True)
        requests.prune(_FINISHED_KEPT)
    return len(pending)


def _why_it_failed(stage: StageContext, request: Request, error: Exception) -> str:
    redactor = Redactor.for_errors(stage.home)
    if isinstance(error, JarvisError):
        return redactor.text(str(error))
    what = f"The request `{request.action} {request.target}`"
    if isinstance(error, OSError):
        return redactor.error(one_line(f"{what} failed. {explain(error)} Correct that, and ask again."))
    return redactor.error(one_line(redactor.log(what, error)))


def _apply(stage: StageContext, request: Request) -> Outcome:
    # The actions import HTTP clients and parsers, which a sync with no request has no use for.
    from jarvis_pipeline.requests.registry import ACTIONS

    if request.action not in ACTIONS:
        raise JarvisError(f"`{request.action}` is not a request that this Jarvis knows. Upgrade it, and ask again.")
    return ACTIONS[request.action](stage, request)
