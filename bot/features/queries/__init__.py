"""Questions about the record, as the HTTP API and the MCP server both put them. None of them records anything."""
