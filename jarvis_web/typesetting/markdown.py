"""Translating Markdown to LaTeX with pandoc, and tracing a line of that LaTeX back to the Markdown."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from jarvis_web.typesetting.problems import Place, Problem, Sources, error, warning, without_comments
from jarvis_web.typesetting.sandbox import Sandbox

GENERATED = "jarvis-markdown.tex"
ALL_BIBLIOGRAPHIES = "jarvis-all"
"""The name that stands for every .bib file of the draft."""
NO_IMAGE = "jarvis-no-image"
_TREE = "jarvis-markdown.json"
# Citations go through BibTeX, so that TeX is the one program that opens files.
_WRITER_OPTIONS = (
    "--from=json",
    "--to=latex",
    "--sandbox",
    "--standalone",
    "--natbib",
    "--wrap=preserve",
    "--variable=geometry:margin=2.5cm",
    "--variable=natbiboptions:round",
)
_RULE_HEIGHTS = {"Strikeout": ".5ex", "Underline": "-.5ex"}
_TOKEN = re.compile(r"\\[A-Za-z]+|[^\W_]+|[$&^_]")
_Node = dict[str, Any]


@dataclass(frozen=True)
class Translation:
    latex: str | None
    problems: list[Problem]


def translate(sandbox: Sandbox, sources: Sources, images: list[str]) -> Translation:
    """Translate the main file. pandoc's tree is adjusted between reading and writing."""
    read = sandbox.run("pandoc", "--from=markdown", "--to=json", "--sandbox", f"./{sources.main}")
    if read.status:
        return Translation(None, [_pandoc_error(read.stderr, sources)])
    missing: list[str] = []
    tree = json.loads(read.stdout, object_hook=lambda node: _adjusted(node, images, missing))
    tree["meta"].pop("bibliography", None)
    sandbox.write(_TREE, json.dumps(tree))
    cites = '"t":"Cite"' in read.stdout or re.search(r"\\(no)?cite", sources.texts[sources.main])
    bibliography = [f"--bibliography={ALL_BIBLIOGRAPHIES}.bib"] if cites else []
    written = sandbox.run("pandoc", *_WRITER_OPTIONS, *bibliography, _TREE)
    if written.status:
        return Translation(None, [_pandoc_error(written.stderr, sources)])
    return Translation(written.stdout, [missing_image(name, sources) for name in missing])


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
    """pandoc stops only at frontmatter. It gives the line where that begins, and then the line within it."""
    lines = [int(number) for number in re.findall(r"line (\d+)", stderr)]
    cause = " ".join(re.sub(r"(?s).*line \d+, column \d+\)?[:,]?", "", stderr).split())
    if "YAML" in stderr:
        message = f"The frontmatter is not valid YAML: {cause}. A value with a colon needs quotation marks."
        return error(message, Place(sources.main, sum(lines[:2]) + 1 if len(lines) > 1 else next(iter(lines), None)))
    if "--sandbox" in stderr:
        return error("This pandoc is too old. Install version 2.15 or later from https://pandoc.org.")
    return error(f"pandoc could not convert it: {cause}", Place(sources.main, next(iter(lines), None)))


def _adjusted(node: _Node, images: list[str], missing: list[str]) -> _Node:
    kind = node.get("t")
    if kind == "Image":
        target = node["c"][2]
        name = unquote(target[0]).removeprefix("./")
        if name not in images:
            missing.append(name)
        target[0] = name if name in images else NO_IMAGE
    elif isinstance(kind, str) and kind in _RULE_HEIGHTS:
        return {"t": "Span", "c": [["", [], []], _ruled(node["c"], _RULE_HEIGHTS[kind])]}
    return node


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
