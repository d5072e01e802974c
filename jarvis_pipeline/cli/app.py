"""The commands."""

from jarvis_core import commands
from jarvis_pipeline.cli import changing, configuring, digesting, operating, syncing

app = commands.new_app("Build and maintain your research library. `jarvis-query` searches it.")
app.command()(syncing.sync)
app.command()(changing.add)
app.command()(changing.remove)
app.command("set-meta")(changing.set_meta)
app.command("import")(syncing.import_references)
app.command()(digesting.digest)
app.command()(digesting.rate)
app.command()(syncing.backfill)
app.command()(operating.up)
app.command()(operating.doctor)
app.add_typer(configuring.config, name="config")
app.add_typer(configuring.sources, name="sources")
