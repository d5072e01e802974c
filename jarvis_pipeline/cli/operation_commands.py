"""`up` and `doctor`."""

from typing import Annotated

import typer

from jarvis_core.home.paths import Home
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.settings.loading import load_settings


def up(port: Annotated[int, typer.Option(min=1, max=65535, help="The UI's port on 127.0.0.1.")] = 3000) -> None:
    """Keep the library current, and show it in the Dagster UI, until Ctrl-C."""
    from jarvis_core.process.background import resume_requests
    from jarvis_pipeline.runtime.server import serve

    home = Home.locate()
    load_settings(home)
    try:
        serve(home, port, warn)
    finally:
        resume_requests(home)


def doctor(
    online: Annotated[
        bool, typer.Option("--online", help="Also try each configured service. Spends no tokens.")
    ] = False,
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild what is damaged from what is sound.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the settings, folders, models, providers, disk and stored data, and name the remedy for each fault."""
    from jarvis_pipeline.doctor.checks import examine

    home = Home.locate()
    if repair:
        from jarvis_pipeline.cli.sync_output import runner_with_progress
        from jarvis_pipeline.doctor.repairs import discard_damage

        if discarded := discard_damage(home, load_settings(home)):
            warn("\n".join(f"Repairing: {damage.description}" for damage in discarded))
            with runner_with_progress(home) as runner:
                runner.drain(runner.quick())
    findings = examine(home, online=online)
    if as_json:
        print_json(findings)
    else:
        for finding in findings:
            say(f"{finding.status:<7} {finding.subject:<9} {finding.message}")
    if any(finding.status == "fault" for finding in findings):
        raise typer.Exit(1)
