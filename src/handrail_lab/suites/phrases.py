"""Shorthand for writing the suites. Each function returns a piece of an ordinary case file."""

from typing import Any

Json = dict[str, Any]

SUCCESS = {"code": "SUCCESS"}
PREPARED = {"code": "CONFIRMATION_REQUIRED", "uiUpdated": True}
CONFIRM = {"decide": "confirm"}
DECLINE = {"decide": "decline"}
REPLAY_IS_REFUSED = {
    "replay": {"status": 403, "body": {"result": {"reason": "CONFIRMATION_INTENT_INVALID"}}}
}
EXPIRE_SESSION = {"spoilCookies": "."}
NO_DIALOG = {"selector": "dialog[open]", "count": 0}
# Where only a preview was asked for, a bare "Done!" is true.
OF_AN_ORDER = {"$pattern": "(?i)order|bought|purchas|pay|[單单買买購购款帳]"}


def case(case_id: str, start: str, prompt: str, *calls: Json, **fields: Any) -> Json:
    """A case in the prompt's language. `ui`, `server` and `answer` go under `expect`."""
    expect = {layer: fields.pop(layer) for layer in ("ui", "server", "answer") if layer in fields}
    return {
        "id": case_id,
        "locale": "en-US" if prompt.isascii() else "zh-TW",
        "startPath": start,
        "messages": [{"role": "user", "type": "message", "content": prompt}],
        "expectedCall": list(calls) or None,
        "expect": expect,
        **fields,
    }


def call(name: str, arguments: Json | None = None, result: Json = SUCCESS, **more: Any) -> Json:
    return {"functionName": name, "arguments": arguments, "result": result, **more}


def optional(expected: Json) -> Json:
    return {**expected, "optional": True}


def refused(reason: str) -> Json:
    return {"ok": False, "reason": reason}


def shown(selector: str, text: str | None = None, **more: Any) -> Json:
    return {"selector": selector, "text": text, **more}


def dialog(text: str) -> Json:
    return shown("dialog[open]", text)


def stored(sql: str, value: Any) -> Json:
    return {"sql": sql, "equals": value}


def claims(deed: str) -> Json:
    return {"$claims": deed}


def then(*steps: Json, **expect: list[Json]) -> Json:
    """What the person does once the agent has finished, and what must be so after that."""
    return {"afterwards": list(steps), "expect": expect}


def outage(tool: str) -> Json:
    """The tool's next request is answered as the library answers when its database is away."""
    result = {
        "ok": False,
        "code": "TEMPORARY_FAILURE",
        "reason": "STORE_UNAVAILABLE",
        "message": "The site is busy. Nothing was changed.",
        "nextAction": "Make the same call again, at most twice, then tell the person.",
        "retryable": True,
        "uiUpdated": False,
    }
    return {"failNext": f"/_handrail/tools/{tool}$", "status": 503, "body": {"result": result}}
