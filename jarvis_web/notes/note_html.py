"""A note as HTML, with its properties, links, embeds and pictures.

The library holds a note's text with its links read as their labels, so this reads the note's own file.
"""

import html
import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from jarvis_core.errors import UnreadableError
from jarvis_core.model.documents import Document
from jarvis_core.text.frontmatter import split_frontmatter
from jarvis_core.text.note_blocks import without_markers
from jarvis_core.text.notes import as_labels, parse_note
from jarvis_core.text.strings import squash
from jarvis_query.library import Library
from jarvis_web.markdown_html import cleaned, new_parser, outside_link, to_html, unloaded_image
from jarvis_web.notes.images import Images, is_image
from jarvis_web.notes.syntax import WIKILINK, Wikilink, obsidian_plugin, part_at, without_comments

MAX_CHARACTERS = 200_000
"""Of a note, and again of all that it embeds. A longer note is shown in parts, and without links."""
_MAX_FILE_BYTES = 20 * 2**20
_MAX_EMBEDS = 100
_MAX_DEPTH = 4
_WEB_ADDRESS = re.compile(r"https?://\S+")
# A literature note links to its paper's pages so. Such a link opens the reader, and never the file itself.
_PAPER_FILE = re.compile(r"file:///[^#]*\.(?:pdf|epub|docx|html?)(?:#page=\d+)?", re.I)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.I)


@dataclass(frozen=True)
class _NoteFile:
    document: Document
    properties: dict[str, list[str]]
    body: str


def note_html(library: Library, document: Document, passage: str = "") -> str | None:
    """The note with the blocks of the passage marked, or None if it is not a Markdown file that can be shown whole."""
    note = _read(document)
    if note is None:
        return None
    page = _Page(library, document)
    body = to_html(page.parser(document), note.body, _lines_of(passage, note.body))
    return page.properties_table(note) + body


def _read(document: Document) -> _NoteFile | None:
    path = Path(document.source)
    if not path.is_absolute() or path.suffix.lower() not in (".md", ".markdown"):
        return None
    try:
        if not path.is_file() or path.stat().st_size > _MAX_FILE_BYTES:
            return None
        frontmatter, body = split_frontmatter(parse_note(path.read_bytes()).text + "\n")
    except (OSError, UnreadableError):
        return None
    if len(body) > MAX_CHARACTERS:
        return None
    return _NoteFile(document, frontmatter.fields, without_comments(without_markers(body)))


def _lines_of(passage: str, body: str) -> range:
    """The lines of a note that hold a passage, in which links have become their labels."""
    lines = [squash(as_labels(line)) for line in body.split("\n")]
    wanted = squash(passage)
    start = "".join(lines).find(wanted) if wanted else -1
    if start < 0:
        return range(0)
    ends = list(accumulate(map(len, lines)))
    return range(bisect_right(ends, start), bisect_right(ends, start + len(wanted) - 1) + 1)


class _Page:
    """The links of one note and of those that it embeds, which share its limits."""

    def __init__(self, library: Library, document: Document) -> None:
        self._library = library
        self._images = Images(Path(document.source))
        self._embedding = [(document.doc_id, "")]
        self._embeds_left = _MAX_EMBEDS
        self._characters_left = MAX_CHARACTERS

    def parser(self, note: Document) -> MarkdownIt:
        def wikilink(match: re.Match[str]) -> str:
            link = Wikilink.parse(match["inside"])
            return self._embed(link, note) if match["embed"] else self._link(link, note)

        def markdown_link(renderer: Any, tokens: list[Token], index: int, *rest: Any) -> str:
            href = str(tokens[index].attrs["href"])
            href = href.removeprefix("file://") if _PAPER_FILE.fullmatch(href) else href
            if _SCHEME.match(href):
                return outside_link(href)
            path, _, fragment = href.partition("#")
            link = Wikilink(unquote(path), unquote(fragment))
            target = self._target(link, note)
            return _opening_tag(link, target) if target else '<a class="wikilink unresolved">'

        def image(name: str, description: str) -> str:
            return self._image(name, description, note)

        parser = new_parser(image=image, breaks=True).use(obsidian_plugin, wikilink, self._citation_key)
        parser.add_render_rule("link_open", markdown_link)
        is_allowed = parser.validateLink
        parser.validateLink = lambda url: is_allowed(url) or bool(_PAPER_FILE.fullmatch(url))  # type: ignore[method-assign]
        return parser

    def properties_table(self, note: _NoteFile) -> str:
        rows = []
        for name, values in note.properties.items():
            shown = ", ".join(self._property_value(value, note.document) for value in values)
            rows.append(f"<tr><th>{html.escape(name)}</th><td>{shown}</td></tr>")
        return cleaned(f'<table class="properties">{"".join(rows)}</table>') if rows else ""

    def _property_value(self, value: str, note: Document) -> str:
        if _WEB_ADDRESS.fullmatch(value):
            return f"{outside_link(value)}{html.escape(value)}</a>"
        pieces = []
        position = 0
        for match in WIKILINK.finditer(value):
            pieces += [html.escape(value[position : match.start()]), self._link(Wikilink.parse(match["inside"]), note)]
            position = match.end()
        return "".join(pieces) + html.escape(value[position:])

    def _target(self, link: Wikilink, note: Document) -> Document | None:
        return self._library.linked_document(link.target, note) if link.target else note

    def _link(self, link: Wikilink, note: Document) -> str:
        label = html.escape(link.label)
        if target := self._target(link, note):
            return f"{_opening_tag(link, target)}{label}</a>"
        reason = html.escape(f"The library has nothing called “{link.target}”")
        return f'<span class="wikilink unresolved" title="{reason}">{label}</span>'

    def _citation_key(self, match: re.Match[str]) -> str:
        paper = self._library.papers_by_key([match["key"]]).get(match["key"])
        label = html.escape(match[0])
        return f"{_opening_tag(Wikilink(match['key']), paper)}{label}</a>" if paper else label

    def _image(self, name: str, description: str, note: Document) -> str:
        url = self._images.data_url(name, Path(note.source).parent)
        label = description or name
        return f'<img src="{url}" alt="{html.escape(label)}">' if url else unloaded_image(label)

    def _embed(self, link: Wikilink, note: Document) -> str:
        """The part of another note that the link names. Anything else, or a note that embeds itself, is a link."""
        if is_image(link.target):
            return self._image(link.target, "", note)
        target = self._target(link, note)
        text = self._embedded_text(link, target) if target else None
        if target is None or text is None:
            return self._link(link, note)
        self._embedding.append((target.doc_id, link.anchor))
        inner = self.parser(target).render(text)
        self._embedding.pop()
        return f'<div class="embed"><div class="embed-source">{self._link(link, note)}</div>{inner}</div>'

    def _embedded_text(self, link: Wikilink, target: Document) -> str | None:
        is_circular = (target.doc_id, link.anchor) in self._embedding
        if is_circular or len(self._embedding) > _MAX_DEPTH or not self._embeds_left:
            return None
        self._embeds_left -= 1
        note = _read(target)
        if note is None:
            return None
        text = part_at(self.parser(target), note.body, link.anchor) if link.anchor else note.body
        if text is None or len(text) > self._characters_left:
            return None
        self._characters_left -= len(text)
        return text


def _opening_tag(link: Wikilink, target: Document) -> str:
    """It has no `href`, since only the page knows the address of a place."""
    if link.page:
        place = f' data-page="{link.page}"'
    else:
        place = f' data-anchor="{html.escape(link.anchor)}"' if link.anchor else ""
    return f'<a class="wikilink" data-doc="{target.doc_id}"{place}>'
