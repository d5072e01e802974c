"""`cite`."""

from typing import Annotated

import typer

from jarvis_core.home.paths import Home
from jarvis_core.process.commands import say
from jarvis_query.library import Library


def cite(docs: Annotated[list[str], typer.Argument(metavar="DOC...")]) -> None:
    """Print BibTeX entries. A key never changes, unless you or your reference manager set another."""
    from jarvis_query.evidence.bibtex import bibtex_entry

    library = Library(Home.locate()).pinned()
    entries = [bibtex_entry(library.find(doc), asked_as=doc.removeprefix("@")) for doc in docs]
    say("\n\n".join(dict.fromkeys(entries)))
