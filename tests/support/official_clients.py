"""MCP's official clients behind one blocking interface, and the person who opens their links."""

import contextlib
import json
import subprocess
from pathlib import Path

import httpx2
from anyio.from_thread import start_blocking_portal
from jsonschema import validate
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

CURRENT, PREVIOUS = "2026-07-28", "2025-11-25"
PHONE = {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True}

_MODES = {CURRENT: "auto", PREVIOUS: "legacy"}
_SCRIPT = Path(__file__).parent.parent / "clients/client.mjs"


class Connected:
    """`send(name, arguments)` gives a tool's reply as it was on the wire."""

    def __init__(self, tools, send):
        self.tools = {tool["name"]: tool for tool in tools}
        self._send = send

    def call(self, name, arguments):
        """The result, once the call and both forms of its answer are seen to fit the schemas."""
        validate(arguments, self.tools[name]["inputSchema"])
        reply = self._send(name, arguments)
        result = reply["structuredContent"]
        validate(result, self.tools[name]["outputSchema"])
        assert json.loads(reply["content"][0]["text"]) == result
        return result

    def status(self, name, link):
        return self.call(name, {"continuation": link["continuation"]})["data"]["status"]


@contextlib.contextmanager
def python_client(endpoint, protocol=CURRENT, token="", *, auth=None, **options):
    """It runs in a thread of its own, since Playwright has this one's event loop."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    http = httpx2.AsyncClient(headers=headers, auth=auth, timeout=60, verify=False, trust_env=False)
    transport = streamable_http_client(endpoint, http_client=http)
    client = Client(transport, mode=_MODES[protocol], **options)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(http),
        portal.wrap_async_context_manager(client),
    ):
        assert client.protocol_version == protocol
        tools = _as_sent(portal.call(client.list_tools))["tools"]
        yield Connected(tools, lambda *call: _as_sent(portal.call(client.call_tool, *call)))


@contextlib.contextmanager
def typescript_client(endpoint, protocol=CURRENT, token=""):
    command = ["node", _SCRIPT, endpoint, _MODES[protocol], token]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as node:

        def receive():
            line = node.stdout.readline()
            assert line, "the client failed, and its error is in the captured stderr"
            return json.loads(line)

        def send(name, arguments):
            print(json.dumps({"name": name, "arguments": arguments}), file=node.stdin, flush=True)
            return receive()

        greeting = receive()
        assert greeting["protocol"] == protocol
        yield Connected(greeting["tools"], send)


def _as_sent(model):
    return model.model_dump(mode="json", by_alias=True, exclude_unset=True)


def confirm_button(tab):
    return tab.page.locator("button[value=confirm]")


def open_summary(tab, url):
    """The link must lead to its summary with no press."""
    tab.open(url)
    expect(confirm_button(tab)).to_be_visible()
    return tab


def confirm(tab):
    with tab.page.expect_navigation():
        confirm_button(tab).tap()
