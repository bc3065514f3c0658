"""The markup that a page's template asks for."""

import json
import secrets
from collections.abc import Callable, Mapping
from html import escape

from markupsafe import Markup

from handrail.core.actions import Action, Offer, as_offer
from handrail.core.call import Call
from handrail.web.assets import runtime_url
from handrail.web.console import console_words
from handrail.web.cookies import kept_typed
from handrail.web.manifest import address, manifest, script_json
from handrail.web.refilling import refill
from handrail.web.timeline import timeline_html

# A form's own fields start with an underscore, which no Pydantic field can.
KEY_FIELD, BACK_FIELD = "_key", "_back"
# Keeps Turbo and htmx from sending the form in the runtime's place.
_NOT_BOOSTED = ' data-turbo="false" hx-boost="false"'


class Widgets:
    def __init__(self, call: Call) -> None:
        self._call = call

    def offer(self, *tools: Action | Offer, state: Mapping[str, str] | None = None) -> Markup:
        """The page's active catalog and the runtime. Handlers get `state` as `call.state`."""
        prefix = self._call._pipeline.prefix
        return Markup(
            '<script type="application/json" id="handrail-manifest">'
            f"{manifest(self._call, tools, state or {})}</script>\n"
            f'<link rel="stylesheet" href="{runtime_url(prefix, "handrail.css")}">\n'
            f'<script type="module" src="{runtime_url(prefix, "handrail.js")}"></script>'
        )

    def form(
        self,
        action: Action | Offer,
        *,
        state: Mapping[str, str] | None = None,
        caller: Callable[[], str],
        **attributes: object,
    ) -> Markup:
        """The person's form for an action: `{% call ui.form(action) %}controls{% endcall %}`.

        With `data_plain=""` the runtime leaves it to the browser, which waits as long as it takes.
        """
        call, offer = self._call, as_offer(action)
        url = address(call._pipeline, "forms", offer, tuple(sorted((state or {}).items())))
        extra = "".join(
            f' {name.replace("_", "-").strip("-")}="{escape(str(value))}"'
            for name, value in attributes.items()
        )
        # Only a whole page can be posted without the runtime, which brings its own key.
        key = hidden(KEY_FIELD, secrets.token_urlsafe(12)) if call._location else ""
        prepares = " data-prepares" if offer.action.prepares else ""
        controls = _with_typed(call, offer, caller()) if prepares else caller()
        return Markup(
            f'<form method="post" action="{escape(url)}" data-handrail-action="{offer.action.name}"'
            f"{prepares}{_NOT_BOOSTED}{extra}>{session_fields(call)}{key}{controls}</form>"
        )

    def timeline(self) -> Markup:
        """The person's latest activity, as a region that keeps itself current."""
        return Markup(f'<div data-handrail-region="activity">{timeline_html(self._call)}</div>')

    def notices(self) -> Markup:
        """Where outcomes are announced. Without it, the runtime adds one to the page."""
        call, shown = self._call, ""
        if call._problem:
            shown = notice_html(call._problem.message, ok=False)
        elif call._notice:
            shown = notice_html(call._notice, ok=True)
        return Markup(
            f'<div class="handrail-notices" data-handrail-notices role="status">{shown}</div>'
        )

    def entered(self, name: str, default: object = "") -> object:
        """What the person typed into a form that was refused without JavaScript."""
        problem = self._call._problem
        return problem.values.get(name, default) if problem else default

    def error(self, name: str) -> Markup:
        """Why that form's control was refused. The runtime does the same by itself."""
        problem = self._call._problem
        if problem is None or problem.field != name:
            return Markup()
        return Markup('<span class="handrail-error">{}</span>').format(problem.message)

    def in_language(self, language: str) -> str:
        """The address of this page in another language."""
        path, _, query = self._call._location.partition("?")
        kept = [pair for pair in query.split("&") if pair and not pair.startswith("lang=")]
        return f"{path}?{'&'.join([*kept, f'lang={language}'])}"

    def console(self, journeys: object = ()) -> Markup:
        """A panel for trying the page's tools by hand, and for playing scripted journeys."""
        prefix = self._call._pipeline.prefix
        content = {"words": console_words(self._call), "journeys": journeys}
        return Markup(
            '<details class="handrail-console" data-handrail-console hidden></details>\n'
            '<script type="application/json" id="handrail-console">'
            f"{script_json(content)}</script>\n"
            f'<link rel="stylesheet" href="{runtime_url(prefix, "console.css")}">\n'
            f'<script type="module" src="{runtime_url(prefix, "console.js")}"></script>'
        )


def _with_typed(call: Call, offer: Offer, controls: str) -> str:
    """The controls as the person left them, if they have just left this form's summary."""
    typed = kept_typed(call)
    if typed is None or (typed.page, typed.action) != (call._location, offer.action.name):
        return controls
    if any(typed.values.get(name) != json.loads(value) for name, value in offer.bound):
        return controls
    return refill(str(controls), typed.values)


def hidden(name: str, value: str) -> str:
    # The runtime ignores these when it asks whether a region has changed.
    return f'<input data-volatile="" type="hidden" name="{name}" value="{escape(value)}">'


def session_fields(call: Call) -> str:
    back = hidden(BACK_FIELD, call._location) if call._location else ""
    # A region rendered for everybody has no token. The runtime sends it in a header.
    token = call._visitor.csrf
    return hidden(call._visitor.csrf_field, token) + back if token else back


def notice_html(text: str, *, ok: bool, extra: str = "") -> str:
    tone = "done" if ok else "refused"
    return f'<div class="handrail-notice" data-tone="{tone}"><p>{escape(text)}</p>{extra}</div>'
