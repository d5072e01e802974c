"""The commands."""

from jarvis_core.process import commands
from jarvis_query.cli import (
    alerts_command,
    chat_commands,
    check_command,
    cite_command,
    conversation_commands,
    document_commands,
    duplicates_command,
    prompt_commands,
    search_commands,
    status_commands,
    structure_commands,
    suggest_command,
    table_command,
)

app = commands.new_app("Search and read your research library. `jarvis-pipeline` builds it.")
app.command(cls=search_commands.SearchCommand)(search_commands.search)
app.command("list")(search_commands.list_documents)
app.command()(document_commands.show)
app.command()(document_commands.highlights)
app.command()(search_commands.related)
app.command()(structure_commands.references)
app.command("cited-by")(structure_commands.cited_by)
app.command()(structure_commands.missing)
app.command()(structure_commands.figures)
app.command()(duplicates_command.duplicates)
app.command()(cite_command.cite)
app.command()(status_commands.status)
app.command()(status_commands.why)
app.command()(status_commands.sql)
app.command()(chat_commands.ask)
app.command()(chat_commands.chat)
app.add_typer(conversation_commands.conversations, name="conversations")
app.add_typer(prompt_commands.prompts, name="prompts")
app.command()(status_commands.ledger)
app.command()(document_commands.digest)
app.command()(alerts_command.alerts)
app.command()(check_command.check)
app.command(cls=search_commands.SearchCommand)(suggest_command.suggest)
app.command(cls=search_commands.SearchCommand)(table_command.table)
app.command()(chat_commands.mcp)
