"""Fitting a passage to the terminal."""

import shutil
import sys
import textwrap

from jarvis_core.text.strings import one_line

_INDENT = "    "
_WIDEST = 110


def wrapped(passage: str) -> str:
    """The passage, indented. A table's rows keep a line each, and prose is wrapped unless it goes to a pipe."""
    has_rows = any(line.startswith("|") for line in passage.splitlines())
    lines = filter(None, map(one_line, passage.splitlines() if has_rows else [passage]))
    if not sys.stdout.isatty():
        return "\n".join(_INDENT + line for line in lines)
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    return "\n".join(textwrap.fill(line, width, initial_indent=_INDENT, subsequent_indent=_INDENT) for line in lines)
