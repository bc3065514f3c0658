"""A reply as the runtime wants it, and the notice that tells the person of it."""

from html import escape
from typing import Any

from pydantic_core import to_json

from handrail.core.call import Call
from handrail.core.inputs import InvalidField
from handrail.core.replies import Reply
from handrail.core.results import Result, http_status
from handrail.web.manifest import manifest
from handrail.web.messages import Body, Render
from handrail.web.summaries import summary_html
from handrail.web.timeline import entry_html
from handrail.web.widgets import Widgets, notice_html

_JSON = {"content-type": "application/json", "cache-control": "no-store"}
_JSON_RETRY = {**_JSON, "retry-after": "5"}


def for_runtime(call: Call, reply: Reply, render: Render) -> Body:
    result, update = reply.result, reply.update
    envelope: dict[str, Any] = {"result": result}
    if reply.entry:
        envelope["activity"] = entry_html(call, reply.entry, audited=reply.audited)
    if update:
        envelope["regions"] = update.regions
        if update.params:
            envelope["params"] = update.params
    if reply.opened:
        envelope["confirmation"] = {
            "id": reply.opened.intent.id,
            "html": summary_html(call, reply, reply.opened, render),
            "wait": call.settings.wait,
            "expiresIn": reply.opened.intent.expires_at - call.now.timestamp(),
        }
    if reply.passkey:
        envelope["passkey"] = reply.passkey
    if reply.still_open:
        envelope["stillOpen"] = True
    if reply.closes:
        envelope["closes"] = True
    if reply.outdated:
        envelope["outdated"] = True
    if reply.landing:
        envelope["landing"] = reply.landing
    if reply.home:
        envelope["home"] = reply.home
    if reply.refusal and reply.refusal.form:
        envelope["form"] = reply.refusal.form
    # A summary carries its own warning.
    if not reply.opened and (notice := notice_text(call, reply)):
        envelope["notice"] = notice_html(notice, ok=_went_well(reply), extra=_undo(call, reply))
    content = to_json(envelope)
    if update and update.tools is not None:
        # The manifest's entries are kept as JSON already.
        content = b'%b,"manifest":%b}' % (
            content[:-1],
            manifest(call, update.tools, update.state).encode(),
        )
    return Body(http_status(result), content, _JSON_RETRY if result.get("retryable") else _JSON)


def _went_well(reply: Reply) -> bool:
    return reply.result["code"] in ("SUCCESS", "ABORTED")


def notice_text(call: Call, reply: Reply) -> str:
    result, action = reply.result, reply.action
    if result["ok"]:
        if action is None or action.risk == "read":
            return ""
        return call._notice or (call.say(action.done) if action.done else call.say("Done."))
    if result["code"] == "CONFIRMATION_REQUIRED":
        return ""
    if isinstance(reply.refusal, InvalidField):
        return call.explain(reply.refusal)
    return explain(call, result)


def explain(call: Call, result: Result) -> str:
    """A refusal's message, for the person."""
    if result["code"] == "INTERNAL_ERROR":
        return call.say("Something went wrong. Reference: %(reference)s", **result["data"])
    return call.say(result["message"])


def _undo(call: Call, reply: Reply) -> str:
    if not (reply.result["ok"] and reply.action and reply.action.undo and reply.given):
        return ""
    if not call._undoable:
        return ""
    undo = reply.action.undo
    values = {name: value for name, value in reply.given if name in undo.model.model_fields}
    button = f"<button>{escape(call.say('Undo'))}</button>"
    return Widgets(call).form(undo.bind(**values), state=call.state, caller=lambda: button)
