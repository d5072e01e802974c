"""The LaTeX in a `.bib` field: as plain text for the library, and as LaTeX that `cite` can print again."""

import re
import unicodedata
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from jarvis_core.text.strings import one_line

# pylatexenc drops these commands, or gives a letter that only looks like the character.
_CHARACTERS = {
    "textless": "<",
    "textgreater": ">",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textasciicircum": "^",
    "textbar": "|",
    "textunderscore": "_",
}
_COMMANDS = get_default_latex_context_db()
_COMMANDS.add_context_category(
    "characters", macros=[MacroTextSpec(name, character) for name, character in _CHARACTERS.items()], prepend=True
)
_LATEX = LatexNodes2Text(_COMMANDS)
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_TOKEN = re.compile(
    rf"""(?P<address>\\(?:url|href|doi|path)\{{[^{{}}]*\}})
    |(?P<maths>\$\$(?:\\.|[^$\\])+\$\$|\$(?:\\.|[^$\\])+\$|\\\((?:(?!\\\().)*?\\\)|\\(?:ensuremath|ce){_GROUP})
    |\\.
    |(?P<special>[%&\#_^$])""",
    re.X,
)
# These read or write files, redefine TeX, or exist only under biblatex.
_NOT_PORTABLE = re.compile(
    r"\^\^|\\(?:input|include\w*|\w*input\w*|InputIfFileExists|open(?:in|out)|read|write|immediate|special|csname"
    r"|catcode|[egx]?def|let|(?:re)?newcommand|makeatletter|scantokens|directlua|pdf\w+|par|mkbib\w+|enquote)(?![A-Za-z])"
)
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|def)\*?\s*\{?\\([A-Za-z]+)")


@lru_cache(maxsize=4096)
def plain_text(latex: str) -> str:
    if "\\" in latex or "$" in latex:
        # Exporters leave `%` and `&` bare, where LaTeX would take a comment and a column.
        try:
            latex = _LATEX.latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex))
        except (IndexError, KeyError, AttributeError, ValueError, TypeError, RecursionError):
            latex = re.sub(r"\\[A-Za-z]+|[\\{}]", "", latex)
    else:
        latex = re.sub("[{}]", "", latex).replace("---", "—").replace("--", "–").replace("~", " ")
    return unicodedata.normalize("NFC", re.sub("ı(?=[\u0300-\u036f])", "i", one_line(latex)))


def portable_latex(latex: str, own_macros: frozenset[str]) -> str | None:
    """A field as it is written, with the special characters that an exporter left bare escaped.

    Returns None if it would not be safe in another file, or needs one of the macros that its own file defines.
    """
    latex = one_line(latex)
    if _NOT_PORTABLE.search(latex) or not own_macros.isdisjoint(re.findall(r"\\([A-Za-z]+)", latex)):
        return None
    # BibTeX counts a brace after a backslash, and TeX does not.
    unescaped = re.sub(r"\\.", "", latex)
    if unescaped.endswith("\\") or not (_is_balanced(latex) and _is_balanced(unescaped)):
        return None
    return _TOKEN.sub(_escaped_token, latex)


def macros_defined_in(preamble: str) -> frozenset[str]:
    return frozenset(_DEFINITION.findall(preamble))


def is_one_group(latex: str) -> bool:
    """Whether one pair of braces encloses the whole text."""
    return latex.startswith("{") and latex.endswith("}") and _is_balanced(latex[1:-1])


def _escaped_token(token: re.Match[str]) -> str:
    if token["maths"]:
        return re.sub(r"\\.|([%&#])", lambda found: f"\\{found[1]}" if found[1] else found[0], token[0])
    if token["special"]:
        return r"\textasciicircum{}" if token[0] == "^" else f"\\{token[0]}"
    return token[0]


def _is_balanced(text: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", text):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0
