"""`check`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from jarvis_core.errors import JarvisError, UnreadableError
from jarvis_core.model.pages import page_name
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.text.strings import counted, one_line
from jarvis_query.cli.styles import bold, dim
from jarvis_query.library import Library

MAX_MB = 10


def check(file: Annotated[Path, typer.Argument(help="A Markdown or LaTeX draft.")], as_json: AsJson = False) -> None:
    """Show the closest passage for each cited sentence, and flag what the cited paper does not bear out."""
    from jarvis_core.text.notes import decode

    if file.stat().st_size > MAX_MB * 2**20:
        raise JarvisError(f"{file} is larger than {MAX_MB} MB. Check sentence chapter at a time.")
    try:
        text, warnings = decode(file.read_bytes())
    except UnreadableError as error:
        raise JarvisError(f"{file}: {error}") from error
    for warning in warnings:
        warn(f"{file}: {warning}")
    checked = Library.open().check(text, latex=file.suffix.lower() in (".tex", ".ltx"))
    if as_json:
        return print_json(checked)
    for sentence in checked:
        print(f"{bold(f'line {sentence.line}')}  {'FLAGGED' if sentence.flags else '✓'}  {sentence.sentence}")
        for flag in sentence.flags:
            say(f"    ! {flag.message}")
        for found in sentence.evidence:
            place = f"{found.key}, {page_name(found.page, found.page_label)}" if found.page else found.key
            passage = textwrap.shorten(one_line(found.text or found.holds), 400, placeholder="…")
            print("    " + dim(f"{place}: {passage}"))
    flagged = sum(bool(sentence.flags) for sentence in checked)
    return warn(f"{counted(len(checked), 'cited sentence')}, {flagged} flagged. This checks wording, not meaning.")
