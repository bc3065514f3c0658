"""A reply as a browser without JavaScript wants it: a redirect, or a whole page."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from markupsafe import Markup

from handrail.core.actions import Action
from handrail.core.assembled import layout_of
from handrail.core.consents import ConsentRequired
from handrail.core.inputs import wire_names
from handrail.core.replies import Opened, Reply
from handrail.core.results import http_status
from handrail.core.schemas import input_schema
from handrail.core.turns import Refill, Turn
from handrail.web import cookies, keyed
from handrail.web.answers import notice_text
from handrail.web.assets import runtime_url
from handrail.web.field_errors import field_errors
from handrail.web.messages import Document, HttpRequest, Redirect, Render
from handrail.web.refilling import with_errors
from handrail.web.summaries import passkey_script, summary_html


class PostedForm(NamedTuple):
    """A plain form as it came, as far as it has been read."""

    binding: str
    values: Mapping[str, Any]
    passwords: Collection[str]  # the names of its password controls


class Documents:
    """`shows_forms` says whether the host can answer a post with the page that its form was on."""

    def __init__(
        self, turn: Turn, request: HttpRequest, render: Render, *, shows_forms: bool
    ) -> None:
        self._turn = turn
        self._say = turn.call.say
        self._cookies = request.cookies
        self._render = render
        self._shows_forms = shows_forms
        # A browser has a history, and a bare client has not. Browsers send the first of these
        # headers only over HTTPS and to localhost.
        self._is_browser = (
            request.headers.get("sec-fetch-mode") == "navigate"
            or "upgrade-insecure-requests" in request.headers
        )

    def for_form(self, reply: Reply, sent: PostedForm) -> Redirect | Document:
        if reply.opened:
            return self._to_summary(reply, reply.opened)
        response = self._after_form(reply, sent)
        if isinstance(response, Document) and self._is_browser:
            # Back to a post's answer is the browser's own error page, unless it kept a copy.
            return response._replace(cache_control="private, no-cache")
        return response

    def for_summary_page(self, reply: Reply) -> Document:
        """The summary while it is open. After that, for Back and reload, what became of it."""
        if reply.opened:
            # So that a frame's link to this page in another language keeps the summary.
            own_path = cookies.summary_path(self._turn, reply.opened)
            return self._summary(reply, reply.opened)._replace(back=own_path)
        if reply.result["ok"]:
            return self._already_done(reply, 200)
        status = 200 if reply.closes else http_status(reply.result)
        notice = notice_text(self._turn, reply)
        return self._outcome(status, self._say("This summary is closed"), notice)

    def _after_form(self, reply: Reply, sent: PostedForm) -> Redirect | Document:
        if reply.result["code"] == "ABORTED":
            return self._declined(reply)
        if reply.result["ok"]:
            landing, notice = reply.landing or self._turn.location, notice_text(self._turn, reply)
            return Redirect(landing, notice, cookies.drop_typed(self._cookies))
        if reply.earlier and reply.earlier.result["ok"]:
            # A double click: the second request is refused, but the person must see that it worked.
            return self._already_done(reply.earlier, http_status(reply.result))
        return self._refused(reply, sent)

    def _to_summary(self, reply: Reply, opened: Opened) -> Redirect | Document:
        if isinstance(reply.refusal, ConsentRequired):
            # Its own address would show neither the reason nor the ticks.
            return self._summary(reply, opened)
        kept = cookies.keep_summary(self._turn, opened) if self._is_browser else ()
        if kept:
            return Redirect(cookies.summary_path(self._turn, opened), "", kept)
        return self._summary(reply, opened)

    def _summary(self, reply: Reply, opened: Opened) -> Document:
        turn = self._turn
        content = str(summary_html(turn, reply, opened, self._render)) + passkey_script(turn, reply)
        context = page_context(turn, opened.summary.title, content)
        return Document(http_status(reply.result), context, turn.location)

    def _already_done(self, done: Reply, status: int) -> Document:
        back = done.landing or self._turn.location
        title, notice = self._say("Already done"), notice_text(self._turn, done)
        return outcome_document(self._turn, self._render, status, title, notice, back)

    def _declined(self, reply: Reply) -> Redirect | Document:
        """Not now leads back to the form, as it was filled in."""
        back, notice = self._turn.location, notice_text(self._turn, reply)
        values = self._prepared_input(reply)
        if not (values and reply.action):
            return Redirect(back, notice)
        refill = Refill(reply.action.name, values)
        kept = cookies.keep_typed(self._turn, refill)
        if kept or not self._is_browser:
            return Redirect(back, notice, kept)
        return _with_copies(self._outcome(200, notice, self._too_long()), values)

    def _refused(self, reply: Reply, sent: PostedForm) -> Redirect | Document:
        """Nothing that was typed is lost, whichever way the host has of showing the form again."""
        status, title = http_status(reply.result), self._say("That did not work")
        field = str(reply.result.get("data", {}).get("field", ""))
        errors = field_errors(self._turn, reply)
        notice = errors.get(field) or notice_text(self._turn, reply)
        document = self._outcome(status, title, notice)
        action, values = reply.action, sent.values or self._prepared_input(reply)
        refill = Refill(action.name if action else "", values, notice, field, sent.binding)
        if self._shows_forms:
            return document._replace(refill=with_errors(refill, errors))
        if action is None or not (values or field):
            return document
        refill = refill._replace(values=_without_secrets(action, values, sent.passwords))
        kept = cookies.keep_typed(self._turn, with_errors(refill, errors))
        if not kept:
            explained = self._outcome(status, title, f"{notice} {self._too_long()}")
            return _with_copies(explained, refill.values)
        # Any other refusal may have taken the form off its page, so it gets a page of its own.
        if field and self._is_browser:
            return Redirect(self._turn.location, notice, kept, refused=True)
        return document._replace(cookies=kept)

    def _too_long(self) -> str:
        return self._say("What you typed is too long to put back in the form. Copy it from here.")

    def _outcome(self, status: int, title: str, message: str) -> Document:
        turn = self._turn
        return outcome_document(turn, self._render, status, title, message, turn.location)

    def _prepared_input(self, reply: Reply) -> dict[str, Any]:
        """What the summary that has just been decided was made from."""
        turn = self._turn
        if not (reply.action and turn.call.confirmation and turn.source):
            return {}
        given = json.loads(turn.source)
        names = list(wire_names(reply.action.model).values())
        if layout_of(reply.action.model):
            # What was left out stays as it is stored, so it must not come back empty.
            names = [name for name in names if name in given]
        values = {name: "" if given.get(name) is None else given[name] for name in names}
        return _without_secrets(reply.action, keyed.as_controls(reply.action.model, values))


def outcome_document(
    turn: Turn, render: Render, status: int, title: str, message: str, back: str
) -> Document:
    label = turn.call.say("Continue")
    context = {"title": title, "message": message, "back": back, "back_label": label}
    content = render("handrail/outcome.html", context)
    return Document(status, page_context(turn, title, content), back)


def page_context(turn: Turn, title: str, content: str) -> dict[str, Any]:
    return {
        "title": title,
        "content": Markup(content),
        "language": turn.call.language,
        "stylesheet": runtime_url(turn.mount.prefix, "handrail.css"),
    }


def _with_copies(document: Document, values: Mapping[str, Any]) -> Document:
    content = document.context["content"]
    for value in values.values():
        if value and isinstance(value, str):
            content += Markup('<p class="handrail-typed">{}</p>').format(value)
    return document._replace(context=document.context | {"content": content})


def _without_secrets(
    action: Action, values: Mapping[str, Any], passwords: Collection[str] = ()
) -> dict[str, Any]:
    """A cookie is signed, but anyone who has the browser can read it."""
    schemas = input_schema(action.model)["properties"]
    kept: dict[str, Any] = {}
    for field, name in wire_names(action.model).items():
        is_named_so = name in passwords or "password" in f"{field} {name}".lower()
        is_secret = is_named_so or schemas.get(name, {}).get("format") == "password"
        if not is_secret:
            # With its keyed controls, if it has any.
            own = (each for each in values if each == name or each.startswith(f"{name}."))
            kept |= {each: values[each] for each in own}
    return kept
