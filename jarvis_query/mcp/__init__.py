"""The MCP server, which offers the read tools to other programs."""
