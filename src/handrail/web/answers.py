"""A reply as the runtime wants it, or as a browser without JavaScript does."""

import json
from collections.abc import Mapping
from html import escape
from typing import Any

from markupsafe import Markup
from pydantic_core import to_json

from handrail.core.call import Call, Problem
from handrail.core.inputs import InvalidField
from handrail.core.replies import Opened, Reply
from handrail.core.results import Result, http_status
from handrail.core.schemas import input_schema
from handrail.web import cookies
from handrail.web.assets import runtime_url
from handrail.web.manifest import manifest
from handrail.web.messages import Body, Document, Redirect, Render
from handrail.web.summaries import passkey_script, summary_html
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
    call: Call, reply: Reply, render: Render, values: Mapping[str, Any], *, navigating: bool
) -> Redirect | Document:
    """`navigating` is true for a browser, which has a history, and false for a bare client."""
    status, notice = http_status(reply.result), _notice(call, reply)
    if reply.opened:
        cookie = cookies.keep_summary(call, reply.opened) if navigating else None
        if cookie:
            return _redirect(cookies.summary_path(call, reply.opened), "", cookie)
        return _summary_page(call, reply, reply.opened, render)
    if reply.result["code"] == "ABORTED":
        return _back_to_form(call, reply, render, navigating)
    if reply.result["ok"]:
        return _redirect(reply.landing or call._location, notice, cookies.drop_typed(call))
    if reply.earlier and reply.earlier.result["ok"]:
        # A double click: the second request is refused, but the person must see that it worked.
        return _already_done(call, reply.earlier, render, status)
    context = outcome_context(call, render, call.say("That did not work"), notice, call._location)
    field = reply.refusal.field if isinstance(reply.refusal, InvalidField) else ""
    typed = {
        field: value.encode(errors="replace").decode()
        for field, value in (values or _prepared_input(call, reply)).items()
        if isinstance(value, str)
    }
    return Document(status, context, call._location, Problem(notice, field, typed))


def for_summary_page(call: Call, reply: Reply, render: Render) -> Document:
    """The summary while it is open. After that, for Back and reload, what became of it."""
    if reply.opened:
        return _summary_page(call, reply, reply.opened, render)
    if reply.result["ok"]:
        return _already_done(call, reply, render, 200)
    title, message = call.say("This summary is closed"), _notice(call, reply)
    context = outcome_context(call, render, title, message, call._location)
    return Document(200 if reply.closes else http_status(reply.result), context, call._location)


def _summary_page(call: Call, reply: Reply, opened: Opened, render: Render) -> Document:
    content = str(summary_html(call, reply, opened, render)) + passkey_script(call, reply)
    context = page_context(call, opened.summary.title, content)
    return Document(http_status(reply.result), context, call._location)


def _already_done(call: Call, done: Reply, render: Render, status: int) -> Document:
    back = done.landing or call._location
    title, message = call.say("Already done"), _notice(call, done)
    return Document(status, outcome_context(call, render, title, message, back), back)


def _back_to_form(
    call: Call, reply: Reply, render: Render, navigating: bool
) -> Redirect | Document:
    back, notice, values = call._location, _notice(call, reply), _prepared_input(call, reply)
    if not (values and reply.action):
        return Redirect(back, notice)
    cookie = cookies.keep_typed(call, cookies.Typed(back, reply.action.name, values))
    if cookie or not navigating:
        return _redirect(back, notice, cookie)
    # Too much for a cookie, so it is handed over to be copied.
    texts = [value for value in values.values() if value and isinstance(value, str)]
    copies = Markup().join(map(Markup('<p class="handrail-typed">{}</p>').format, texts))
    hint = call.say("What you typed is too long to put back in the form. Copy it from here.")
    context = outcome_context(call, render, notice, hint, back)
    return Document(200, context | {"content": context["content"] + copies}, back)


def _prepared_input(call: Call, reply: Reply) -> dict[str, Any]:
    """What the summary that has just been decided was made from, without its secrets."""
    if not (reply.action and call.confirmation and call._source):
        return {}
    given = json.loads(call._source)
    return {
        name: "" if given.get(name) is None else given[name]
        for name, schema in input_schema(reply.action.model)["properties"].items()
        if schema.get("format") != "password"
    }


def _redirect(location: str, notice: str, cookie: str | None) -> Redirect:
    return Redirect(location, notice, (cookie,) if cookie else ())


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
