"""The MCP endpoint, and the tables that are opened for outside seats."""
