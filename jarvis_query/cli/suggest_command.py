"""`suggest`."""

from typing import Annotated

import typer

from jarvis_core.errors import UsageError
from jarvis_core.model.pages import page_name
from jarvis_core.process.commands import AsJson, print_json, warn
from jarvis_core.text.strings import squash
from jarvis_query.cli.search_commands import Limit
from jarvis_query.cli.styles import bold, byline, dim, flags
from jarvis_query.cli.wrapping import wrapped
from jarvis_query.library import Library


def suggest(
    sentence: Annotated[list[str], typer.Argument(metavar="SENTENCE", help="A sentence that needs a citation.")],
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """Find the papers to cite for a sentence, best first, each with its closest passage."""
    text = " ".join(sentence)
    if not squash(text):
        raise UsageError("The sentence has no words. Give the sentence that needs a citation.")
    library = Library.open().pinned()
    found = library.suggest(text, limit)
    if not found:
        warn("Nothing in the library matches that sentence.")
    elif all(suggestion.weak for suggestion in found):
        warn("Nothing in the library seems to say that. These are only the closest.")
    if as_json:
        return print_json(found)
    documents = library.documents_with_ids([suggestion.doc_id for suggestion in found])
    by_id = {document.doc_id: document for document in documents}
    for number, suggestion in enumerate(found, 1):
        document = by_id[suggestion.doc_id]
        facts = (
            f"[@{suggestion.citation_key}]" if suggestion.citation_key else suggestion.doc_id,
            page_name(suggestion.page, suggestion.page_label),
            byline(document),
            *flags(document),
            "weak match" if suggestion.weak else "",
        )
        print(f"{number:>2}. {bold(suggestion.title)}\n    {dim(' · '.join(filter(None, facts)))}")
        print(f"{wrapped(suggestion.text)}\n")
    return None
