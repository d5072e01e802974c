"""Links that open a document at a place."""

import os
from pathlib import Path
from urllib.parse import quote

from jarvis_core.documents import Document


def link_to(document: Document, source: str, page: int | None = None, section: str | None = None) -> str:
    if not os.path.isabs(source):
        return source
    if document.in_vault and source.lower().endswith(".md"):
        heading = f"#{section.rpartition(' > ')[2]}" if section else ""
        return f"obsidian://open?path={quote(source + heading, safe='')}"
    return Path(source).as_uri() + (f"#page={page}" if page else "")
