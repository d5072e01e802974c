"""`cite`."""

from typing import Annotated

import typer

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.paths import Home
from jarvis_core.model.bibliography_formats import BIBTEX, format_named
from jarvis_core.process.commands import say
from jarvis_core.process.filter_options import with_filters
from jarvis_core.snapshot.filters import Filters
from jarvis_query.library import Library


@with_filters
def cite(
    filters: Filters,
    docs: Annotated[list[str] | None, typer.Argument(metavar="DOC", show_default=False)] = None,
    format_name: Annotated[str, typer.Option("--format", help="bibtex, csl-json or ris.")] = BIBTEX.name,
    everything: Annotated[bool, typer.Option("--all", help="Every paper in the library.")] = False,
    with_files: Annotated[bool, typer.Option("--files", help="Name each paper's files, as attachments.")] = False,
) -> None:
    """Print entries to cite, or to import elsewhere. A key never changes, unless you or your manager set another."""
    from jarvis_query.evidence.bibtex import bibtex_entry
    from jarvis_query.exports.entries import exported_entry
    from jarvis_query.exports.formats import bibliography, citable

    wanted = format_named(format_name)
    if bool(docs) == (everything or not filters.is_empty):
        raise UsageError("Give one or more DOC, or else --all or filters such as --tag.")
    library = Library(Home.locate()).pinned()
    if docs:
        entries = [exported_entry(library.find(doc), doc.removeprefix("@"), with_files=with_files) for doc in docs]
    else:
        entries = [exported_entry(paper, with_files=with_files) for paper in citable(library.documents(filters))]
    if not entries:
        raise JarvisError("No paper matches. `jarvis list` shows what the library holds.")
    if docs and wanted == BIBTEX and not with_files:
        # These are pasted into a manuscript, which has no use for abstracts and tags.
        say("\n\n".join(dict.fromkeys(bibtex_entry(entry.document, entry.key) for entry in entries)))
    else:
        say(bibliography(entries, wanted))
