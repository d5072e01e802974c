"""A row of Zotero's `itemAnnotations` as an annotation."""

import json
import re
from typing import Any

from jarvis_pipeline.fetch.services.markup import unformatted
from jarvis_pipeline.store.records import Annotation

_PDF_SUBTYPES = {1: "Highlight", 2: "Text", 3: "Square", 4: "Ink", 5: "Underline", 6: "FreeText"}


def annotation_of(row: dict[str, Any], path: str, tags: list[str]) -> Annotation:
    offset = re.fullmatch(r"\d+\|(\d+)\|\d+", row.get("sortIndex") or "")
    color = re.fullmatch(r"#[0-9a-f]{6}", (row.get("color") or "").lower())
    return Annotation(
        file=path,
        page=_page(row["position"]),
        type=_PDF_SUBTYPES.get(row["type"], "Text"),
        text=unformatted(row["text"]),
        comment=unformatted(row["comment"]),
        order=int(offset[1]) if offset else 0,
        color=color[0] if color else None,
        tags=tags,
    )


def _page(position: str) -> int | None:
    """The page number in an annotation's position. A mark in an e-book or a snapshot has none."""
    try:
        return int(json.loads(position)["pageIndex"]) + 1
    except (ValueError, KeyError, TypeError):
        return None
