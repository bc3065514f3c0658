"""A reply as the runtime wants it, or as a browser without JavaScript does."""

from collections.abc import Mapping
from html import escape
from typing import Any

from markupsafe import Markup
from pydantic_core import to_json

from handrail.core.call import Call, Problem
from handrail.core.inputs import InvalidField
from handrail.core.replies import Opened, Reply
from handrail.core.results import Result, http_status
from handrail.web.assets import runtime_url
from handrail.web.manifest import manifest
from handrail.web.messages import Body, Document, Redirect, Render
from handrail.web.timeline import entry_html
from handrail.web.widgets import Widgets, hidden, notice_html, session_fields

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
            "html": _summary_html(call, reply, reply.opened, render),
            "wait": call.settings.wait,
            "expiresIn": reply.opened.intent.expires_at - call.now.timestamp(),
        }
    if reply.passkey:
        envelope["passkey"] = reply.passkey
    if reply.still_open:
        envelope["stillOpen"] = True
    if reply.closes:
        envelope["closes"] = True
    if reply.landing:
        envelope["landing"] = reply.landing
    if reply.home:
        envelope["home"] = reply.home
    if reply.refusal and reply.refusal.form:
        envelope["form"] = reply.refusal.form
    # A summary carries its own warning.
    if not reply.opened and (notice := _notice(call, reply)):
        envelope["notice"] = notice_html(notice, ok=_went_well(reply), extra=_undo(call, reply))
    content = to_json(envelope)
    if update and update.tools is not None:
        # The manifest's entries are kept as JSON already.
        content = b'%b,"manifest":%b}' % (
            content[:-1],
            manifest(call, update.tools, update.state).encode(),
        )
    return Body(http_status(result), content, _JSON_RETRY if result.get("retryable") else _JSON)


def for_plain_form(
    call: Call, reply: Reply, render: Render, values: Mapping[str, Any]
) -> Redirect | Document:
    status, notice = http_status(reply.result), _notice(call, reply)
    if reply.opened:
        content = _summary_html(call, reply, reply.opened, render)
        context = page_context(call, reply.opened.summary.title, content)
        return Document(status, context, call._location)
    if _went_well(reply):
        return Redirect(reply.landing or call._location, notice)
    if reply.earlier and reply.earlier.result["ok"]:
        # A double click: the second request is refused, but the person must see that it worked.
        back = reply.earlier.landing or call._location
        title, message = call.say("Already done"), _notice(call, reply.earlier)
        return Document(status, outcome_context(call, render, title, message, back), back)
    context = outcome_context(call, render, call.say("That did not work"), notice, call._location)
    field = reply.refusal.field if isinstance(reply.refusal, InvalidField) else ""
    typed = {
        field: value.encode(errors="replace").decode()
        for field, value in values.items()
        if isinstance(value, str)
    }
    return Document(status, context, call._location, Problem(notice, field, typed))


def outcome_context(
    call: Call, render: Render, title: str, message: str, back: str
) -> dict[str, Any]:
    context = {"title": title, "message": message, "back": back, "back_label": call.say("Continue")}
    return page_context(call, title, render("handrail/outcome.html", context))


def page_context(call: Call, title: str, content: str) -> dict[str, Any]:
    return {
        "title": title,
        "content": Markup(content),
        "language": call.language,
        "stylesheet": runtime_url(call._pipeline.prefix, "handrail.css"),
    }


def _went_well(reply: Reply) -> bool:
    return reply.result["code"] in ("SUCCESS", "ABORTED")


def _notice(call: Call, reply: Reply) -> str:
    result, action = reply.result, reply.action
    if result["ok"]:
        if action is None or action.risk == "read":
            return ""
        return call._notice or (call.say(action.done) if action.done else call.say("Done."))
    if result["code"] == "CONFIRMATION_REQUIRED":
        return ""
    if isinstance(reply.refusal, InvalidField):
        return call.say(reply.refusal.problem, **reply.refusal.limits)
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


def _summary_html(call: Call, reply: Reply, opened: Opened, render: Render) -> str:
    summary = opened.summary
    if call._via == "tool":
        lead = call.say("An agent prepared this. Nothing happens unless you confirm.")
    else:
        lead = call.say("Nothing happens unless you confirm.")
    if reply.passkey and "get" in reply.passkey:
        lead += " " + call.say("You will be asked for your passkey.")
    context = {
        "title": summary.title,
        "lead": lead,
        "warning": _notice(call, reply),
        "lines": [(label, str(value)) for label, value in summary.lines.items()],
        "note": summary.note,
        "url": f"{call._pipeline.prefix}/confirmations",
        "fields": Markup(session_fields(call) + hidden("intent", opened.token)),
        "confirm": summary.confirm or call.say("Confirm"),
        "decline": summary.decline or call.say("Not now"),
    }
    return render("handrail/summary.html", context)
