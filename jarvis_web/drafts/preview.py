"""A draft's file as it reads, while it is typed."""

import csv
import html
import io
import re
from collections.abc import Mapping

from mdit_py_plugins.front_matter import front_matter_plugin

from jarvis_core.model.documents import Document
from jarvis_core.text.names import authors_of
from jarvis_query.evidence.keys import CITATION, keys_in
from jarvis_web.drafts.own_entries import OwnEntry, short_byline
from jarvis_web.markdown_html import new_parser, to_html, unlinked_footnotes_plugin, unloaded_image

_MAX_TABLE_ROWS = 500
# A browser may break the line on either side of a button, which would leave a bracket or a full stop by itself.
_BUTTON_AND_PUNCTUATION = re.compile(r"\(?<button .*?</button>[.,;:)]*")


def preview(name: str, text: str, cited: Mapping[str, Document | OwnEntry]) -> str:
    """The file's text as HTML. `cited` has what its keys stand for."""

    def with_citations(escaped: str) -> str:
        labelled = CITATION.sub(lambda found: _citation(found, cited), escaped)
        return _BUTTON_AND_PUNCTUATION.sub(r'<span class="unbroken">\g<0></span>', labelled)

    if name.lower().endswith(".md"):
        parser = new_parser(with_citations, _image_place).use(front_matter_plugin).use(unlinked_footnotes_plugin)
        return to_html(parser, text)
    if name.lower().endswith(".csv") and len(text) < csv.field_size_limit():
        rows = list(csv.reader(io.StringIO(text, newline="")))[:_MAX_TABLE_ROWS]
        return f"<table>{''.join(map(_table_row, rows))}</table>"
    return f'<pre class="plain">{html.escape(text)}</pre>'


def author_and_year(paper: Document) -> str:
    """Such as `van der Meer et al. 2020`. It is empty for a paper with no author."""
    return short_byline([person.surname for person in authors_of(paper.authors, paper.people, [])], paper.year)


def _citation(found: re.Match[str], cited: Mapping[str, Document | OwnEntry]) -> str:
    """A citation with a label for each key, and with the words around its keys, such as `see` and `p. 3`."""
    labels = {key: _label(key, cited.get(key)) for key in keys_in(found)}
    if not labels:
        return found[0]
    if found[0].startswith("\\"):
        return f"({'; '.join(labels.values())})"
    keys = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    words = re.sub(rf"-?@\{{?({keys})\}}?", lambda written: labels[written[1]], found[0])
    return f"({words[1:-1]})" if words.startswith("[") else words


def _label(key: str, work: Document | OwnEntry | None) -> str:
    if not work:
        return f'<span class="unknown">@{key}?</span>'
    if isinstance(work, OwnEntry):
        return html.escape(work.by) or key
    label = html.escape(author_and_year(work) or key)
    return f'<button class="link" data-cite="{work.doc_id}">{label}</button>'


def _image_place(source: str, caption: str) -> str:
    """Where the page puts one of the draft's images, which it fetches with the token. No other image is loaded."""
    name = source.removeprefix("./")
    if ":" in name or name.startswith("//"):
        return unloaded_image(caption)
    return f'<span class="drafts-image" data-image="{html.escape(name)}">{html.escape(caption)}</span>'


def _table_row(cells: list[str]) -> str:
    return "<tr>" + "".join(f"<td>{html.escape(cell)}</td>" for cell in cells) + "</tr>"
