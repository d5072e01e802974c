"""`duplicates`."""

from jarvis_core.home.paths import Home
from jarvis_core.model.documents import Document
from jarvis_core.process.commands import AsJson, print_json, warn
from jarvis_core.process.filter_options import with_filters
from jarvis_core.snapshot.filters import Filters
from jarvis_core.text.strings import counted
from jarvis_query.cli.search_commands import document_json
from jarvis_query.cli.styles import bold, byline, dim, flags
from jarvis_query.library import Library

_NEXT_STEPS = (
    "`jarvis merge ID ID` makes one document of two, under the first id. "
    "`jarvis not-duplicates ID ID` takes a pair off this list."
)


@with_filters
def duplicates(as_json: AsJson = False, *, filters: Filters) -> None:
    """List the pairs of papers that are likely to be one work. With filters, either of the two must pass."""
    library = Library(Home.locate()).pinned()
    pairs = library.duplicates(filters)
    papers = library.documents_with_ids([doc_id for pair in pairs for doc_id in pair.doc_ids])
    by_id = {paper.doc_id: paper for paper in papers}
    if as_json:
        shown = {doc_id: document_json(paper) | {"venue": paper.venue} for doc_id, paper in by_id.items()}
        return print_json([vars(pair) | {"documents": [shown[doc_id] for doc_id in pair.doc_ids]} for pair in pairs])
    for pair in pairs:
        print(pair.reason)
        for doc_id in pair.doc_ids:
            print(f"  {doc_id}  {bold(by_id[doc_id].title)}\n{'':16}{dim(_details(by_id[doc_id]))}")
        print()
    return warn(f"{counted(len(pairs), 'pair')}. {_NEXT_STEPS}" if pairs else "No papers look like duplicates.")


def _details(paper: Document) -> str:
    place = " ".join(filter(None, (paper.venue, paper.volume, paper.page_range)))
    return " · ".join(filter(None, (byline(paper), place, paper.doi, paper.citation_key, *flags(paper))))
