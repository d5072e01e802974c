"""Titles and abstracts as services and reference managers mark them up."""

import html
import html.entities
import re

from jarvis_core.text import one_line

_HEADING = re.compile(r"<(jats:)?title>\s*(abstract|summary)\s*</(jats:)?title>", re.I)
_INLINE = re.compile(r"</?(?:jats:)?(?:i|b|em|strong|sub|sup|scp?|span|italic|bold|mml:\w+)\b[^<>]*>", re.I)
_BLOCK = re.compile(r"</?(?:jats:[\w-]+|p|br|div|h\d|sec|title)\b[^<>]*>", re.I)
_TEX = re.compile(r"\$(?=\S)[^$]{1,120}(?<=\S)\$(?!\d)|\\(?:emph|text(?:it|bf|sc|rm))\{[^{}]*\}|\\[%&_#]")
_FLOATS = re.compile(r"(?:Graphical Abstract\s*)?O_(FIG|TBL)\b.*?C_\1", re.S | re.I)
_CODES = re.compile(r"[OC]_(?:LI|ST_ABS|TEXTBOX|SCPLOW|SCPCAP|QD)")
_SECTIONS = (
    "abstract|aims?|author summary|availability(?: and implementation)?|background|conclusions?|contacts?|design|"
    "discussion|findings|funding|highlights|importance|interpretation|introduction|methods?|"
    "motivation|objectives?|outcomes|participants|purpose|results|setting|significance(?: statement)?|"
    "summary(?: sentence)?"
)
_GLUED_HEADING = re.compile(
    rf"^((?i:(?:\w+(?: and |, | & | |/)){{0,3}}(?:{_SECTIONS})))(?=[A-Z][^A-Z]|(?<=[a-z])[A-Z0-9])", re.M
)


def unmarked(text: str | None) -> str | None:
    """Only known tags go, since `p<0.05 and n>3` is not one."""
    return one_line(html.unescape(_BLOCK.sub(" ", _INLINE.sub("", _HEADING.sub("", text or ""))))) or None


def plain_abstract(text: str | None) -> str | None:
    """bioRxiv glues headings to their paragraphs, spells Greek in braces, and leaves its typesetter's codes in."""
    text = _CODES.sub(lambda code: ": " if code[0].startswith("C_ST_ABS") else " ", _FLOATS.sub(" ", text or ""))
    text = _GLUED_HEADING.sub(r"\1: ", text.replace("\\n\\n", "\n\n"))
    return unmarked(re.sub(r"\{(\w+)\}|\[(&\w+;)\]", _symbol, text))


def _symbol(found: re.Match[str]) -> str:
    return found[2] or html.entities.html5.get(f"{found[1]};" if len(found[1]) > 1 else "", found[0])


def without_tex(text: str | None) -> str | None:
    """arXiv's abstracts are text with bits of TeX. Only those are converted, since `%` or `$5` elsewhere is no TeX."""
    from pylatexenc.latex2text import LatexNodes2Text

    return text and one_line(_TEX.sub(lambda found: LatexNodes2Text().latex_to_text(found[0]) or found[0], text))
