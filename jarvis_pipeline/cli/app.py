"""The commands."""

from jarvis_core.process import commands
from jarvis_pipeline.cli import (
    alert_commands,
    config_commands,
    digest_commands,
    label_commands,
    merge_commands,
    notes_command,
    operation_commands,
    request_commands,
    sync_commands,
)

app = commands.new_app("Build and maintain your research library. `jarvis-query` searches it.")
app.command()(sync_commands.sync)
app.command()(request_commands.add)
app.command()(request_commands.remove)
app.command("set-meta")(request_commands.set_meta)
app.command()(label_commands.tag)
app.command("set-status")(label_commands.set_status)
app.command()(merge_commands.merge)
app.command()(merge_commands.unmerge)
app.command("not-duplicates")(merge_commands.not_duplicates)
app.command()(merge_commands.attach)
app.command("import")(sync_commands.import_references)
app.command()(alert_commands.recheck)
app.command()(alert_commands.dismiss)
app.command("fetch-latest")(alert_commands.fetch_latest)
app.command()(digest_commands.digest)
app.command()(digest_commands.rate)
app.command()(notes_command.notes)
app.command()(sync_commands.backfill)
app.command()(operation_commands.up)
app.command()(operation_commands.doctor)
app.add_typer(config_commands.config, name="config")
app.add_typer(config_commands.sources, name="sources")
