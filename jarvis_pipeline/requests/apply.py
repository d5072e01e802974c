"""Applying the requests that are waiting. Each can be applied twice with no harm, so a crash loses none."""

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import lock
from jarvis_core.model.requests import Request, Requests, checked_fields
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.privacy.store import Flag, PrivacyStore
from jarvis_core.process.commands import explain, is_disk_full
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.choices import changing_choices
from jarvis_pipeline.store.records import CatalogEntry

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
                message, source = _apply(stage, request)
                requests.finish(request, message, source=source)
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
    return redactor.error(one_line(f"{redactor.log(what, error)} The cause: {error}"))


def _apply(stage: StageContext, request: Request) -> tuple[str, str | None]:
    if request.action == "add":
        from jarvis_pipeline.requests.add import add

        return add(stage, request)
    if request.action == "rate":
        from jarvis_pipeline.requests.rate import rate

        return rate(stage.home, request), None
    entry = Catalog(stage.home).entry(request.target)
    if entry is None:
        raise JarvisError(f"There is no document {request.target} in the library.")
    if request.action == "remove":
        with changing_choices(stage.home) as choices:
            choices.removals[entry.doc_id] = request.made
        return f"Removed {entry.title}. No file was touched.", None
    _set_metadata(stage, entry, request)
    return f"Updated {entry.title}.", entry.source


def _set_metadata(stage: StageContext, entry: CatalogEntry, request: Request) -> None:
    edits = checked_fields(request.fields)
    if flag := edits.pop("private", None):
        if flag == ["false"] and request.origin != "person":
            raise JarvisError("Only you can make a document public.")
        PrivacyStore(stage.home).set_flag(entry.doc_id, Flag(flag == ["true"], request.made))
    if edits:
        with changing_choices(stage.home) as choices:
            choices.edits[entry.doc_id] = choices.edits.get(entry.doc_id, {}) | edits
