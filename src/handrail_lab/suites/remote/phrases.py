"""Shorthand for what an endpoint answers, and for what the person does with its links."""

from handrail_lab.suites.phrases import Json, call, shown

LINKED = {"code": "CONFIRMATION_REQUIRED", "data": {"status": "pending"}}
NO_SUMMARY = shown("button[name=decision]", count=0)


def opens(*steps: Json) -> Json:
    return {"openLinks": "/_handrail/links/", "then": list(steps)}


def summary(text: str) -> Json:
    return shown(".handrail-summary:has(button[name=decision])", text)


def learns(tool: str, status: str) -> Json:
    """The call that asks what became of that tool's link."""
    continuation = {"continuation": {"$result": f"{tool}/data/continuation"}}
    return call(tool, continuation, {"data": {"status": status}}, exact=True)


def may_ask(tool: str) -> Json:
    """The same before the person has opened the link, which is harmless."""
    return {**learns(tool, "pending"), "optional": True}


def choice(text: str) -> Json:
    return {"click": f'button:has-text("{text}")'}
