"""Citation keys in a draft, written for pandoc or for LaTeX."""

import re

from jarvis_core.lists import distinct
from jarvis_core.text.notes import FENCED_CODE

_KEY = r"(?<![\w@./])@(?:\{([^{}\s]+)\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))"
_COMMAND = (
    r"\\(?!nocite|citestyle|setcitestyle)[A-Za-z]{0,30}[cC]ite[A-Za-z]{0,30}\*?"
    r"(?:\s*\[[^\[\]]*\]){0,2}\s*\{(?P<keys>[^{}]*)\}"
)
# A bare @name is as often a handle as a citation, so it counts only if it has a digit, as nearly every key does.
CITATION = re.compile(rf"{_COMMAND}|\[[^\[\]@]{{0,200}}{_KEY}[^\[\]]{{0,500}}\](?!\()|(?=@[\w:-]*\d){_KEY}")
# The search for a comment's end gives up at the next opening, or each unclosed one would read the rest of the text.
_NOT_MARKDOWN_PROSE = re.compile(
    rf"\A---\n(?s:.*?)\n---$|{FENCED_CODE}|`[^`\n]+`|<!--(?s:(?!<!--).)*?-->|%%(?s:.*?)%%", re.M
)
_NOT_LATEX_PROSE = re.compile(
    r"\A(?s:.*?)\\begin\{document\}|(?<!\\)%.*\n?"
    r"|\\begin\{(verbatim|comment|lstlisting)\}(?s:(?!\\begin\{\1\}).)*?\\end\{\1\}"
    r"|\\(?:label|(?:eq|auto|c|C|page)?ref|begin|end|includegraphics|(?:sub)*section)\*?(?:\[[^\[\]]*\])?\{[^{}]*\}"
)


def prose_of(text: str, *, latex: bool) -> str:
    """The text with code, comments and the like blanked, and every offset as it was."""
    return (_NOT_LATEX_PROSE if latex else _NOT_MARKDOWN_PROSE).sub(lambda found: " " * len(found[0]), text)


def keys_in(citation: re.Match[str]) -> list[str]:
    if citation["keys"] is not None:
        return [key.strip() for key in citation["keys"].split(",") if key.strip()]
    # pandoc-crossref's labels have the form of keys.
    found = (braced or plain for braced, plain in re.findall(_KEY, citation[0]))
    return [key for key in found if not re.match(r"(fig|tbl|eq|sec|lst):", key, re.I)]


def cited_keys(text: str, *, latex: bool) -> list[str]:
    citations = CITATION.finditer(prose_of(text, latex=latex))
    return distinct(key for citation in citations for key in keys_in(citation))
