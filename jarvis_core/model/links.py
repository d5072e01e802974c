"""Links that open a document at a place."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from jarvis_core.model.documents import Document
from jarvis_core.text.strings import one_line, squash

_SEPARATOR = " > "
# A wikilink to a heading is shown with the separator in place of its `#`.
_HEADING_WITH_SEPARATOR = re.compile(r"^#{1,6} (.*[>#].*)", re.M)
# Obsidian gives these a meaning in links, and takes a space for them when it compares headings.
_LINK_SYNTAX = re.compile(r"[#|^:\\]|%%|\[\[|\]\]")


def link_to(document: Document, source: str, page: int | None = None, section: str | None = None) -> str:
    if not os.path.isabs(source):
        return source
    # Obsidian would take a `#` in the name for the start of a heading.
    if document.in_vault and source.lower().endswith(".md") and "#" not in os.path.basename(source):
        heading = one_line(_LINK_SYNTAX.sub(" ", _innermost_heading(source, section or "")))
        target = f"{source}#{heading}" if heading else source
        return f"obsidian://open?path={quote(target, safe='')}"
    uri = Path(source).as_uri()
    return f"{uri}#page={page}" if page else uri


def _innermost_heading(note: str, section: str) -> str:
    """The last heading of a section, which is its headings joined by ` > `.

    Only the note can tell whether `p > 0.05` is one heading or two, so it is read.
    """
    parts = section.split(_SEPARATOR)
    if len(parts) == 1:
        return section
    try:
        text = Path(note).read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return parts[-1]
    headings = {squash(heading) for heading in _HEADING_WITH_SEPARATOR.findall(text)}
    endings = (_SEPARATOR.join(parts[start:]) for start in range(len(parts) - 1))
    return next((ending for ending in endings if squash(ending) in headings), parts[-1])
