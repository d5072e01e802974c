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
from jarvis_core.process.commands import AsJson, Doc, print_json, say, warn
from jarvis_core.snapshot.lookup import find_document
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.cli.highlights_note import highlights_markdown, highlights_of
from jarvis_query.cli.search_commands import document_json
from jarvis_query.cli.styles import bold, dim, flags
from jarvis_query.documents import around as text_around
from jarvis_query.documents import backlinks, pages_of
from jarvis_query.evidence.bibtex import bibtex_entry


def show(
    doc: Doc,
    page: Annotated[str | None, typer.Option("--page", "-p", help="A page, or a range such as 3-5.")] = None,
    around: Annotated[str | None, typer.Option(help="Show only the text around this phrase.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a document: whole, by page, or around a phrase."""
    snapshot = Snapshot.current(Home.locate())
    document, wanted = find_document(snapshot.tables, doc), _page_range(page)
    pages = pages_of(snapshot, document, wanted) if around is None else text_around(snapshot, document, around, wanted)
    linking = backlinks(snapshot, document)
    properties = {
        key: [pair.value for pair in pairs] for key, pairs in groupby(document.properties, lambda pair: pair.key)
    }
    if as_json:
        sources = [{"doc_id": note.doc_id, "title": note.title, "source": note.source} for note in linking]
        more: dict[str, object] = {"abstract": document.abstract, "summary": document.summary}
        more |= {"aliases": document.aliases, "properties": properties}
        return print_json(document_json(document) | more | {"backlinks": sources, "pages": pages})
    print(bold(document.title))
    for name, value in (*_facts(document), *properties.items(), ("backlinks", [note.title for note in linking])):
        if value:
            print(dim(f"{name}: {', '.join(value) if isinstance(value, list) else value}"))
    if document.holds != "full text":
        say(f"\nThe library holds the {document.holds}, not the full text.")
    for one in pages:
        say(f"\n--- page {one.page} ---\n\n{one.text}" if one.page else f"\n{one.text}")
    return None


def highlights(
    doc: Annotated[str | None, typer.Argument(metavar="[DOC]", help="One document. Leave it out for all.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a Markdown note.")] = False,
    as_json: AsJson = False,
) -> None:
    """List highlights and comments, in reading order."""
    snapshot = Snapshot.current(Home.locate())
    found = highlights_of(snapshot, find_document(snapshot.tables, doc) if doc else None)
    if as_json:
        return print_json(found)
    if not found:
        return warn("There are no highlights.")
    if markdown:
        return say(highlights_markdown(found, {one.doc_id: one for one in snapshot.tables.documents()}))
    for _, group in groupby(found, lambda one: one.doc_id):
        for position, one in enumerate(group):
            if not position:
                print(bold(one.title))
            said = [f"“{one.text}”" if one.text else None, one.comment and one.comment.replace("\n", " ")]
            say(f"  {f'page {one.page}' if one.page else '':<9} {one.type:<10} {' — '.join(filter(None, said))}")
    return None


def cite(docs: Annotated[list[str], typer.Argument(metavar="DOC...")]) -> None:
    """Print BibTeX entries. A key never changes, unless you or your reference manager set another."""
    snapshot = Snapshot.current(Home.locate())
    found = ((doc.removeprefix("@"), find_document(snapshot.tables, doc)) for doc in docs)
    say("\n\n".join(dict.fromkeys(bibtex_entry(document, typed) for typed, document in found)))


def digest(as_json: AsJson = False) -> None:
    """Show the latest digest."""
    from jarvis_core.model.digests import Digests

    if not (latest := Digests(Home.locate()).latest()):
        raise JarvisError("There is no digest yet. Run `jarvis-pipeline digest`.")
    if as_json:
        return print_json(latest.as_json())
    for line in (latest.path, *latest.coverage, *latest.notices):
        print(dim(str(line)))
    for section, picks in latest.sections():
        print(f"\n{bold(section.upper())}")
        for pick in picks:
            print(f"\n{bold(pick.title)}{f'  {pick.score:g}/10' if pick.score else ''}{'  (weak)' * pick.weak}")
            for text in filter(None, (pick.summary, pick.why)):
                say(textwrap.fill(text, 100, initial_indent="    ", subsequent_indent="    "))
            print(f"    {dim(pick.url)}")
    return None


def _facts(document: Document) -> list[tuple[str, object]]:
    origins = {pair.key: pair.value for pair in document.origins}
    named = [
        (f"{name} ({origins[name]})", getattr(document, name))
        for name in ("authors", "year", "doi", "arxiv_id")
        if name in origins
    ]
    return [
        *named,
        ("id", " · ".join(filter(None, (document.doc_id, document.citation_key, document.state, *flags(document))))),
        ("private because", document.private_because),
        ("source", document.source),
        ("also", [path for path in document.files if path != document.source]),
        ("link", link_to(document, document.source)),
        ("error", document.error),
        ("warning", document.warning),
        ("summary, by a model", document.summary),
        ("tagged", document.tags),
    ]


def _page_range(typed: str | None) -> range | None:
    if typed is None:
        return None
    span = re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", typed.strip())
    if not (pages := span and range(int(span[1]), int(span[2] or span[1]) + 1)):
        raise UsageError(f"`{typed}` is not a page. Write 3, or 3-5 for several.")
    return pages
