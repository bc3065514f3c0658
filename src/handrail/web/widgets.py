"""The markup that a page's template asks for."""

import json
import secrets
from collections.abc import Callable, Mapping
from html import escape

from markupsafe import Markup

from handrail.core.actions import Action, Offer, as_offer
from handrail.core.assembled import layout_of
from handrail.core.call import Call
from handrail.core.inputs import BOXES_FIELD
from handrail.core.turns import Refill, Turn
from handrail.web.assets import runtime_url
from handrail.web.console import console_words
from handrail.web.manifest import address, manifest, script_json
from handrail.web.refilling import box_names, errors_of, password_names, refill
from handrail.web.timeline import timeline_html
from handrail.web.uploads import upload_token

CSRF_FIELD = "csrf"
# These start with an underscore, which no Pydantic field can.
KEY_FIELD, BACK_FIELD, PASSWORDS_FIELD = "_key", "_back", "_passwords"
# Keeps Turbo and htmx from sending the form in the runtime's place.
_NOT_BOOSTED = ' data-turbo="false" hx-boost="false"'
_ERROR = Markup('<span class="handrail-error">{}</span>')


class Widgets:
    def __init__(self, call: Call) -> None:
        self._turn = Turn.of(call)

    def offer(self, *tools: Action | Offer, state: Mapping[str, str] | None = None) -> Markup:
        """The page's active catalog and the runtime. Handlers get `state` as `call.state`."""
        return Markup(
            '<script type="application/json" id="handrail-manifest">'
            f"{manifest(self._turn, tools, state or {})}</script>\n{self._load('handrail')}"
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
        It does so with every form that takes a file.
        """
        turn, offer = self._turn, as_offer(action)
        takes_file = offer.action.max_upload is not None
        declared = tuple(sorted((state or {}).items()))
        url = address(turn.mount, "uploads" if takes_file else "forms", offer, declared)
        if takes_file:
            url += f"&t={upload_token(turn, url.partition('?')[0])}"
            attributes |= {"enctype": "multipart/form-data", "data_plain": ""}
        # Only a whole page can be posted without the runtime, which brings its own key.
        key = key_field() if turn.location or takes_file else ""
        prepares = " data-prepares" if offer.action.prepares else ""
        controls = str(caller())
        if turn.refill and _is_the_form(turn.refill, offer, url):
            controls = _refilled(turn.refill, controls)
        passwords = password_names(controls)
        if passwords:
            # So that they are kept out of the cookie that brings a refused form back.
            controls += hidden(PASSWORDS_FIELD, " ".join(passwords))
        boxes = box_names(controls) if layout_of(offer.action.model) else []
        if boxes:
            # So that a box which is not ticked can be told from a field that this form leaves out.
            controls += hidden(BOXES_FIELD, " ".join(boxes))
        return Markup(
            f'<form method="post" action="{escape(url)}" data-handrail-action="{offer.action.name}"'
            f"{prepares}{_NOT_BOOSTED}{_attributes_html(attributes)}>"
            f"{session_fields(turn)}{key}{controls}</form>"
        )

    def timeline(self) -> Markup:
        """The person's latest activity, as a region that keeps itself current."""
        return Markup(f'<div data-handrail-region="activity">{timeline_html(self._turn)}</div>')

    def notices(self) -> Markup:
        """Where outcomes are announced. Without it, the runtime adds one to the page."""
        refused, notice = self._refused(), self._turn.remarks.notice
        if refused:
            shown = notice_html(refused.message, tone="refused")
        else:
            shown = notice_html(notice, tone="done") if notice else ""
        return Markup(
            f'<div class="handrail-notices" data-handrail-notices role="status">{shown}</div>'
        )

    def entered(self, name: str, default: object = "") -> object:
        """What the person typed into a form that was refused without JavaScript."""
        refused = self._refused()
        value = refused.values.get(name) if refused else None
        if "." in name and isinstance(value, list) and len(value) == 1:
            value = value[0]  # of a keyed control
        return value if isinstance(value, str) else default

    def ticked(self, name: str, option: str) -> bool:
        """Whether they had chosen this among that form's boxes, buttons or options."""
        refused = self._refused()
        chosen = refused.values.get(name, []) if refused else []
        return option in chosen if isinstance(chosen, list) else option == chosen

    def error(self, name: str) -> Markup:
        """Why that form's control was refused. The runtime does the same by itself."""
        refused = self._refused()
        errors = errors_of(refused) if refused else {}
        return _ERROR.format(errors[name]) if name in errors else Markup()

    def in_language(self, language: str) -> str:
        """The address of this page in another language."""
        path, _, query = self._turn.location.partition("?")
        kept = [pair for pair in query.split("&") if pair and not pair.startswith("lang=")]
        return f"{path}?{'&'.join([*kept, f'lang={language}'])}"

    def console(self, journeys: object = ()) -> Markup:
        """A panel for trying the page's tools by hand, and for playing scripted journeys."""
        content = {"words": console_words(self._turn.call), "journeys": journeys}
        return Markup(
            '<details class="handrail-console" data-handrail-console hidden></details>\n'
            '<script type="application/json" id="handrail-console">'
            f"{script_json(content)}</script>\n{self._load('console')}"
        )

    def _load(self, name: str) -> str:
        url = runtime_url(self._turn.mount.prefix, name)
        return (
            f'<link rel="stylesheet" href="{url}.css">\n'
            f'<script type="module" src="{url}.js"></script>'
        )

    def _refused(self) -> Refill | None:
        typed = self._turn.refill
        return typed if typed and typed.message else None


def _is_the_form(typed: Refill, offer: Offer, url: str) -> bool:
    if typed.action != offer.action.name:
        return False
    if typed.binding:
        return typed.binding in url
    # A summary may have been prepared by a tool, whose address is not the form's.
    return all(typed.values.get(name) == json.loads(value) for name, value in offer.bound)


def _refilled(typed: Refill, controls: str) -> str:
    # A template that calls `ui.error` has placed the messages itself.
    errors = {} if "handrail-error" in controls else errors_of(typed)
    markup = {field: _ERROR.format(words) for field, words in errors.items()}
    return refill(controls, typed.values, markup)


def _attributes_html(attributes: Mapping[str, object]) -> str:
    """`class_` is written `class`, and `data_plain` is written `data-plain`."""
    html = ""
    for keyword, value in attributes.items():
        name = keyword.replace("_", "-").strip("-")
        html += f' {name}="{escape(str(value))}"'
    return html


def hidden(name: str, value: str) -> str:
    # The runtime ignores these when it asks whether a region has changed.
    return f'<input data-volatile="" type="hidden" name="{name}" value="{escape(value)}">'


def key_field() -> str:
    return hidden(KEY_FIELD, secrets.token_urlsafe(12))


def session_fields(turn: Turn) -> str:
    back = hidden(BACK_FIELD, turn.location) if turn.location else ""
    # A region rendered for everybody has no token. The runtime sends it in a header.
    token = turn.visitor.csrf
    return hidden(CSRF_FIELD, token) + back if token else back


def notice_html(text: str, *, tone: str, extra: str = "") -> str:
    return f'<div class="handrail-notice" data-tone="{tone}"><p>{escape(text)}</p>{extra}</div>'
