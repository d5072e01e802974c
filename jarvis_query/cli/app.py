"""The commands."""

from jarvis_core.process import commands
from jarvis_query.cli import asking, checking, conversations, inspecting, prompts, reading, searching

app = commands.new_app("Search and read your research library. `jarvis-pipeline` builds it.")
app.command(cls=searching.SearchCommand)(searching.search)
app.command("list")(searching.list_documents)
app.command()(reading.show)
app.command()(reading.highlights)
app.command()(searching.related)
app.command()(reading.cite)
app.command()(inspecting.status)
app.command()(inspecting.why)
app.command()(inspecting.sql)
app.command()(asking.ask)
app.command()(asking.chat)
app.add_typer(conversations.conversations, name="conversations")
app.add_typer(prompts.prompts, name="prompts")
app.command()(inspecting.ledger)
app.command()(reading.digest)
app.command()(checking.check)
app.command()(asking.mcp)
