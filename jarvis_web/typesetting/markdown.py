"""Translating Markdown to LaTeX with pandoc, and tracing a line of that LaTeX back to the Markdown."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from jarvis_core.lists import distinct
from jarvis_core.text.strings import composed
from jarvis_web.typesetting.problems import Place, Problem, Sources, error, warning, without_comments
from jarvis_web.typesetting.sandbox import Sandbox

GENERATED = "jarvis-markdown.tex"
ALL_BIBLIOGRAPHIES = "jarvis-all"
"""The name that stands for every .bib file of the draft."""
NO_IMAGE = "jarvis-no-image"
_TREE = "jarvis-markdown.json"
# As in the preview, a list, heading or quotation needs no blank line before it, and `\(…\)` is maths.
_DIALECT = (
    "markdown+lists_without_preceding_blankline-blank_before_header-blank_before_blockquote"
    "+tex_math_single_backslash-example_lists"
)
# Citations go through BibTeX, so that TeX is the one program that opens files.
_WRITER_OPTIONS = (
    "--from=json",
    "--to=latex",
    "--sandbox",
    "--standalone",
    "--natbib",
    "--wrap=preserve",
)
_DEFAULTS = {"geometry": "margin=2.5cm", "natbiboptions": "round"}
"""What the frontmatter is taken to say, unless it sets these itself."""
_RULE_HEIGHTS = {"Strikeout": ".5ex", "Underline": "-.5ex"}
_TOKEN = re.compile(r"\\[A-Za-z]+|[^\W_]+|[$&^_]")
_DISPLAY_ENVIRONMENT = re.compile(r"\s*\\begin\{(?:equation|align|alignat|flalign|gather|multline|eqnarray)\*?\}")
_HTML_TAG = re.compile(r"<[A-Za-z][^\s/>]*")
_Node = dict[str, Any]


@dataclass(frozen=True)
class Translation:
    latex: str | None
    problems: list[Problem]


def translate(sandbox: Sandbox, sources: Sources, images: list[str]) -> Translation:
    """Translate the main file. pandoc's tree is adjusted between reading and writing."""
    read = sandbox.run("pandoc", f"--from={_DIALECT}", "--to=json", "--sandbox", f"./{sources.main}")
    if read.status:
        return Translation(None, [_pandoc_error(read.stderr, sources)])
    adjuster = _Adjuster(images)
    tree = json.loads(read.stdout, object_hook=adjuster.adjusted)
    tree["meta"].pop("bibliography", None)
    for name, value in _DEFAULTS.items():
        tree["meta"].setdefault(name, {"t": "MetaString", "c": value})
    tree["blocks"].append({"t": "RawBlock", "c": ["latex", "\\JarvisPlaceFigures"]})
    sandbox.write(_TREE, json.dumps(tree))
    cites = '"t":"Cite"' in read.stdout or re.search(r"\\(no)?cite", sources.texts[sources.main])
    bibliography = [f"--bibliography={ALL_BIBLIOGRAPHIES}.bib"] if cites else []
    written = sandbox.run("pandoc", *_WRITER_OPTIONS, *bibliography, _TREE)
    if written.status:
        return Translation(None, [_pandoc_error(written.stderr, sources)])
    problems = [missing_image(name, sources) for name in adjuster.missing_images]
    problems += [_left_out_html(tag, sources) for tag in distinct(adjuster.html_tags)]
    return Translation(written.stdout, problems)


def missing_image(name: str, sources: Sources) -> Problem:
    if "://" in name:
        advice = "Images are not downloaded. Save it, and add it to the draft."
    else:
        advice = "Add it to the draft as PNG, JPEG or PDF, and name it without a folder."
    written = re.escape(name).replace(r"\ ", "(?: |%20)")
    return warning(f"The image `{name}` is not in the draft. {advice}", sources.first(rf"[{{(<:] *{written}"))


def markdown_line(sources: Sources, latex: str, number: int) -> int | None:
    """The line of the Markdown that is most like this line of its translation, which keeps the line breaks."""
    generated = latex.split("\n")
    source = without_comments(sources.main, sources.texts[sources.main]).split("\n")
    tokens_by_line = [set(_TOKEN.findall(line)) for line in source]
    known = set().union(*tokens_by_line)
    # A line that pandoc wrote alone, such as the end of an environment, belongs to what stands before it.
    for index in reversed(range(min(number, len(generated)))):
        wanted = set(_TOKEN.findall(generated[index])) & known
        if wanted:
            likeness = [len(wanted & tokens) / len(wanted | tokens) for tokens in tokens_by_line]
            most = max(likeness)
            best = [line for line, value in enumerate(likeness, 1) if value == most]
            repeats = generated[:index].count(generated[index])
            return best[min(repeats, len(best) - 1)]
    return None


def _pandoc_error(stderr: str, sources: Sources) -> Problem:
    """In practice pandoc stops only at frontmatter. The last line that it names counts from the opening `---`."""
    lines = [int(number) for number in re.findall(r"line (\d+)", stderr)]
    cause = " ".join(re.sub(r"(?s).*line \d+, column \d+\)?[:,]?", "", stderr).split())
    if "YAML" in stderr or "Error in $" in stderr:
        message = f"The frontmatter is not valid YAML: {cause}. Put a value with a colon or a brace in quotation marks."
        opening = lines[0] if len(lines) > 1 else sources.first(r"^---[ \t]*$").line
        return error(message, Place(sources.main, opening + lines[-1] if opening and lines else opening))
    if "--sandbox" in stderr:
        return error("This pandoc is too old. Install version 2.15 or later from https://pandoc.org.")
    return error(f"pandoc could not convert it: {cause}", Place(sources.main, next(iter(lines), None)))


def _left_out_html(tag: str, sources: Sources) -> Problem:
    message = f"The PDF leaves out the HTML tag `{tag}>`. Use Markdown for it, or write `\\<` if it is text."
    return warning(message, sources.first(re.escape(tag)))


class _Adjuster:
    """Changes the nodes of pandoc's tree that would stop TeX, and notes those that the PDF cannot show."""

    def __init__(self, images: list[str]) -> None:
        self._images = {composed(name): name for name in images}
        self.missing_images: list[str] = []
        self.html_tags: list[str] = []

    def adjusted(self, node: _Node) -> _Node:
        match node:
            case {"t": "Image", "c": [_, _, target]}:
                target[0] = self._image_file(unquote(target[0]).removeprefix("./"))
            case {"t": "Strikeout" | "Underline" as kind, "c": inlines}:
                return {"t": "Span", "c": [["", [], []], _ruled(inlines, _RULE_HEIGHTS[kind])]}
            case {"t": "Math", "c": [{"t": "DisplayMath"}, latex]} if _DISPLAY_ENVIRONMENT.match(latex):
                # Obsidian and Jupyter want `$$` around these, and LaTeX refuses it.
                return _raw(latex.strip())
            case {"t": "RawInline" | "RawBlock", "c": ["html", markup]}:
                if tag := _HTML_TAG.match(markup):
                    self.html_tags.append(tag[0])
        return node

    def _image_file(self, name: str) -> str:
        if name not in self._images:
            self.missing_images.append(name)
        return self._images.get(name, NO_IMAGE)


def _ruled(inlines: list[_Node], height: str) -> list[_Node]:
    """The inlines with a rule over each word and space, so that lines still break between words."""
    ruled = []
    for inline in inlines:
        kind = inline["t"]
        if kind in ("Space", "SoftBreak"):
            line_end = "%\n" if kind == "SoftBreak" else ""
            ruled.append(_raw(f"\\JarvisRuledSpace{{{height}}}{line_end}"))
        elif kind in ("Emph", "Strong", "SmallCaps"):
            ruled.append({"t": kind, "c": _ruled(inline["c"], height)})
        elif kind in ("Quoted", "Span", "Link"):
            first, content, *rest = inline["c"]
            ruled.append({"t": kind, "c": [first, _ruled(content, height), *rest]})
        elif kind in ("Str", "Code", "Math", "Cite", "Superscript", "Subscript"):
            ruled += [_raw(f"\\JarvisRuled{{{height}}}{{"), inline, _raw("}")]
        else:
            ruled.append(inline)
    return ruled


def _raw(latex: str) -> _Node:
    return {"t": "RawInline", "c": ["latex", latex]}
