"""A reply as the runtime wants it, and the notice that tells the person of it."""

from html import escape
from typing import Any

from pydantic_core import to_json

from handrail.core.actions import Update
from handrail.core.inputs import InvalidField, carried_over
from handrail.core.replies import Reply
from handrail.core.results import Result, http_status
from handrail.core.turns import Turn
from handrail.web.field_errors import field_errors
from handrail.web.manifest import manifest
from handrail.web.messages import Body, Render
from handrail.web.summaries import summary_data, summary_html
from handrail.web.timeline import entry_html
from handrail.web.widgets import Widgets, notice_html

_JSON = {"content-type": "application/json", "cache-control": "no-store"}
_JSON_RETRY = {**_JSON, "retry-after": "5"}


def for_runtime(turn: Turn, reply: Reply, render: Render) -> Body:
    result, update = reply.result, reply.update
    envelope: dict[str, Any] = {"result": result}
    if reply.entry:
        envelope["activity"] = entry_html(
            turn, reply.entry, audited=reply.audited, is_running=bool(reply.running)
        )
    if update:
        envelope["regions"] = update.regions
        if update.params:
            envelope["params"] = update.params
    if reply.opened:
        envelope["confirmation"] = {
            "id": reply.opened.intent.id,
            "html": summary_html(turn, reply, reply.opened, render),
            "summary": summary_data(turn, reply.opened),
            "wait": turn.mount.settings.wait,
            "expiresIn": reply.opened.intent.expires_at - turn.now,
        }
    if reply.running:
        url, wait = f"{turn.mount.prefix}/confirmations", turn.mount.settings.wait
        envelope["running"] = {"id": reply.running, "url": url, "wait": wait}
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
    notice = "" if reply.opened else notice_text(turn, reply)
    if notice:
        envelope["notice"] = notice_html(notice, tone=_tone(reply), extra=_undo(turn, reply))
    errors = field_errors(turn, reply) if turn.via == "page" else {}
    if errors:
        envelope["errors"] = errors
    content = to_json(envelope)
    if update and update.tools is not None:
        # The manifest is JSON already, so it is put in before the envelope's closing brace.
        catalog = manifest(turn, update.tools, update.state).encode()
        content = b'%b,"manifest":%b}' % (content[:-1], catalog)
    return Body(http_status(result), content, _JSON_RETRY if result.get("retryable") else _JSON)


def for_app(turn: Turn, offered: Update) -> Body:
    """The manifest alone, as a page would hold it."""
    return Body(200, manifest(turn, offered.tools or (), offered.state).encode(), _JSON)


def _tone(reply: Reply) -> str:
    """A notice that is `done` goes after a while, and one that is `waiting` stays."""
    code = reply.result["code"]
    if code == "IN_PROGRESS":
        return "waiting"
    return "done" if code in ("SUCCESS", "ABORTED") else "refused"


def notice_text(turn: Turn, reply: Reply) -> str:
    result, action = reply.result, reply.action
    if result["ok"]:
        if action is None or action.risk == "read":
            return ""
        if turn.remarks.notice:
            return turn.remarks.notice
        return turn.call.say(action.done) if action.done else turn.call.say("Done.")
    if result["code"] == "CONFIRMATION_REQUIRED":
        return ""
    if isinstance(reply.refusal, InvalidField):
        return turn.call.explain(reply.refusal)
    return explain(turn, result)


def explain(turn: Turn, result: Result) -> str:
    """A refusal's message, for the person."""
    if result["code"] == "INTERNAL_ERROR":
        return turn.call.say("Something went wrong. Reference: %(reference)s", **result["data"])
    return turn.call.say(result["message"])


def _undo(turn: Turn, reply: Reply) -> str:
    if not (reply.result["ok"] and reply.action and reply.action.undo and reply.given):
        return ""
    if not turn.remarks.undoable:
        return ""
    undo = reply.action.undo
    values = carried_over(reply.given, undo.model)
    button = f"<button>{escape(turn.call.say('Undo'))}</button>"
    call = turn.call
    return Widgets(call).form(undo.bind(**values), state=call.state, caller=lambda: button)
