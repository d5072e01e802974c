"""A search result as the page draws it."""

import html
import re
from itertools import groupby
from typing import Any

from jarvis_core.text.strings import one_line
from jarvis_query.search.hits import Hit
from jarvis_query.search.snippets import marked, snippet

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HEADER_RULE = re.compile(r"[|:\s]*-[-|:\s]*")


def hit_json(hit: Hit, keywords: list[str]) -> dict[str, Any]:
    """The hit, with `snippet` as HTML in which the keywords are marked, and `passage` as the text to find."""
    shown = (
        _sentences_and_rows(hit.snippet, keywords)
        if hit.snippet
        else _marked(snippet(hit.text, keywords, str), keywords)
    )
    return vars(hit) | {"snippet": shown, "passage": hit.snippet or hit.text}


def _sentences_and_rows(text: str, keywords: list[str]) -> str:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    blocks = []
    for is_table, run in groupby(lines, key=_is_row):
        block = list(run)
        blocks.append(_table(block, keywords) if is_table else _marked(" ".join(block), keywords))
    return "".join(blocks)


def _is_row(line: str) -> bool:
    return line.startswith("|") and line.endswith("|")


def _table(lines: list[str], keywords: list[str]) -> str:
    rows = [line for line in lines if not _HEADER_RULE.fullmatch(line)]
    return "<table>" + "".join(_row(row, keywords) for row in rows) + "</table>"


def _row(line: str, keywords: list[str]) -> str:
    cells = [cell.replace("\\|", "|") for cell in _CELL_BORDER.split(line)[1:-1]]
    return "<tr>" + "".join(f"<td>{_marked(cell, keywords)}</td>" for cell in cells) + "</tr>"


def _marked(text: str, keywords: list[str]) -> str:
    # Control characters stand in for the tags until the text is escaped. `one_line` has removed any of the text's own.
    escaped = html.escape(marked(one_line(text), keywords, "\x01{}\x02".format))
    return escaped.replace("\x01", "<mark>").replace("\x02", "</mark>")
