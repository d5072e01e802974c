"""The tools that ask for a change. They change nothing: the person confirms each request when the turn is over."""

import os
from typing import Annotated

from pydantic import Field

from jarvis_core.model.requests import Request, checked_fields, target_to_add
from jarvis_core.text.names import typed_names
from jarvis_core.text.strings import one_line
from jarvis_query.chat.conversation import Confirmation
from jarvis_query.chat.tools.context import ToolContext, ToolError
from jarvis_query.chat.tools.read_tools import Doc
from jarvis_query.chat.tools.tool import Tool


def request_add(
    context: ToolContext, target: Annotated[str, Field(description="arXiv id, DOI, URL or file path")]
) -> str:
    """Ask the researcher to add something to the library."""
    wanted = target_to_add(one_line(target))
    how = "" if os.path.isabs(wanted) else " It will be downloaded."
    return _ask(context, Request(action="add", target=wanted, origin="model"), f"Add {wanted} to the library.{how}")


def request_metadata(
    context: ToolContext,
    document: Doc,
    title: str | None = None,
    authors: Annotated[str | None, Field(description="Separated by ;")] = None,
    year: str | None = None,
    doi: str | None = None,
    venue: str | None = None,
    volume: str | None = None,
    issue: str | None = None,
    pages: str | None = None,
    entry_type: Annotated[str | None, Field(description="BibTeX type")] = None,
    clear: Annotated[str | None, Field(description="Fields to leave empty, separated by ;")] = None,
) -> str:
    """Ask the researcher to correct a document's metadata."""
    found = context.find(document)
    typed = {"title": title, "year": year, "doi": doi, "type": entry_type}
    typed |= {"venue": venue, "volume": volume, "issue": issue, "page_range": pages}
    given = {name: [value] for name, value in typed.items() if value}
    if authors:
        given["authors"] = typed_names(authors)
    if clear:
        given["clear"] = clear.replace(",", ";").split(";")
    fields = checked_fields(given)
    if not fields:
        raise ToolError("give at least one field to set.")
    changes = "; ".join(_change(name, values) for name, values in fields.items())
    request = Request(action="set-meta", target=found.doc_id, origin="model", fields=fields)
    return _ask(context, request, f"For “{found.title}”, set {changes}.")


def request_removal(context: ToolContext, document: Doc) -> str:
    """Ask the researcher to remove a document from the library. Its file stays."""
    found = context.find(document)
    request = Request(action="remove", target=found.doc_id, origin="model")
    return _ask(context, request, f"Remove “{found.title}” from the library. No file is touched: {found.source}")


def _change(name: str, values: list[str]) -> str:
    """One field of a request, in words that follow "set"."""
    if name == "clear":
        return f"{' and '.join(values)} to nothing"
    separator = " and " if any("," in value for value in values) else ", "
    return f"{name} to {separator.join(values)}"


def _ask(context: ToolContext, request: Request, description: str) -> str:
    if all(confirmation.description != description for confirmation in context.turn.confirmations):
        context.turn.confirmations.append(Confirmation(request, description))
    return "The researcher will be asked to confirm after your answer. Nothing has changed yet."


REQUEST_TOOLS = [Tool(function) for function in (request_add, request_metadata, request_removal)]
