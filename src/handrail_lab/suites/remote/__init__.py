"""The cases that apply to the same sites' remote MCP endpoints."""
