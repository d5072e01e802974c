"""`digest` and `rate`."""

import datetime
import os
from typing import Annotated, Literal

import typer

from jarvis_core.errors import UsageError
from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests
from jarvis_core.model.requests import Request, target_to_add
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.settings.loading import load_settings
from jarvis_core.text.strings import counted, one_line
from jarvis_pipeline import calendar_days
from jarvis_pipeline.cli.request_commands import apply_now


def digest(
    force: Annotated[bool, typer.Option("--force", help="Run although `digest.enabled` is off.")] = False,
    since: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Fetch from this day, and reconsider what was passed over.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fetch the new papers, rank them to your taste, and write the digest."""
    from jarvis_pipeline.cli.sync_output import runner_with_progress
    from jarvis_pipeline.fetch.feeds.registry import require_feeds

    home = Home.locate()
    settings = load_settings(home)
    first_day = _parse_since(since) if since else None
    if not (settings.digest.enabled or force):
        warn("The digest is off. Run `jarvis config set digest.enabled true`, or add --force.")
        if as_json:
            print_json({"path": None, "papers": []})
        return
    require_feeds(settings)
    with runner_with_progress(home) as runner:
        runner.digest(first_day)
    written = Digests(home).latest()
    assert written
    for line in (*written.notices, *written.coverage):
        warn(str(line))
    picks = counted(sum(paper.picked for paper in written.papers), "pick")
    if as_json:
        print_json(written.as_json())
    else:
        say(f"{picks} in {written.path}")
    raise typer.Exit(1 if written.fetched_nothing else 0)


def rate(
    paper: Annotated[str, typer.Argument(metavar="ID", help="A new paper's id, DOI or URL, or a DOC.")],
    rating: Annotated[Literal["up", "down", "none"], typer.Argument(help="`none` takes a rating back.")],
) -> None:
    """Tell the digest that you want more, or less, like this paper."""
    target = target_to_add(paper) if os.path.exists(paper) else one_line(paper)
    apply_now([Request(action="rate", target=target, origin="person", fields={"rating": [rating]})])


def _parse_since(typed: str) -> datetime.date:
    from jarvis_pipeline.fetch.feeds.stage import MAX_DAYS

    today = calendar_days.today_in_utc()
    try:
        day = datetime.date.fromisoformat(typed.strip())
    except ValueError:
        raise UsageError(f"`{typed}` is not a date. Write YYYY-MM-DD.") from None
    if not -1 <= (today - day).days <= MAX_DAYS:
        raise UsageError(f"--since must be within the last {MAX_DAYS} days.")
    return min(day, today)
