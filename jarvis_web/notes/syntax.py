"""What Obsidian adds to Markdown, as rules for the parser."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from jarvis_core.text.notes import CODE, as_labels
from jarvis_core.text.strings import squash
from jarvis_web.markdown_html import unlinked_footnotes_plugin

WIKILINK = re.compile(r"(?P<embed>!)?\[\[(?P<inside>[^\[\]\n]+)\]\]")
_COMMENT = re.compile(rf"{CODE}|%%(?s:.*?)%%", re.M)
_HIGHLIGHT = re.compile(r"==(?=\S)(?P<inside>[^\n]{1,2000}?)(?<=\S)==")
_TAG = re.compile(r"(?<!\S)#(?!\d+\b)[\w/-]+")
_CITATION_KEY = re.compile(r"(?<![\w.])@(?P<key>\w(?:[\w:.-]*\w)?)")
_BLOCK_ID = re.compile(r"(?:^|\s)(?P<id>\^[A-Za-z0-9-]+)\Z")
_CALLOUT = re.compile(r"\[!(?P<kind>[\w-]+)\][+-]? *(?P<title>.*)")
_TASK = re.compile(r"\[(?P<state>[ xX])\] ")

MatchWriter = Callable[[re.Match[str]], str]


@dataclass(frozen=True)
class Wikilink:
    target: str
    """Empty for a link within the same note."""
    fragment: str = ""
    """A heading, a `^block` or a PDF's `page=3`."""
    alias: str = ""

    @classmethod
    def parse(cls, inside: str) -> "Wikilink":
        address, _, alias = inside.replace("\\|", "|").partition("|")
        target, _, fragment = address.partition("#")
        return cls(target.strip(), fragment.strip(), alias.strip())

    @property
    def label(self) -> str:
        return self.alias or " > ".join(filter(None, (self.target, *self.fragment.split("#"))))

    @property
    def page(self) -> int | None:
        match = re.match(r"page=(\d{1,6})\b", self.fragment)
        return int(match[1]) if match else None

    @property
    def anchor(self) -> str:
        """The `data-place` of what it leads to, or "" for the top."""
        innermost = self.fragment.rpartition("#")[2]
        return innermost.lower() if innermost.startswith("^") else squash(innermost)


def without_comments(markdown: str) -> str:
    return _COMMENT.sub(lambda match: match["code"] or "", markdown)


def obsidian_plugin(parser: MarkdownIt, wikilink: MatchWriter, citation_key: MatchWriter) -> None:
    """The two writers give the HTML of a match of `WIKILINK`, and of an `@key`."""
    parser.use(unlinked_footnotes_plugin).use(gfm_autolink_plugin)
    _add_inline(parser, "wikilink", WIKILINK, wikilink)
    _add_inline(parser, "citation_key", _CITATION_KEY, citation_key)
    _add_inline(parser, "tag", _TAG, lambda match: f'<span class="tag">{html.escape(match[0])}</span>')
    _add_inline(parser, "highlight", _HIGHLIGHT, lambda match: f"<mark>{parser.renderInline(match['inside'])}</mark>")
    parser.core.ruler.before("inline", "obsidian_blocks", _label_blocks)


def _add_inline(parser: MarkdownIt, name: str, pattern: re.Pattern[str], write: MatchWriter) -> None:
    def rule(state: StateInline, silent: bool) -> bool:
        match = pattern.match(state.src, state.pos, state.posMax)
        if not match:
            return False
        if not silent:
            state.push(name, "", 0).meta["match"] = match
        state.pos = match.end()
        return True

    def render(_: Any, tokens: list[Token], index: int, *rest: Any) -> str:
        return write(tokens[index].meta["match"])

    parser.inline.ruler.before("link", name, rule)
    parser.add_render_rule(name, render)


def _label_blocks(state: StateCore) -> None:
    """Give headings and `^blocks` their places, and callouts and tasks their classes."""
    tokens = state.tokens
    for index, (opening, inline) in enumerate(pairwise(tokens)):
        if inline.type != "inline":
            continue
        container = tokens[index - 1] if index else opening
        if opening.type == "heading_open":
            opening.attrSet("data-place", squash(as_labels(inline.content)))
        elif block_id := _BLOCK_ID.search(inline.content):
            inline.content = inline.content[: block_id.start()]
            owner = container if container.type == "list_item_open" else opening
            owner.attrSet("data-place", block_id["id"].lower())
        if container.type == "blockquote_open":
            _label_callout(container, inline)
        elif container.type == "list_item_open":
            _label_task(container, inline)


def _label_callout(quote: Token, inline: Token) -> None:
    if callout := _CALLOUT.match(inline.content):
        quote.attrJoin("class", "callout")
        title = callout["title"].strip() or callout["kind"].capitalize()
        inline.content = f"**{title}**{inline.content[callout.end() :]}"


def _label_task(item: Token, inline: Token) -> None:
    if task := _TASK.match(inline.content):
        item.attrJoin("class", "task")
        box = "☐" if task["state"] == " " else "☑"
        inline.content = f"{box} {inline.content[task.end() :]}"


def part_at(parser: MarkdownIt, markdown: str, anchor: str) -> str | None:
    """The block, or the heading with all that is under it, whose place is `anchor`."""
    lines = markdown.split("\n")
    placed = [token for token in parser.parse(markdown) if token.map and "data-place" in token.attrs]
    found = next((token for token in placed if token.attrs["data-place"] == anchor), None)
    if not (found and found.map):
        return None
    start, end = found.map
    if found.type == "heading_open":
        peers = (token.map[0] for token in placed if token.map and "h1" <= token.tag <= found.tag)
        end = next((line for line in peers if line > start), len(lines))
    return "\n".join(lines[start:end]).strip()
