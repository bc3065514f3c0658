"""What every site should check about its own actions.

`state` is a function that returns whatever the action must not disturb: rows, mail, files.
"""

import json
import secrets
from collections.abc import Callable
from copy import deepcopy
from difflib import unified_diff
from os import PathLike
from pathlib import Path
from typing import Any

from handrail.core.output_schemas import output_schema
from handrail.testing.client import Client, Result

State = Callable[[], object]

_DEFINITION = ("name", "title", "description", "inputSchema", "outputSchema", "annotations")
# A file that was approved before tools had these says nothing about them.
_ADDED_LATER = {"title", "outputSchema"}


def assert_prepare_changes_nothing(
    client: Client, tool: str, input: object = None, *, state: State
) -> None:
    """The tool opens a summary, the person declines it, and `state` never changes."""
    before = _snapshot(state)
    _expect(client.call(tool, input), "CONFIRMATION_REQUIRED", f"{tool} opened no summary")
    _unchanged(state, before, f"Preparing {tool}")
    _expect(client.decline(), "ABORTED", f"{tool} could not be declined")
    _unchanged(state, before, f"Declining {tool}")


def assert_repeat_is_harmless(
    client: Client, tool: str, input: object = None, *, state: State
) -> Result:
    """Do it once, confirming if asked, and return that result. No repeat may change `state` again.

    The repeats are a retry of the same request, as after a lost reply, and a second call by the
    agent. If that opens another summary, the person declines it.
    """
    before, key = _snapshot(state), secrets.token_hex(8)
    first = client.call(tool, input, key=key)
    summary = client.summary
    if summary:
        first = client.confirm(consents=summary.form.consents)
    if first["code"] == "IN_PROGRESS":
        first = client.outcome()
    _expect(first, "SUCCESS", f"{tool} did not succeed")
    after = _snapshot(state)
    if after == before:
        raise AssertionError(f"{tool} left `state` as it was, so a repeat would prove nothing.")
    if summary:
        client.confirm(summary)
    else:
        client.call(tool, input, key=key)
    _unchanged(state, after, f"Retrying {tool}")
    client.call(tool, input)
    if client.summary:
        client.decline()
    _unchanged(state, after, f"Calling {tool} again")
    return first


def assert_catalog_is_approved(client: Client, approved: str | PathLike[str]) -> None:
    """The open page's tools are word for word those in the JSON file `approved`.

    If not, they are written beside it, to be read and then moved into its place.
    """
    path = Path(approved)
    received = path.with_suffix(".received.json")
    tools = [_as_registered(tool) for _, tool in sorted(client.tools.items())]
    known = path.read_text("utf-8") if path.exists() else ""
    if known and _approves(json.loads(known), tools):
        return received.unlink(missing_ok=True)
    text = json.dumps(tools, indent=2, ensure_ascii=False) + "\n"
    received.write_text(text, "utf-8")
    lines = unified_diff(known.splitlines(True), text.splitlines(True), str(path), str(received))
    raise AssertionError(
        f"The catalog is not the approved one. To approve it: mv {received} {path}\n"
        + "".join(lines)
    )


def _as_registered(tool: dict[str, Any]) -> dict[str, Any]:
    whole = tool | {"outputSchema": output_schema(tool.get("dataSchema"))}
    return {key: whole[key] for key in _DEFINITION}


def _approves(known: list[dict[str, Any]], tools: list[dict[str, Any]]) -> bool:
    unread = _ADDED_LATER.difference(*known)
    return known == [{key: tool[key] for key in tool.keys() - unread} for tool in tools]


def _snapshot(state: State) -> object:
    # It may return the very list that the action appends to.
    return deepcopy(state())


def _expect(result: Result, code: str, problem: str) -> None:
    if result["code"] != code:
        raise AssertionError(f"{problem}: {result}")


def _unchanged(state: State, before: object, doing: str) -> None:
    now = state()
    if now != before:
        raise AssertionError(f"{doing} changed {before!r} to {now!r}.")
