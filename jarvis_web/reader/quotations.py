"""A quotation with its citation, ready to paste."""

from dataclasses import dataclass

from jarvis_core.model.documents import Document
from jarvis_core.model.people import OTHERS
from jarvis_core.text.hyphens import unwrap, vocabulary
from jarvis_core.text.markdown import escaped
from jarvis_core.text.names import authors_of
from jarvis_core.text.strings import composed, one_line, without_ligatures


@dataclass(frozen=True)
class Quotation:
    plain: str
    """Such as `“It glows.” (Curie et al., 1903, p. 4)`."""
    markdown: str
    """Such as `“It glows.” [@curie1903, p. 4]`. Without a citation key, it cites as `plain` does."""


def quotation(document: Document, selected: str, pages: list[str], context: str) -> Quotation:
    """`pages` are the printed numbers of the pages that it is on. `context` tells which hyphens belong to a word."""
    words = composed(one_line(unwrap(without_ligatures(selected), vocabulary(context))))
    place = _place(pages)
    citation = f"({cited_as(document)}{place})"
    keyed = f"[@{document.citation_key}{place}]" if document.citation_key else escaped(citation)
    return Quotation(plain=f"“{words}” {citation}", markdown=f"“{escaped(words)}” {keyed}")


def cited_as(document: Document) -> str:
    people = authors_of(document.authors, document.people, document.editors) or document.editors
    if not people:
        name = document.title
    elif len(people) > 2 or OTHERS in people:
        name = f"{people[0].surname} et al."
    else:
        name = " and ".join(person.surname for person in people)
    return f"{name}, {document.year}" if document.year else name


def _place(pages: list[str]) -> str:
    if not pages:
        return ""
    return f", p. {pages[0]}" if pages[0] == pages[-1] else f", pp. {pages[0]}–{pages[-1]}"
