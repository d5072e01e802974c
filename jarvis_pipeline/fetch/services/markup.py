"""Titles and abstracts as services and reference managers mark them up."""

import html
import re

from jarvis_core.text import one_line

_HEADING = re.compile(r"<(jats:)?title>\s*(abstract|summary)\s*</(jats:)?title>", re.I)
_INLINE = re.compile(r"</?(?:jats:)?(?:i|b|em|strong|sub|sup|scp?|span|italic|bold|mml:\w+)\b[^<>]*>", re.I)
_BLOCK = re.compile(r"</?(?:jats:[\w-]+|p|br|div|h\d|sec|title)\b[^<>]*>", re.I)


def unmarked(text: str | None) -> str | None:
    """Only known tags go, since `p<0.05 and n>3` is not one."""
    return one_line(html.unescape(_BLOCK.sub(" ", _INLINE.sub("", _HEADING.sub("", text or ""))))) or None
