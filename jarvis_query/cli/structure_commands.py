"""`references`, `cited-by`, `missing` and `figures`."""

from typing import Annotated

import typer

from jarvis_core.home.paths import Home
from jarvis_core.model.references import Mention
from jarvis_core.process.commands import AsJson, Doc, print_json, say, warn
from jarvis_core.process.filter_options import with_filters
from jarvis_core.snapshot.filters import Filters
from jarvis_core.text.strings import counted, one_line
from jarvis_query.cli.styles import bold, dim
from jarvis_query.library import Library

_MISSING_SHOWN = 20


def references(
    doc: Doc,
    mentions: Annotated[bool, typer.Option("--mentions", help="Also print the sentences that cite each.")] = False,
    as_json: AsJson = False,
) -> None:
    """List a paper's references, and say which of them the library holds."""
    library = Library(Home.locate()).pinned()
    document = library.find(doc)
    entries = library.references(document)
    if not entries:
        warn(library.why_unread(document, "references") or "No reference list was found in it.")
    if as_json:
        return print_json(entries)
    for entry in entries:
        say(f"{entry.position:>3}. {one_line(entry.text)}")
        if entry.doc_id:
            print(f"     {bold(f'In the library: {entry.doc_id}')}")
        if mentions:
            _print_mentions(entry.mentions)
    return None


def cited_by(doc: Doc, as_json: AsJson = False) -> None:
    """List the papers in the library that cite this one, with the citing sentences."""
    library = Library(Home.locate()).pinned()
    papers = library.cited_by(doc)
    _warn_of_unread_lists(library)
    if as_json:
        return print_json(papers)
    if not papers:
        warn("No paper in the library was found to cite it.")
    for paper in papers:
        print(f"{paper.doc_id}  {bold(paper.title)}")
        _print_mentions(paper.mentions)
    return None


@with_filters
def missing(
    limit: Annotated[
        int | None,
        typer.Option("--limit", "-n", min=0, help=f"By default {_MISSING_SHOWN}, and all with --json."),
    ] = None,
    as_json: AsJson = False,
    *,
    filters: Filters,
) -> None:
    """List the cited works that the library lacks, most cited first. Filters choose the citing papers."""
    library = Library(Home.locate()).pinned()
    works = library.missing_works(filters, _MISSING_SHOWN if limit is None and not as_json else limit)
    _warn_of_unread_lists(library)
    if as_json:
        return print_json(works)
    if not works:
        warn("No such work was found.")
    for work in works:
        print(f"{counted(len(work.cited_by), 'paper'):>10}  {bold(work.title or work.text)}")
        first_author = f"{work.authors[0]} et al." if len(work.authors) > 2 else " and ".join(work.authors)
        details = (first_author, work.year, work.doi or work.arxiv_id)
        print(f"{'':>10}  {dim(' · '.join(str(detail) for detail in details if detail))}")
    if works:
        warn("`jarvis add` takes any of these, by its identifier or its title in quotes.")
    return None


def figures(doc: Doc, as_json: AsJson = False) -> None:
    """List a paper's figures and tables, with their captions and cells."""
    library = Library(Home.locate()).pinned()
    document = library.find(doc)
    found = library.figures(document)
    if not found:
        warn(library.why_unread(document, "figures") or "No captioned figure or table was found in it.")
    if as_json:
        return print_json(found)
    for figure in found:
        print(f"{bold(figure.label)}  {dim(f'page {figure.page}')}")
        say(f"    {one_line(figure.caption)}")
        for row in figure.rows:
            say(f"    | {' | '.join(map(one_line, row))} |")
        print()
    return None


def _print_mentions(mentions: list[Mention]) -> None:
    for mention in mentions:
        print(f"     {dim(f'page {mention.page}: {mention.text}')}")


def _warn_of_unread_lists(library: Library) -> None:
    if unread := library.count_unread_lists():
        warn(f"The references of {counted(unread, 'paper')} have not been read yet. Run `jarvis sync`.")
