"""Giving a record the PDF that the person names for it. The PDF is added, and merged into the record."""

import os
from dataclasses import replace

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import writing
from jarvis_core.model.requests import Request
from jarvis_core.privacy.store import Flag, PrivacyStore
from jarvis_pipeline.catalog.update import update_catalog
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.additions import record_addition
from jarvis_pipeline.requests.merge import store_merge
from jarvis_pipeline.requests.named_files import read_named_file
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.requests.targets import target_entry
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.choices import Addition
from jarvis_pipeline.store.records import CatalogEntry


def attach(stage: StageContext, request: Request) -> Outcome:
    record = target_entry(stage, request)
    (path,) = request.fields["file"]
    done = f"Attached {path} to “{record.title}”."
    if request.private:
        PrivacyStore(stage.home).set_flag(record.doc_id, Flag(True, request.made))
    if path in record.files:
        return Outcome(done, path)
    try:
        _check(stage, record, path)
    except JarvisError as error:
        raise JarvisError(f"Could not attach {path}: {error}") from error

    quick = replace(stage, quick=True, retry=False, settle=0)
    catalog = Catalog(stage.home)
    # The PDF gets an id only in the catalog. Under the lock, no snapshot can show it apart from a private record.
    with writing(stage.home):
        record_addition(stage, path, Addition(at=request.made, file=path))
        update_catalog(quick)
        holder = next((entry for entry in catalog.entries() if path in entry.files), None)
        if holder is None:
            raise JarvisError(f"Could not attach {path}: it changed while it was read. Attach it again.")
        if record.doc_id in (holder.doc_id, *holder.former_ids):
            return Outcome(done, path)
        store_merge(stage.home, [record, holder])
        update_catalog(quick)
    if holder.files != [path] or holder.bib_entries:
        done += f" The library had that PDF as “{holder.title}”, and the two are now merged."
    return Outcome(done, path)


def _check(stage: StageContext, record: CatalogEntry, path: str) -> None:
    if record.kind != "paper":
        raise JarvisError(f"“{record.title}” is a {record.kind}, and only a paper can have a PDF.")
    if record.page_count or not record.reading_key:
        raise JarvisError(f"“{record.title}” has a PDF already. To keep both, add this one and merge the two.")
    if not os.path.isfile(path):
        raise JarvisError("no such file.")
    if not path.lower().endswith(".pdf"):
        raise JarvisError("its name does not end in .pdf. Choose a PDF.")
    read_named_file(stage, path, command="attach")
