"""`status`, `why`, `sql` and `ledger`."""

from typing import TYPE_CHECKING, Annotated

import typer

from jarvis_core.home.paths import Home
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.text.strings import counted, one_line
from jarvis_query.library import Library

if TYPE_CHECKING:
    from jarvis_query.status import Status

_VALUES_SHOWN = 6


def status(as_json: AsJson = False) -> None:
    """Show what the library holds, what is waiting or stale, and the tags and frontmatter in use."""
    found = Library(Home.locate()).status()
    if as_json:
        return print_json(found)
    _print_summary(found)
    if found.properties:
        say("\nFrontmatter (`--json` has every value)")
    for key, values in found.properties.items():
        say(f"  {key}: {_listed(values, 30 if key in ('status', 'category', 'categories', 'type') else _VALUES_SHOWN)}")
    return None


def why(
    name: Annotated[str, typer.Argument(metavar="PATH|DOC|ID")],
    query: Annotated[str | None, typer.Argument(help="Also show how it ranks for this query.")] = None,
    as_json: AsJson = False,
) -> None:
    """Trace a file (skipped, failed, waiting, or ranked where) or a new paper (why the digest did not pick it)."""
    trace = Library(Home.locate()).why(name, query)
    if as_json:
        print_json(trace)
    else:
        say("\n".join(trace.reasons))


def sql(query: str, as_json: AsJson = False) -> None:
    """Run one SELECT on the snapshot's tables: documents, pages, chunks, highlights, references and more."""
    rows = Library(Home.locate()).sql(query)
    if as_json:
        return print_json(rows)
    cells = [list(map(_cell, rows[0]))] if rows else []
    cells += [list(map(_cell, record.values())) for record in rows]
    widths = [min(max(map(len, column)), 60) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    return None


def ledger(as_json: AsJson = False) -> None:
    """Show every call to a cloud model: when, where, why, and with which documents."""
    from jarvis_core.llm.ledger import Ledger

    calls = Ledger(Home.locate()).calls()
    if as_json:
        return print_json(calls)
    for call in calls:
        within = f" in {call.conversation}" if call.conversation else ""
        sent = counted(len(call.documents), "document")
        say(f"{call.at}  {call.model} at {call.host}  {call.purpose}{within}  {sent}")
        for document in call.documents:
            say(f"    {document.doc_id}  {document.title}")
        for notice in call.notices:
            say(f"    {notice}")
    if not calls:
        warn("No cloud model has been called.")
    return None


def _print_summary(status: "Status") -> None:
    _say_row("Library", f"{status.home}, published {status.published}")
    for source in status.sources:
        _say_row("Source", source)
    _say_row("Documents", f"{status.documents:,}: {_listed(status.kinds)}; {status.private:,} private")
    _say_row("State", _listed(status.states))
    _say_row("Chunks", f"{status.chunks:,}, of which {status.highlights:,} highlights")
    model = f" from {status.embed_model}" if status.embed_model else ""
    _say_row("Vectors", f"{status.vectors:,}{model}")
    requests = f"; {status.pending_requests} requests" if status.pending_requests else ""
    _say_row("Backlog", f"{status.backlog}{requests}")
    for stage, reason in status.stale.items():
        _say_row("Stale", f"{stage}: {reason}")
    if status.stale:
        _say_row("", "Run `jarvis backfill`.")
    for problem in status.problems:
        _say_row("Problem", problem)
    for notice in status.notices:
        _say_row("Privacy", notice)
    if status.tags:
        _say_row("Tags", _listed(status.tags, 40))


def _say_row(label: str, text: str) -> None:
    say(f"{label:<10} {text}")


def _cell(value: object) -> str:
    return "" if value is None else one_line(str(value))


def _listed(counts: dict[str, int], most: int = _VALUES_SHOWN) -> str:
    shown = []
    for name, count in list(counts.items())[:most]:
        short_name = name if len(name) <= 40 else name[:39] + "…"
        shown.append(f"{short_name} ({count:,})")
    if len(counts) > most:
        shown.append(f"and {len(counts) - most:,} more")
    return ", ".join(shown) or "none"
