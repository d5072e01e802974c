"""`tag` and `set-status`, for the documents that are named or that pass the filters."""

from typing import Annotated

import typer

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.paths import Home
from jarvis_core.model.labels import checked_status, label_request
from jarvis_core.privacy.marks import is_private_label
from jarvis_core.process.commands import warn
from jarvis_core.process.filter_options import with_filters
from jarvis_core.snapshot.filters import Filters
from jarvis_pipeline.cli.request_commands import apply_now

Docs = Annotated[
    list[str] | None, typer.Argument(metavar="DOC", help="The documents. Leave them out to choose by filters.")
]
_STILL_PRIVATE_SHOWN = 10


@with_filters
def tag(
    docs: Docs = None,
    add: Annotated[list[str] | None, typer.Option("--add", "-a", help="Repeat it, or separate by commas.")] = None,
    remove: Annotated[list[str] | None, typer.Option("--remove", "-r", help="A tag that you added.")] = None,
    *,
    filters: Filters,
) -> None:
    """Add or remove your own tags. No file is changed. The tag `private` keeps a document from cloud models."""
    if not (add or remove):
        raise UsageError("Give the tag with --add or --remove. --tag is a filter, and only chooses documents.")
    request = label_request(_chosen_ids(docs or [], filters), add=add or [], remove=remove or [])
    apply_now([request])
    if any(map(is_private_label, request.fields["remove"])):
        _warn_of_still_private(request.fields["documents"])


@with_filters
def set_status(
    new_status: Annotated[str, typer.Argument(metavar="STATUS", help="unread, reading or read.")],
    docs: Docs = None,
    *,
    filters: Filters,
) -> None:
    """Set the read status. `--status` then filters by it in every command."""
    status = checked_status(new_status)
    apply_now([label_request(_chosen_ids(docs or [], filters), status=status)])


def _chosen_ids(docs: list[str], filters: Filters) -> list[str]:
    """The named documents that pass the filters or, where none is named, all that pass."""
    from jarvis_core.snapshot.lookup import find_document
    from jarvis_core.snapshot.queries import filtered_ids
    from jarvis_core.snapshot.snapshot import Snapshot

    if not docs and filters.is_empty:
        raise UsageError("Name the documents, or choose them with filters. `--kind paper` is every paper.")
    for name, value in vars(filters).items():
        # An unset shell variable must not choose the whole library.
        if isinstance(value, str) and not value.strip():
            raise UsageError(f"--{name} is empty. Give it a value, or leave it out.")
    snapshot = Snapshot.current(Home.locate())
    passing = filtered_ids(snapshot, filters)
    named = [find_document(snapshot.tables, doc).doc_id for doc in docs]
    chosen = [doc_id for doc_id in named if doc_id in passing] if docs else passing
    if not chosen:
        raise JarvisError("No document passes the filters, so nothing was changed. Try them on `jarvis list`.")
    return chosen


def _warn_of_still_private(doc_ids: list[str]) -> None:
    from jarvis_core.snapshot.snapshot import Snapshot

    documents = Snapshot.current(Home.locate()).documents_with_ids(doc_ids)
    private = [document for document in documents if document.private_because]
    for document in private[:_STILL_PRIVATE_SHOWN]:
        warn(f"“{document.title}” is still private, because {document.private_because}.")
    if len(private) > _STILL_PRIVATE_SHOWN:
        warn(f"So are {len(private) - _STILL_PRIVATE_SHOWN:,} more.")
