"""An assistant at a site's remote endpoint, played over HTTP."""

import json
from typing import Any

from handrail.testing import transport
from handrail.testing.client import Result

_VERSION = "2026-07-28"
_ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": _VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
}


class Assistant:
    """`http` is as for `Client`. With `token` it is signed in. `response` is the last raw one."""

    def __init__(self, http: Any, endpoint: str = "/mcp", token: str = "") -> None:
        self.http = http
        self.response: Any = None
        self._endpoint = endpoint
        self._token = token

    @property
    def tools(self) -> dict[str, dict[str, Any]]:
        return {tool["name"]: tool for tool in self._ask("tools/list")["result"]["tools"]}

    def call(self, tool: str, input: dict[str, Any] | None = None) -> Result:
        """The tool's result, or the endpoint's refusal of the whole request."""
        reply = self._ask("tools/call", name=tool, arguments=input or {})
        result: Result = (
            reply["error"]["data"] if "error" in reply else reply["result"]["structuredContent"]
        )
        return result

    def _ask(self, method: str, **params: Any) -> Any:
        headers = {
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": _VERSION,
            "Mcp-Method": method,
            **({"Mcp-Name": params["name"]} if "name" in params else {}),
            **({"Authorization": f"Bearer {self._token}"} if self._token else {}),
        }
        message = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": method,
            "params": params | {"_meta": _ENVELOPE},
        }
        self.response = transport.post(self.http, self._endpoint, json.dumps(message), headers)
        return json.loads(self.response.text)
