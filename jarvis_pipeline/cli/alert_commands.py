"""`recheck`, `dismiss` and `fetch-latest`."""

from typing import Annotated

import typer

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.paths import Home
from jarvis_core.model.alerts import CHECKING_IS_OFF, FETCH_LATEST, RETRACTED, Alerts, dismissing_request
from jarvis_core.model.requests import Request
from jarvis_core.process.commands import Doc, say, warn
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import require_folder
from jarvis_core.text.strings import counted
from jarvis_pipeline.cli.request_commands import apply_now, document_named


def recheck() -> None:
    """Ask Crossref, arXiv and bioRxiv now what has happened to your public papers."""
    from jarvis_pipeline.cli.sync_output import runner_with_progress

    home = Home.locate()
    require_folder(home)
    if not load_settings(home).sync.lookup_metadata:
        raise JarvisError(CHECKING_IS_OFF)
    store = Alerts(home)
    known = store.raised()
    with runner_with_progress(home) as runner:
        runner.recheck()
    coverage = store.table().coverage
    new = sum(alert.id not in known for alert in store.all())
    say(coverage.summary())
    none_new = "No new alerts among the papers that could be checked." if coverage.problems else "No new alerts."
    say(f"{counted(new, 'new alert')}: see `jarvis alerts`." if new else none_new)
    for problem in coverage.problems:
        warn(problem)
    raise typer.Exit(1 if coverage.problems else 0)


def dismiss(
    ids: Annotated[list[str] | None, typer.Argument(metavar="ALERT", help="Ids from `alerts`.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every alert.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Bring dismissed alerts back.")] = False,
) -> None:
    """Take alerts off the list. A retracted paper stays marked wherever it shows."""
    if bool(ids) == everything:
        raise UsageError("Give the ids that `jarvis alerts` shows, or --all.")
    home = Home.locate()
    require_folder(home)
    alerts = {alert.id: alert for alert in Alerts(home).all()}
    chosen = [typed.strip().lower() for typed in ids or ()]
    for alert_id in chosen:
        if alert_id not in alerts:
            raise UsageError(f"There is no alert `{alert_id}`. `jarvis alerts --all` shows their ids.")
    chosen = chosen or [alert.id for alert in alerts.values() if alert.dismissed == undo]
    if not chosen:
        say("There are no such alerts.")
        return
    apply_now([dismissing_request(chosen, undo=undo)])
    if not undo and any(alerts[alert_id].kind == RETRACTED for alert_id in chosen):
        warn("A retracted paper stays marked wherever it shows.")


def fetch_latest(doc: Doc) -> None:
    """Download the latest version of a preprint. Its highlights carry over, and your files stay as they are."""
    apply_now([Request(action=FETCH_LATEST, target=document_named(doc).doc_id, origin="person")])
