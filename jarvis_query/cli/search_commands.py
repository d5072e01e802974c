"""`search`, `list` and `related`."""

import re
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from jarvis_core.home.paths import Home
from jarvis_core.model.documents import STATES, Document
from jarvis_core.process.commands import AsJson, Doc, print_json, warn
from jarvis_core.process.filter_options import with_filters
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.filters import Filters, one_of
from jarvis_query.cli.styles import bold, byline, dim, flags, print_hit
from jarvis_query.library import MAX_HITS, Library
from jarvis_query.search.hits import Hit
from jarvis_query.search.query import parse_query

Limit = Annotated[int, typer.Option("-n", "--limit", min=1, max=MAX_HITS, help="How many results.")]
# Documented in docs/commands.md, so never to be taken away.
DOCUMENT_FIELDS = (
    "doc_id title authors year doi arxiv_id citation_key source files kind visibility state error warning holds "
    "retracted page_count tags own_tags read_status"
)


class SearchCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A query may begin with a dash, as `-80 °C` does. A space before it keeps it from reading as an option."""
        is_option = re.compile(r"--|-n\d*|--[a-z][\w-]*(=.*)?", re.S).fullmatch
        return super().parse_args(
            ctx, [f" {arg}" if arg.startswith("-") and not is_option(arg) else arg for arg in args]
        )


@with_filters
def search(
    context: typer.Context,
    query: Annotated[
        list[str], typer.Argument(metavar="QUERY", help='Words, a sentence, a DOI, or a "quoted phrase".')
    ],
    limit: Limit = 10,
    rerank: Annotated[bool, typer.Option("--rerank", help="Reorder the top ten with the reranker.")] = False,
    as_json: AsJson = False,
    *,
    filters: Filters,
) -> None:
    """Find passages, down to the page."""
    typed = " ".join(query)
    home = Home.locate()
    library = Library(home, load_settings(home), is_brief=True, head_start=context.obj).pinned()
    hits = library.search(typed, limit, rerank, **vars(filters))
    corrected = None if "conversation" in filters.kinds else library.corrected(typed)
    if corrected:
        warn(f"Showing results for: {corrected}\nTo search for a word as it is typed, put it in double quotes.")
    if hits and all(hit.weak for hit in hits) and not as_json:
        warn("Nothing in your library seems to answer this. These are the closest passages.")
    _print_hits(hits, parse_query(corrected or typed).keywords, as_json=as_json)


@with_filters
def list_documents(
    state: Annotated[str | None, typer.Option(help="keyword, complete or failed.")] = None,
    as_json: AsJson = False,
    *,
    filters: Filters,
) -> None:
    """List the documents, with their state."""
    wanted = (one_of("state", state, STATES),) if state else STATES
    documents = [document for document in Library(Home.locate()).documents(filters) if document.state in wanted]
    if as_json:
        return print_json([document_json(document) for document in documents])
    for document in documents:
        details = (
            f"{document.source}: {document.error}"
            if document.error
            else " · ".join(filter(None, (byline(document), *flags(document))))
        )
        columns = (document.doc_id, f"{document.kind:<5}", f"{document.state:<8}", bold(document.title), dim(details))
        print("  ".join(columns).rstrip())
    if not documents:
        warn("No documents match.")
    return None


@with_filters
def related(doc: Doc, limit: Limit = 10, as_json: AsJson = False, *, filters: Filters) -> None:
    """Find the documents closest to one, each with its closest passage."""
    library = Library(Home.locate()).pinned()
    _print_hits(library.related(library.find(doc), filters, limit), [], as_json=as_json)


def document_json(document: Document) -> dict[str, Any]:
    origins = {pair.key: pair.value for pair in document.origins}
    return {name: getattr(document, name) for name in DOCUMENT_FIELDS.split()} | {"origins": origins}


def _print_hits(hits: list[Hit], keywords: list[str], *, as_json: bool) -> None:
    if as_json:
        return print_json(hits)
    for number, hit in enumerate(hits, 1):
        print_hit(number, hit, keywords)
    if not hits:
        warn("Nothing matches.")
    return None
