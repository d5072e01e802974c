"""Markdown from notes, drafts and models as HTML that runs nothing and loads nothing."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.texmath import texmath_plugin

_TEXT_TAGS = (
    "a blockquote br button code div em h2 h3 h4 h5 h6 hr li ol p pre s span strong table tbody td th thead tr ul"
)
_MATH_TAGS = (
    "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd "
    "mtext mtr munder munderover"
)
_MATH_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "width"}
_CLEANER = nh3.Cleaner(
    tags={*_TEXT_TAGS.split(), *_MATH_TAGS.split()},
    attributes={"*": {"class", "data-line"}, "a": {"href"}, "ol": {"start"}, "button": {"data-cite", "aria-label"}}
    | dict.fromkeys(_MATH_TAGS.split(), _MATH_ATTRIBUTES),
    set_tag_attribute_values={"a": {"target": "_blank"}, "pre": {"tabindex": "0"}},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
)
_CITATION = re.compile(r"\[P(\d+)(\?)?\]([.,;:)]*)")

TextRewriter = Callable[[str], str]
"""A function that takes a run of escaped text, and returns the HTML to show for it."""


def render(markdown: str, *, inline: TextRewriter = str, marked: range = range(0), breaks: bool = False) -> str:
    """Safe HTML in which each block carries its source line. Blocks on the `marked` lines get the class `marked`."""
    parser = _parser(inline, breaks=breaks)
    tokens = parser.parse(markdown)
    for token in tokens:
        # The page has the only first-level heading.
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        if token.map and token.level == 0:
            first_line, end_line = token.map
            token.attrSet("data-line", str(first_line))
            if first_line < marked.stop and marked.start < end_line:
                token.attrJoin("class", "marked")
    return _CLEANER.clean(parser.renderer.render(tokens, parser.options, {}))


def with_citations(text: str) -> str:
    """The escaped text with a button for each citation such as `[P3]`, or `[P3?]` if it was not verified."""

    def button(match: re.Match[str]) -> str:
        number, doubted, punctuation = match.groups()
        state = "doubted" if doubted else "verified"
        label = f"Passage {number}, not verified" if doubted else f"Passage {number}, verified"
        chip = f'<button class="cite {state}" data-cite="P{number}" aria-label="{label}">{number}</button>'
        return f'<span class="unbroken">{chip}{punctuation}</span>'

    return _CITATION.sub(button, text)


def with_pending_citations(text: str) -> str:
    """The escaped text of an unfinished answer, with a plain number for each citation, since none is checked yet."""

    def label(match: re.Match[str]) -> str:
        number, _, punctuation = match.groups()
        return f'<span class="cite">{number}</span>{punctuation}'

    return _CITATION.sub(label, text)


def _parser(inline: TextRewriter, *, breaks: bool) -> MarkdownIt:
    def text(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        return inline(html.escape(tokens[index].content))

    def image(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        return f'<span class="unloaded">[image: {html.escape(tokens[index].content)}]</span>'

    def maths(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        display = "inline" if tokens[index].type == "math_inline" else "block"
        return _mathml(tokens[index].content, display)

    parser = MarkdownIt("js-default", {"breaks": breaks}).use(front_matter_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.use(texmath_plugin, delimiters="brackets")
    parser.add_render_rule("text", text)
    parser.add_render_rule("image", image)
    for name in ("math_inline", "math_inline_double", "math_block", "math_block_label", "math_block_eqno"):
        parser.add_render_rule(name, maths)
    return parser


def _mathml(latex: str, display: str) -> str:
    """The formula as MathML, or as code if it cannot be converted."""
    try:
        mathml = convert(latex, display=display)
        # The converter copies `\text{…}` unescaped, so its output is cleaned by itself, with no tag but maths.
        return nh3.clean(mathml, tags=set(_MATH_TAGS.split()), attributes={"*": _MATH_ATTRIBUTES})
    except Exception:  # The converter has a class for each fault, and no common base.
        return f"<code>{html.escape(latex)}</code>"
