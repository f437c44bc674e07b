"""The MCP server of `onrecord mcp`."""
