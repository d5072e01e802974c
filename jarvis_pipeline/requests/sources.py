"""Starting and ceasing to read a folder, a `.bib` file or a Zotero library."""

import os

from jarvis_core.errors import JarvisError
from jarvis_core.model.requests import Request
from jarvis_core.model.sources import DEFAULT_ZOTERO, Source
from jarvis_core.text.strings import counted
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.bibliographies.imports import Imported, cache_path, load_import
from jarvis_pipeline.fetch.bibliographies.zotero_profile import find_database
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.store.choices import changing_choices


def add_source(stage: StageContext, request: Request) -> Outcome:
    (kind,) = request.fields["kind"]
    source = Source(kind, _default_zotero_database() if request.target == DEFAULT_ZOTERO else request.target)
    if kind == "folder":
        if not os.path.isdir(source.path):
            raise JarvisError(f"{source.path} is not a folder. Check the path.")
        message = f"Reading {source.path}."
    else:
        message = _summary(load_import(stage.home, source))
    with changing_choices(stage.home) as choices:
        choices.remember(source)
    return Outcome(message)


def forget_source(stage: StageContext, request: Request) -> Outcome:
    with changing_choices(stage.home) as choices:
        forgotten = [source for source in choices.sources if source.path == request.target]
        choices.sources = [source for source in choices.sources if source not in forgotten]
    for source in forgotten:
        cache_path(stage.home, source).unlink(missing_ok=True)
    return Outcome(f"Stopped reading {request.target}. No file was touched.")


def _default_zotero_database() -> str:
    try:
        return str(find_database(None))
    except JarvisError:
        raise JarvisError(
            "No Zotero library was found. Add the data directory that Zotero shows under Settings > Advanced."
        ) from None


def _summary(imported: Imported) -> str:
    """What a bibliography holds. One that cannot be read raises, and so does not become a source."""
    if imported.problem:
        raise JarvisError(imported.problem)
    attachments = {path for reference in imported.references for path in reference.attachments}
    found = sum(map(os.path.isfile, attachments))
    return (
        f"Imported {counted(len(imported.references), 'reference')} from {imported.source.path}: "
        f"{counted(found, 'attachment')} found, {len(attachments) - found:,} missing."
    )
