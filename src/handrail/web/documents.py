"""A reply as a browser without JavaScript wants it: a redirect, or a whole page."""

import json
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from handrail.core.call import Call, Problem
from handrail.core.inputs import InvalidField
from handrail.core.replies import Opened, Reply
from handrail.core.results import http_status
from handrail.core.schemas import input_schema
from handrail.web import cookies
from handrail.web.answers import notice_text
from handrail.web.assets import runtime_url
from handrail.web.messages import Document, Redirect, Render
from handrail.web.summaries import passkey_script, summary_html


def for_plain_form(
    call: Call, reply: Reply, render: Render, values: Mapping[str, Any], *, navigating: bool
) -> Redirect | Document:
    """`navigating` is true for a browser, which has a history, and false for a bare client."""
    status, notice = http_status(reply.result), notice_text(call, reply)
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
    title, message = call.say("This summary is closed"), notice_text(call, reply)
    context = outcome_context(call, render, title, message, call._location)
    return Document(200 if reply.closes else http_status(reply.result), context, call._location)


def _summary_page(call: Call, reply: Reply, opened: Opened, render: Render) -> Document:
    content = str(summary_html(call, reply, opened, render)) + passkey_script(call, reply)
    context = page_context(call, opened.summary.title, content)
    return Document(http_status(reply.result), context, call._location)


def _already_done(call: Call, done: Reply, render: Render, status: int) -> Document:
    back = done.landing or call._location
    title, message = call.say("Already done"), notice_text(call, done)
    return Document(status, outcome_context(call, render, title, message, back), back)


def _back_to_form(
    call: Call, reply: Reply, render: Render, navigating: bool
) -> Redirect | Document:
    back, notice, values = call._location, notice_text(call, reply), _prepared_input(call, reply)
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
