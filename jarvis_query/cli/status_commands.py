"""`status`, `why`, `sql` and `ledger`."""

from typing import Annotated

import typer

from jarvis_core.home.paths import Home
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import counted, one_line
from jarvis_query.search.engine import Engine
from jarvis_query.search.why import trace
from jarvis_query.sql import run_sql
from jarvis_query.status import Counts, library_status

_VALUES_SHOWN = 6


def status(as_json: AsJson = False) -> None:
    """Show what the library holds, what is waiting or stale, and the tags and frontmatter in use."""
    home = Home.locate()
    found = library_status(home, Snapshot.current(home))
    if as_json:
        return print_json(found)
    lines = [
        ("Library", f"{found.home}, published {found.published}"),
        *(("Source", source) for source in found.sources),
        ("Documents", f"{found.documents:,}: {_listed(found.kinds)}; {found.private:,} private"),
        ("State", _listed(found.states)),
        ("Chunks", f"{found.chunks:,}, of which {found.highlights:,} highlights"),
        ("Vectors", f"{found.vectors:,}" + f" from {found.embed_model}" * bool(found.embed_model)),
        ("Backlog", f"{found.backlog}" + f"; {found.pending_requests} requests" * bool(found.pending_requests)),
        *(("Stale", f"{stage}: {reason}") for stage, reason in found.stale.items()),
        *([("", "Run `jarvis-pipeline backfill`.")] if found.stale else []),
        *(("Problem", problem) for problem in found.problems),
        *(("Privacy", notice) for notice in found.notices),
        *([("Tags", _listed(found.tags, 40))] if found.tags else []),
    ]
    for label, text in lines:
        say(f"{label:<10} {text}")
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
    """Trace a file (skipped, failed, waiting, or ranked where) or a preprint (why the digest did not pick it)."""
    from jarvis_query.search.why_not_picked import trace_preprint

    home = Home.locate()
    found = trace_preprint(home, name, query) or trace(Snapshot.current(home), Engine(load_settings(home)), name, query)
    print_json(found) if as_json else say("\n".join(found.reasons))


def sql(query: str, as_json: AsJson = False) -> None:
    """Run one SELECT on the snapshot's tables: documents, pages, chunks and highlights."""
    rows = run_sql(Snapshot.current(Home.locate()), query)
    if as_json:
        return print_json(rows)
    cells = [
        [one_line("" if value is None else str(value)) for value in row]
        for row in (*rows[:1], *(r.values() for r in rows))
    ]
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
        within = f" in {call.conversation}" * bool(call.conversation)
        sent = counted(len(call.documents), "document")
        say(f"{call.at}  {call.model} at {call.host}  {call.purpose}{within}  {sent}")
        for line in (*(f"{one.doc_id}  {one.title}" for one in call.documents), *call.notices):
            say(f"    {line}")
    return None if calls else warn("No cloud model has been called.")


def _listed(counts: Counts, most: int = _VALUES_SHOWN) -> str:
    shown = [
        f"{name if len(name) <= 40 else name[:39] + '…'} ({count:,})" for name, count in list(counts.items())[:most]
    ]
    return ", ".join(shown + [f"and {len(counts) - most:,} more"] * (len(counts) > most)) or "none"
