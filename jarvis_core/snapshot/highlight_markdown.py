"""A highlight or comment as Markdown, with a link to its page."""

from jarvis_core.model.documents import Document
from jarvis_core.model.links import link_to
from jarvis_core.model.pages import page_name
from jarvis_core.snapshot.records import Highlight
from jarvis_core.text.markdown import escaped

_ZOTERO_COLORS = {
    "#ffd400": "yellow",
    "#ff6666": "red",
    "#5fb236": "green",
    "#2ea8e5": "blue",
    "#a28ae5": "purple",
    "#e56eee": "magenta",
    "#f19837": "orange",
    "#aaaaaa": "grey",
}


def highlight_paragraphs(highlight: Highlight, document: Document) -> list[str]:
    place = f"([{_label(highlight)}](<{link_to(document, highlight.source, highlight.page)}>))"
    quote = escaped(highlight.text or "")
    comment = escaped(highlight.comment or "")
    if quote and highlight.type == "StrikeOut":
        quote = f"~~{quote}~~"
    paragraphs = [f"> {quote} {place}", comment] if quote else [f"{comment} {place}".strip()]
    if highlight.tags:
        paragraphs.append(f"Tags: {escaped(', '.join(highlight.tags))}")
    return [paragraph for paragraph in paragraphs if paragraph]


def _label(highlight: Highlight) -> str:
    page = escaped(page_name(highlight.page, highlight.page_label))
    kind = {"Highlight": "", "StrikeOut": "struck out"}.get(highlight.type, highlight.type)
    color = highlight.color or ""
    return ", ".join(filter(None, (page, kind, _ZOTERO_COLORS.get(color, escaped(color))))) or "source"
