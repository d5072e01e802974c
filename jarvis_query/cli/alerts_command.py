"""`alerts`."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.text.strings import one_line
from jarvis_query.cli.styles import bold, dim
from jarvis_query.library import Library

if TYPE_CHECKING:
    from jarvis_core.model.alerts import Alert


def alerts(
    with_dismissed: Annotated[bool, typer.Option("--all", help="Also those that you have dismissed.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the papers that were retracted, corrected, revised or published, and the highlights that have changed."""
    library = Library.open().pinned()
    found = library.alerts(with_dismissed=with_dismissed)
    if as_json:
        print_json(found)
    else:
        for alert in found:
            _print_alert(alert)
        warn("`jarvis dismiss ID` takes an alert off this list." if found else "No alerts.")
    status = library.check_status()
    for line in (status.summary, *status.coverage.problems):
        warn(line)


def _print_alert(alert: "Alert") -> None:
    from jarvis_core.model.alerts import is_preprint_id

    marks = [alert.at[:10], f"id {alert.id}"]
    marks += ["private"] if alert.visibility == "private" else []
    marks += ["dismissed"] if alert.dismissed else []
    print(f"{bold(alert.kind.upper())}  {one_line(alert.title)}\n    {dim(' · '.join(marks))}")
    say(f"    {one_line(alert.message)}")
    if alert.identifier and alert.visibility == "public":
        is_version = is_preprint_id(alert.identifier)
        command = f"fetch-latest {alert.doc_id}" if is_version else f"add {shlex.quote(alert.identifier)}"
        say(f"    To get it: jarvis {command}")
    say()
