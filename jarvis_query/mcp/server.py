"""The read tools, for an MCP client over stdio. The client counts as a cloud model unless the user says otherwise."""

import logging
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.llm.gateway import Gateway
from jarvis_core.llm.ledger import Call, Ledger, SentDocument
from jarvis_core.llm.transcript import DATA_RULE, Message, ToolCall
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.settings.loading import load_settings
from jarvis_query.chat.conversation import Conversation, Turn
from jarvis_query.chat.tools.citation_tools import CITATION_TOOLS
from jarvis_query.chat.tools.evidence_tools import EVIDENCE_TOOLS
from jarvis_query.chat.tools.paper_tools import PAPER_TOOLS
from jarvis_query.chat.tools.read_tools import READ_TOOLS, RECALL_TOOL
from jarvis_query.chat.tools.tool import Tool, run_call
from jarvis_query.library import Library
from jarvis_query.mcp.passages import PASSAGE_TOOL, ClientContext

MCP_TOOLS = (*READ_TOOLS, *PAPER_TOOLS, PASSAGE_TOOL, *EVIDENCE_TOOLS, *CITATION_TOOLS, RECALL_TOOL)
_INSTRUCTIONS = (
    "The user's research library of papers, highlights and notes. To summarise a paper, call overview and then "
    "read_document. To compare papers, call table. Tell the user a passage's title and page. Its id stays the same "
    f"in every call, and read_passage takes it. {DATA_RULE}"
)
log = logging.getLogger("jarvis")


def serve(library: Library, *, local: bool) -> None:
    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in MCP_TOOLS])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        call = ToolCall("", params.name, params.arguments or {})
        answer = await anyio.to_thread.run_sync(answer_call, library, call, local)
        return types.CallToolResult(content=[types.TextContent(type="text", text=answer.text)], is_error=answer.failed)

    server = Server(
        "jarvis",
        version=version("jarvis-library"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    # The client collects stderr, and our warnings count and name documents of any visibility.
    log.disabled = not local
    anyio.run(run)


def _described(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
    definition = tool.definition
    return types.Tool(
        name=definition.name, description=definition.description, input_schema=definition.parameters, annotations=hints
    )


def answer_call(library: Library, call: ToolCall, local: bool) -> Message:
    """Run one call of a client under the present settings, and enter a cloud client's call in the ledger."""
    home = library.home
    # It is never saved, and serves to record what the call reads.
    conversation = Conversation()
    try:
        settings = load_settings(home)
    except (JarvisError, OSError) as error:
        return _failure(home, call, error, "Jarvis cannot use its settings", local=local)
    try:
        gateway = Gateway(home, settings)
        context = ClientContext(
            library, gateway.gate, conversation, Turn(question="", model="mcp", local=local), can_stop=False
        )
        answer = run_call(MCP_TOOLS, context, call, gateway.redactor)
        for notice in context.turn.notices:
            log.warning(notice)
        if not local:
            gateway.gate.require_public(conversation.sources)
            sent = [SentDocument(source.doc_id, source.title, source.source) for source in conversation.sources]
            entry = Call(
                model="mcp", host="stdio", purpose=call.name[:40], documents=sent, notices=context.turn.notices
            )
            Ledger(home).record(entry)
    except Exception as error:  # The server would otherwise pass its message to the client as it is.
        return _failure(home, call, error, "the tool failed", local=local)
    return answer


def _failure(home: Home, call: ToolCall, error: Exception, summary: str, *, local: bool) -> Message:
    """Log the cause. It can name a private path or title, so only a local client is told it."""
    redactor = Redactor.for_errors(home)
    # A full disk may be the very cause.
    with suppress(OSError):
        redactor.log(f"The MCP tool {call.name[:40]}", error)
    if local and isinstance(error, JarvisError):
        text = f"Error: {summary}. {redactor.error(str(error))}"
    else:
        text = f"Error: {summary}. Run `jarvis doctor`. errors.log in the library's folder has the cause."
    return Message(role="tool", text=text, failed=True)
