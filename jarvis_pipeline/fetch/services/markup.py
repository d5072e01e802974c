"""Titles and abstracts as services and reference managers mark them up."""

import html
import html.entities
import re

from jarvis_core.text.strings import one_line

_HEADING = re.compile(r"<(jats:)?title>\s*(abstract|summary)\s*</(jats:)?title>", re.I)
# Every attribute must have a value, which is what tells `<b class="x">` from the middle of `a<b and c>d`.
_TAG_END = r"""(?:\s+[\w:.-]+\s*=\s*(?>"[^"<]*"|'[^'<]*'|[^\s<>]+))*\s*/?>"""
_INLINE = re.compile(rf"</?(?:jats:)?(?:i|b|em|strong|sub|sup|scp?|span|italic|bold|mml:[\w-]+){_TAG_END}", re.I)
_BLOCK = re.compile(rf"</?(?:jats:[\w-]+|p|br|div|h\d|sec|title){_TAG_END}", re.I)
# `html.unescape` alone also takes an entity with no semicolon, and so reads `&section=2` as `§ion=2`.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w+);")
_FORMATTED = re.compile(r"<(i|b|sub|sup)>((?:(?!<\1>).)*?)</\1>", re.S)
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
    untagged = _BLOCK.sub(" ", _INLINE.sub("", _HEADING.sub("", text or "")))
    return one_line(_ENTITY.sub(_character, untagged)) or None


def unformatted(text: str | None) -> str | None:
    """A Zotero highlight or comment is not HTML. It is as typed, apart from pairs of its editor's four tags."""
    text, pairs = text or "", 1
    while pairs:
        text, pairs = _FORMATTED.subn(r"\2", text)
    return one_line(text) or None


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[0][1] == "#" else html.entities.html5.get(entity[0][1:], entity[0])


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
