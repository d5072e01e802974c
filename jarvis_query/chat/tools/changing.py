"""The tools that ask for a change. They change nothing: the person confirms each request when the turn is over."""

import os
from typing import Annotated

from pydantic import Field

from jarvis_core.model.requests import Request, checked_fields, target_to_add
from jarvis_core.text.names import split_names
from jarvis_core.text.strings import one_line
from jarvis_query.chat.conversation import Confirmation
from jarvis_query.chat.desk import ToolContext, ToolError
from jarvis_query.chat.tools.calling import Tool
from jarvis_query.chat.tools.reading import Doc


def request_add(desk: ToolContext, target: Annotated[str, Field(description="arXiv id, DOI, URL or file path")]) -> str:
    """Ask the researcher to add something to the library."""
    wanted = target_to_add(one_line(target))
    how = "" if os.path.isabs(wanted) else " It will be downloaded."
    return _ask(desk, Request(action="add", target=wanted, origin="model"), f"Add {wanted} to the library.{how}")


def request_metadata(
    desk: ToolContext,
    document: Doc,
    title: str | None = None,
    authors: Annotated[str | None, Field(description="Separated by ;")] = None,
    year: str | None = None,
    doi: str | None = None,
) -> str:
    """Ask the researcher to correct a document's metadata."""
    found = desk.find(desk.searcher.snapshot(), document)
    given = {name: [value] for name, value in (("title", title), ("year", year), ("doi", doi)) if value}
    if not (fields := checked_fields(given | ({"authors": split_names(authors)} if authors else {}))):
        raise ToolError("give at least one field to set.")
    changes = "; ".join(f"{name} to {', '.join(values)}" for name, values in fields.items())
    request = Request(action="set-meta", target=found.doc_id, origin="model", fields=fields)
    return _ask(desk, request, f"For “{found.title}”, set {changes}.")


def request_removal(desk: ToolContext, document: Doc) -> str:
    """Ask the researcher to remove a document from the library. Its file stays."""
    found = desk.find(desk.searcher.snapshot(), document)
    request = Request(action="remove", target=found.doc_id, origin="model")
    return _ask(desk, request, f"Remove “{found.title}” from the library. No file is touched: {found.source}")


def _ask(desk: ToolContext, request: Request, description: str) -> str:
    if all(one.description != description for one in desk.turn.confirmations):
        desk.turn.confirmations.append(Confirmation(request, description))
    return "The researcher will be asked to confirm after your answer. Nothing has changed yet."


CHANGING_TOOLS = [Tool(one) for one in (request_add, request_metadata, request_removal)]
