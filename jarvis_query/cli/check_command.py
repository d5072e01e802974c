"""`check`."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jarvis_core.errors import JarvisError, UnreadableError
from jarvis_core.model.pages import page_name
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.text.strings import counted, one_line
from jarvis_query.cli.styles import bold, dim, in_colour
from jarvis_query.library import Library

if TYPE_CHECKING:
    from jarvis_query.evidence.draft_check import CheckedSentence, OnProgress

MAX_MB = 10
_LONGEST_PASSAGE = 600
_SENTENCES_PER_LINE = 100


def check(file: Annotated[Path, typer.Argument(help="A Markdown or LaTeX draft.")], as_json: AsJson = False) -> None:
    """Compare each cited sentence with the paper that it cites: supported, differs or not found."""
    from jarvis_core.text.notes import decode

    if file.stat().st_size > MAX_MB * 2**20:
        raise JarvisError(f"{file} is larger than {MAX_MB} MB. Check one chapter at a time.")
    try:
        text, warnings = decode(file.read_bytes())
    except UnreadableError as error:
        raise JarvisError(f"{file}: {error}") from error
    for warning in warnings:
        warn(f"{file}: {warning}")
    with _progress() as on_progress:
        checked = Library.open().check(text, latex=file.suffix.lower() in (".tex", ".ltx"), on_progress=on_progress)
    if as_json:
        return print_json(checked)
    if not checked:
        return warn("0 cited sentences. Cite a paper as [@key] or \\cite{key}, with the key that `suggest` shows.")
    for sentence in checked:
        _print_sentence(sentence)
    flagged = sum(bool(sentence.flags) for sentence in checked)
    supported = sum(sentence.verdict == "supported" for sentence in checked)
    others = f"{supported:,} supported, {len(checked) - flagged - supported:,} not confirmed"
    counts = f"{counted(len(checked), 'cited sentence')}, {flagged:,} flagged, {others}"
    return warn(f"{counts}. This compares numbers and wording, not meaning.")


@contextmanager
def _progress() -> Iterator["OnProgress"]:
    """A bar on a terminal. Elsewhere a long check writes a line now and then."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    if not sys.stderr.isatty():
        yield _report_in_lines
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Checking", total=None)
        yield lambda done, total: display.update(task, completed=done, total=total)


def _report_in_lines(done: int, total: int) -> None:
    if done < total and done % _SENTENCES_PER_LINE == 0:
        warn(f"Checked {done:,} of {total:,} cited sentences.")


def _print_sentence(sentence: "CheckedSentence") -> None:
    if sentence.verdict == "supported":
        label, colour = "✓ supported", "green"
    elif sentence.flags:
        label, colour = f"FLAGGED, {sentence.verdict}", "red"
    else:
        label, colour = f"? {sentence.verdict}", "yellow"
    shown = typer.style(label, fg=colour) if in_colour() else label
    print(f"{bold(f'line {sentence.line}')}  {shown}  {sentence.sentence}")
    for flag in sentence.flags:
        say(f"    ! {flag.message}")
    if not sentence.flags:
        say(f"    {sentence.reason}")
    for found in sentence.evidence:
        place = f"{found.key}, {page_name(found.page, found.page_label)}" if found.page else found.key
        passage = textwrap.shorten(one_line(found.text or found.holds), _LONGEST_PASSAGE, placeholder="…")
        print("    " + dim(f"{place}: {passage}"))
