"""The remote MCP endpoint. Only `protocol` imports the SDK, and only once it is needed."""
