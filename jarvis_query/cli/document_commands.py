"""`show`, `highlights`, `cite` and `digest`."""

import re
import textwrap
from itertools import groupby
from typing import Annotated

import typer

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.paths import Home
from jarvis_core.model.documents import Document
from jarvis_core.model.links import link_to
from jarvis_core.model.pages import page_name
from jarvis_core.model.people import names_of
from jarvis_core.process.commands import AsJson, Doc, print_json, say, warn
from jarvis_query.cli.highlights_note import highlights_markdown
from jarvis_query.cli.search_commands import document_json
from jarvis_query.cli.styles import bold, dim, flags
from jarvis_query.library import Library

_PUBLICATION_FIELDS = ("type", "venue", "volume", "issue", "page_range", "pmid", "supplement_to")


def show(
    doc: Doc,
    page: Annotated[str | None, typer.Option("--page", "-p", help="A page, or a range such as 3-5.")] = None,
    around: Annotated[str | None, typer.Option(help="Show only the text around this phrase.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a document: whole, by page, or around a phrase."""
    library = Library(Home.locate()).pinned()
    document = library.find(doc)
    pages = library.pages(document, _page_range(page), around)
    linking = library.backlinks(document)
    properties = {}
    for key, pairs in groupby(document.properties, lambda pair: pair.key):
        properties[key] = [pair.value for pair in pairs]
    if as_json:
        sources = [{"doc_id": note.doc_id, "title": note.title, "source": note.source} for note in linking]
        more: dict[str, object] = {"abstract": document.abstract, "summary": document.summary}
        more |= {"aliases": document.aliases, "properties": properties, "outline": document.outline or None}
        more |= {name: getattr(document, name) for name in _PUBLICATION_FIELDS}
        return print_json(document_json(document) | more | {"backlinks": sources, "pages": pages})
    print(bold(document.title))
    for name, value in (*_facts(document), *properties.items(), ("backlinks", [note.title for note in linking])):
        if value:
            print(dim(f"{name}: {', '.join(value) if isinstance(value, list) else value}"))
    if document.holds != "full text":
        say(f"\nThe library holds the {document.holds}, not the full text.")
    for part in pages:
        say(f"\n--- {page_name(part.page, part.page_label)} ---\n\n{part.text}" if part.page else f"\n{part.text}")
    return None


def highlights(
    doc: Annotated[str | None, typer.Argument(metavar="DOC", help="One document. Leave it out for all.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a Markdown note.")] = False,
    as_json: AsJson = False,
) -> None:
    """List highlights and comments, in reading order."""
    library = Library(Home.locate()).pinned()
    found = library.highlights(library.find(doc) if doc else None)
    if as_json:
        return print_json(found)
    if not found:
        return warn("There are no highlights.")
    if markdown:
        documents = library.documents_with_ids([highlight.doc_id for highlight in found])
        return say(highlights_markdown(found, {document.doc_id: document for document in documents}))
    for _, group in groupby(found, lambda highlight: highlight.doc_id):
        for position, highlight in enumerate(group):
            if position == 0:
                print(bold(highlight.title))
            place = page_name(highlight.page, highlight.page_label)
            quote = f"“{highlight.text}”" if highlight.text else ""
            comment = (highlight.comment or "").replace("\n", " ")
            say(f"  {place:<9} {highlight.type:<10} {' — '.join(filter(None, (quote, comment)))}")
    return None


def digest(as_json: AsJson = False) -> None:
    """Show the latest digest."""
    from jarvis_core.model.digests import Digests

    latest = Digests(Home.locate()).latest()
    if not latest:
        raise JarvisError("There is no digest yet. Run `jarvis digest`.")
    if as_json:
        return print_json(latest.as_json())
    for line in (latest.path, *latest.coverage, *latest.notices):
        print(dim(str(line)))
    if latest.alerts:
        print(f"\n{bold('ALERTS')}\n")
    for alert in latest.alerts:
        say(f"{alert.title}: {alert.message}")
    for section, picks in latest.sections():
        print(f"\n{bold(section.upper())}")
        for pick in picks:
            score = f"  {pick.score:g}/10" if pick.score else ""
            weak = "  (weak)" if pick.weak else ""
            print(f"\n{bold(pick.title)}{score}{weak}")
            for text in filter(None, (pick.summary, pick.why)):
                say(textwrap.fill(text, 100, initial_indent="    ", subsequent_indent="    "))
            print(f"    {dim(pick.url)}")
    return None


def _facts(document: Document) -> list[tuple[str, object]]:
    origins = {pair.key: pair.value for pair in document.origins}
    values = {name: getattr(document, name) for name in ("year", *_PUBLICATION_FIELDS, "doi", "arxiv_id")}
    editors = names_of(document.editors)
    has_only_editors = not document.people and document.authors == editors
    values = {"authors": [] if has_only_editors else document.authors, "editors": editors} | values
    named = [(f"{name} ({origins[name]})", value) for name, value in values.items() if name in origins]
    return [
        *named,
        ("id", " · ".join(filter(None, (document.doc_id, document.citation_key, document.state, *flags(document))))),
        ("supplement to", document.supplement_to),
        ("private because", document.private_because),
        ("source", document.source),
        ("also", [path for path in document.files if path != document.source]),
        ("link", link_to(document, document.source)),
        ("error", document.error),
        ("warning", document.warning),
        ("summary, by a model", document.summary),
        ("tagged", document.tags),
        ("read status", document.read_status),
        ("merged with", [f"{part.value} ({part.key})" for part in document.merged]),
    ]


def _page_range(typed: str | None) -> range | None:
    if typed is None:
        return None
    span = re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", typed.strip())
    pages = range(int(span[1]), int(span[2] or span[1]) + 1) if span else None
    if not pages:
        raise UsageError(f"`{typed}` is not a page. Write 3, or 3-5 for several.")
    return pages
