"""Showing an answer while it is written: rendered on a terminal, and as plain Markdown in a pipe."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich.console import Console, ConsoleOptions, RenderResult
from rich.live import Live
from rich.markdown import Markdown
from rich.segment import Segment
from rich.spinner import Spinner
from rich.text import Text

from jarvis_core.process.commands import say, warn
from jarvis_core.text.strings import one_line
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.conversation import Turn
from jarvis_query.cli.styles import dim, in_colour
from jarvis_query.evidence.citations import Citation


class _Tail:
    """The last screenful of an answer, since a live display cannot redraw what has scrolled away."""

    text = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        # The terminal's own ^C must not wrap, or the line above it would stay.
        narrower = options.update_width(max(options.max_width - 3, 10))
        for line in console.render_lines(_rendered(self.text), narrower, pad=False)[-max(console.height - 3, 1) :]:
            yield from (*line, Segment.line())


class Screen:
    def __init__(self, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self._shown = ""
        self._console = Console(highlight=False) if sys.stdout.isatty() and not quiet else None

    @contextmanager
    def watching(self) -> Iterator[Watcher]:
        if not self._console:
            try:
                yield Watcher(self._pipe, warn)
            except BaseException:
                if self._shown:
                    print()
                raise
            return
        tail = _Tail()
        console = self._console
        with Live(Spinner("dots"), console=console, transient=True, refresh_per_second=10) as live:

            def show(text: str) -> None:
                tail.text = text
                live.update(tail if text else Spinner("dots"))

            yield Watcher(show, lambda activity: console.print(Text(f"· {activity}", "dim")))

    def finish(self, turn: Turn) -> None:
        if self._console:
            self._console.print(_rendered(turn.answer or ""))
        elif not self._quiet:
            # The marks of doubt come too late for a pipe. The list of sources has them.
            self._pipe(re.sub(r"(?<=\[P)(\d+)\?(?=\])", r"\1", turn.answer or ""))
            say()
        if turn.citations and not self._quiet:
            say()
            print_sources(turn)
        for notice in turn.notices:
            warn(notice)

    def _pipe(self, text: str) -> None:
        if not self._quiet and len(text) > len(self._shown):
            print(text[len(self._shown) :], end="", flush=True)
            self._shown = text


def print_sources(turn: Turn, *, whole: bool = False) -> None:
    for citation in turn.citations:
        print(f"[{citation.id}] {one_line(citation.place)}: {_verdict(citation)}")
        if whole:
            say(f"    {one_line(citation.text)}")
        print(f"    {dim(citation.link)}")


def _verdict(citation: Citation) -> str:
    if citation.verified:
        words, colour = "✓", "green"
    elif citation.missing:
        difference = f". {citation.reason}" if citation.verdict == "differs" else ""
        words, colour = f"NOT VERIFIED, the passage lacks {', '.join(citation.missing)}{difference}", "red"
    else:
        words, colour = f"NOT VERIFIED. {citation.reason}", "yellow"
    return typer.style(one_line(words), fg=colour) if in_colour() else one_line(words)


def _rendered(text: str) -> Markdown:
    return Markdown(text, hyperlinks=False)
