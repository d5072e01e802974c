"""Mending the cells of a table that the layout model has written as pipe rows."""

import re

from jarvis_pipeline.convert.layout import unstyled
from jarvis_pipeline.convert.page_text.passages import Typist
from jarvis_pipeline.convert.printed.page import Line
from jarvis_pipeline.convert.printed.raised import LOWER, RAISE, typed

_PIECE = re.compile(r"(?:(?!<br>)[^|\n])+|(?P<line_break><br>)")
_SPELLING = re.compile(r"[\s^\ufffd_*]|ff[il]?|f[il]")
"""What may differ between the model's text of a line and ours. The model loses a bitmap font's ligatures."""


def mended_table(markdown: str, lines: list[Line], watermarks: list[Line], typist: Typist) -> str:
    """The table with each line of a cell as the page's spans give it, and without the letters of a watermark."""
    own = {_key(text): text for text in map(typist.line, lines) if "|" not in text}
    stamps = [line.text for line in watermarks if len(line.text) > 3 and line.size > 1.5 * lines[0].size]
    words = {word for line in lines for word in line.text.split()}

    def mended(piece: re.Match[str]) -> str:
        if piece["line_break"]:
            return " "
        marked = piece[0].replace("</sup><sup>", "").replace("<sup>", "\ue000").replace("</sup>", "\ue001")
        text = typed(unstyled(marked).replace("\ue000", RAISE).replace("\ue001", LOWER))
        if _key(text) and _key(text) in own:
            return own[_key(text)]
        return "" if text not in words and any(text in stamp for stamp in stamps) else text

    table = _PIECE.sub(mended, re.sub("\u00ad(?:<br>)?", "", markdown.strip()))
    return re.sub(r" (?=[ |])|(?<=\|) +", "", table)


def _key(text: str) -> str:
    return _SPELLING.sub("", text).replace("−", "-").replace("–", "-")
