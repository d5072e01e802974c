"""Markdown from notes, drafts and models as HTML that runs nothing and loads nothing."""

import html
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.texmath import texmath_plugin

_TEXT_TAGS = (
    "a blockquote br button code div em h2 h3 h4 h5 h6 hr img li mark ol p pre s span strong sup table tbody td th "
    "thead tr ul"
)
_MATH_TAGS = (
    "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd "
    "mtext mtr munder munderover"
)
_MATH_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "width"}
_ATTRIBUTES = {
    "*": {"class", "data-line", "data-place"},
    "a": {"href", "target", "data-doc", "data-anchor", "data-page"},
    "button": {"data-cite", "data-verdict", "aria-label"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "span": {"title", "data-verdict", "data-image"},
}


def _without_loading(tag: str, attribute: str, value: str) -> str | None:
    """An image must carry its own bytes, and nothing else may."""
    if attribute not in ("href", "src"):
        return value
    is_inline_data = value.lstrip().lower().startswith("data:")
    return value if is_inline_data == (tag == "img") else None


_CLEANER = nh3.Cleaner(
    tags={*_TEXT_TAGS.split(), *_MATH_TAGS.split()},
    attributes=_ATTRIBUTES | dict.fromkeys(_MATH_TAGS.split(), _MATH_ATTRIBUTES),
    attribute_filter=_without_loading,
    set_tag_attribute_values={"pre": {"tabindex": "0"}},
    url_schemes={"http", "https", "mailto", "data"},
    url_relative="deny",
)

TextRewriter = Callable[[str], str]
"""A function that takes a run of escaped text, and returns the HTML to show for it."""

ImageWriter = Callable[[str, str], str]
"""A function that takes an image's source and its description, both unescaped, and returns the HTML to show for it."""


def render(markdown: str, *, inline: TextRewriter = str, marked: range = range(0), breaks: bool = False) -> str:
    """Safe HTML in which each block carries its source line. Blocks on the `marked` lines get the class `marked`."""
    return to_html(new_parser(inline, breaks=breaks).use(front_matter_plugin), markdown, marked)


def to_html(parser: MarkdownIt, markdown: str, marked: range = range(0)) -> str:
    """What `render` does, with a parser from `new_parser` that has been given rules of its own."""
    env: dict[str, Any] = {}
    tokens = parser.parse(markdown, env)
    for token in tokens:
        # The page has the only first-level heading.
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        if token.map and token.level == 0:
            first_line, end_line = token.map
            token.attrSet("data-line", str(first_line))
            if first_line < marked.stop and marked.start < end_line:
                token.attrJoin("class", "marked")
    return cleaned(parser.renderer.render(tokens, parser.options, env))


def cleaned(markup: str) -> str:
    return _CLEANER.clean(markup)


def unloaded_image(name: str) -> str:
    return f'<span class="unloaded">[image: {html.escape(name)}]</span>'


def outside_link(href: str) -> str:
    """The opening tag of a link that leaves the app."""
    return f'<a href="{html.escape(href)}" target="_blank">'


def new_parser(inline: TextRewriter = str, image: ImageWriter | None = None, *, breaks: bool = False) -> MarkdownIt:
    """A parser of Markdown with tables and maths, in which HTML stays text and no image is loaded."""

    def text(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        return inline(html.escape(tokens[index].content))

    def picture(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        token = tokens[index]
        return image(unquote(str(token.attrs["src"])), token.content) if image else unloaded_image(token.content)

    def link(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        return outside_link(str(tokens[index].attrs["href"]))

    def maths(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        display = "inline" if tokens[index].type == "math_inline" else "block"
        return _mathml(tokens[index].content, display)

    parser = MarkdownIt("js-default", {"breaks": breaks})
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.use(texmath_plugin, delimiters="brackets")
    parser.add_render_rule("text", text)
    parser.add_render_rule("image", picture)
    parser.add_render_rule("link_open", link)
    for name in ("math_inline", "math_inline_double", "math_block", "math_block_label", "math_block_eqno"):
        parser.add_render_rule(name, maths)
    return parser


def unlinked_footnotes_plugin(parser: MarkdownIt) -> None:
    """Footnotes with plain numbers. A link to one would replace the place that the page keeps after `#`."""

    def number(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        return f"<sup>{tokens[index].meta['id'] + 1}</sup>"

    parser.use(footnote_plugin)
    parser.add_render_rule("footnote_ref", number)
    parser.add_render_rule("footnote_anchor", lambda *_: "")


def _mathml(latex: str, display: str) -> str:
    """The formula as MathML, or as code if it cannot be converted."""
    try:
        mathml = convert(latex, display=display)
        # The converter copies `\text{…}` unescaped, so its output is cleaned by itself, with no tag but maths.
        return nh3.clean(mathml, tags=set(_MATH_TAGS.split()), attributes={"*": _MATH_ATTRIBUTES})
    except Exception:  # The converter has a class for each fault, and no common base.
        return f"<code>{html.escape(latex)}</code>"
