"""What Jarvis writes in a paper's note."""

import re
from dataclasses import dataclass

from jarvis_core.model.documents import Document
from jarvis_core.model.identifiers import unversioned
from jarvis_core.model.links import link_to
from jarvis_core.snapshot.highlight_markdown import highlight_paragraphs
from jarvis_core.snapshot.records import Highlight
from jarvis_core.text.markdown import escaped, linked
from jarvis_core.text.note_blocks import PAPER_KEY, link_label
from jarvis_core.text.strings import composed, one_line

FieldValue = str | int | bool | list[str]

_NAME_BYTES = 150
# These are refused by a file system, or have a meaning in Obsidian's links.
_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|#^\[\]%`$]')
# Nothing can be escaped inside a wikilink, so each of these becomes a character that looks like it.
_IN_LINK_LABELS = str.maketrans({"[": "(", "]": ")", "|": "∣", "<": "‹", ">": "›", "#": "♯", "`": "'", "\\": "∖"})


@dataclass(frozen=True)
class LinkedPaper:
    paper: Document
    name: str
    """The name of its note, or the name that its note would get."""


@dataclass(frozen=True, kw_only=True)
class NoteContent:
    doc_id: str
    fields: dict[str, FieldValue]
    lines: list[str]
    links: int
    """How many papers it cites or is cited by, withheld ones too."""
    withheld: list[str]
    """The lines that would link to private papers. They are not written, but are known as ours where they are found."""


def note_name(paper: Document) -> str:
    """The name of a paper's note without its suffix: its citation key, as far as a file can be called so."""
    name = _NOT_IN_NAMES.sub("-", composed(one_line(paper.citation_key or "")))
    return name.encode()[:_NAME_BYTES].decode(errors="ignore").strip(". ") or paper.doc_id


def note_content(
    doc_id: str, paper: Document, highlights: list[Highlight], cites: list[LinkedPaper], cited_by: list[LinkedPaper]
) -> NoteContent:
    """`doc_id` is the paper's id as its note has it, which may be a former one."""

    def is_shown(link: LinkedPaper) -> bool:
        return link.paper.visibility == "public" or paper.visibility == "private"

    paragraphs = [f"# {escaped(one_line(paper.title))}", _sources(paper)]
    if highlights:
        paragraphs.append("## Highlights")
    for highlight in highlights:
        paragraphs += map(one_line, highlight_paragraphs(highlight, paper))
    for heading, links in (("## Cites", cites), ("## Cited by", cited_by)):
        if items := [_link_line(link) for link in links if is_shown(link)]:
            paragraphs += [heading, "\n".join(items)]
    # A quotation that begins like one of our markers must not be taken for one.
    text = re.sub("jarvis:(?=begin|end)", r"jarvis\\:", "\n\n".join(filter(None, paragraphs)))
    return NoteContent(
        doc_id=doc_id,
        fields=_fields(doc_id, paper),
        lines=text.split("\n"),
        links=len(cites) + len(cited_by),
        withheld=[_link_line(link) for link in (*cites, *cited_by) if not is_shown(link)],
    )


def _fields(doc_id: str, paper: Document) -> dict[str, FieldValue]:
    """The paper's tags are `keywords`, which leaves `tags` to the person."""
    fields: dict[str, FieldValue | None] = {
        PAPER_KEY: doc_id,
        "private": paper.visibility == "private",
        "title": one_line(paper.title),
        "aliases": [one_line(paper.title)],
        "authors": [one_line(name) for name in paper.authors],
        "year": paper.year,
        "venue": one_line(paper.venue or ""),
        "doi": paper.doi,
        "arxiv": unversioned(paper.arxiv_id or ""),
        "pmid": paper.pmid,
        "citekey": one_line(paper.citation_key or ""),
        "keywords": [one_line(tag) for tag in paper.tags],
    }
    return {key: value for key, value in fields.items() if value}


def _sources(paper: Document) -> str:
    """A line of links that open the paper. A bibliography that only lists it is not linked."""
    doi_url = f"https://doi.org/{paper.doi}" if paper.doi else None
    links = []
    if paper.source in paper.files or (paper.source.startswith("http") and paper.source != doi_url):
        links.append(linked("Open the paper", link_to(paper, paper.source)))
    if doi_url:
        links.append(linked(f"doi:{paper.doi}", doi_url.replace("%", "%25").replace("#", "%23").replace("?", "%3F")))
    if paper.retracted:
        links.append("**Retracted**")
    return " · ".join(links)


def _link_line(link: LinkedPaper) -> str:
    label = one_line(link.paper.title).translate(_IN_LINK_LABELS).replace("%%", "% %")
    year = f" ({link.paper.year})" if link.paper.year else ""
    return f"- [[{link.name}|{label}]]{year} {link_label(link.paper.doc_id)}"
