"""One request to the library's endpoints, from its bytes to a job, and from the reply back."""

from functools import cached_property, partial
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from handrail.core import confirmations, following, intents, pipeline, refusals
from handrail.core.actions import Action
from handrail.core.consents import CONSENT_FIELD
from handrail.core.inputs import InvalidField, fields_of, list_fields, parse_json
from handrail.core.ports import Job, Visitor
from handrail.core.replies import Ask, Binding, Decision, Reply
from handrail.core.results import Refusal, failure
from handrail.core.site import Mount
from handrail.core.turns import Turn, Upload
from handrail.web import answers, cookies, keyed, link_pages, sizes, uploads
from handrail.web.documents import Documents, PostedForm
from handrail.web.manifest import read_binding
from handrail.web.messages import HttpRequest, HttpResponse, Render
from handrail.web.origins import MANIFEST
from handrail.web.uploads import Multipart, UploadRoute
from handrail.web.widgets import BACK_FIELD, CSRF_FIELD, KEY_FIELD, PASSWORDS_FIELD

MAX_KEY = 255
MAX_ROUTE = 2000


class Exchange:
    """`shows_forms` says whether the host can answer a post with the page that its form was on.

    `upload` is given for a route of the site's own that takes a file.
    """

    def __init__(
        self,
        mount: Mount,
        request: HttpRequest,
        *,
        shows_forms: bool,
        upload: UploadRoute | None = None,
    ) -> None:
        self.request = request
        self.mount = mount
        self._shows_forms = shows_forms
        self._kind, _, self._name = request.path.partition("/")
        self._action = mount.site.actions.get(self._name)
        self._limit = sizes.body_limit(mount.site, request.path)
        self._is_tool = self._kind == "tools"
        self.asks_manifest = request.method == "GET" and request.path == MANIFEST
        self.opens_link = request.method == "GET" and self._kind == "links"
        accepts_json = "application/json" in request.headers.get("accept", "")
        self._wants_json = (
            self._is_tool or self.asks_manifest or (accepts_json and not self.opens_link)
        )
        self._typed: dict[str, Any] = {}  # to be shown again if the form is refused
        self._multipart: Multipart | None = None
        self.upload = upload or self._own_upload_route()

    def turn_of(self, visitor: Visitor) -> Turn:
        location = "" if self._wants_json else self._back()
        return Turn(self.mount, visitor, "tool" if self._is_tool else "page", location)

    def tokens(self, turn: Turn) -> tuple[str, str]:
        """The CSRF token that came with the request, and the one that this session's pages have."""
        if self.upload:
            return self._parameter("t"), uploads.upload_token(turn, self.upload.path)
        given = self.request.headers.get("x-csrf-token", "")
        if not (given or self._is_tool):
            given = self._field(CSRF_FIELD)
        return given, turn.visitor.csrf

    @property
    def confirmation(self) -> str:
        """The ID of the confirmation that the request reads or decides, if it does either."""
        if self._kind != "confirmations":
            return ""
        return self._name or intents.id_of(self._field("intent"))

    def check_size(self) -> None:
        if len(self.request.body) > self._limit:
            raise sizes.past(self._limit)

    def binding(self) -> Binding:
        return read_binding(self.mount, self._name, self._parameter("b"))

    def take_multipart(self, turn: Turn, body: Multipart) -> None:
        """From here on an upload is a form like any other, which names the page that it was on."""
        self._multipart = body
        self._form = [(name, value) for name, value in body.fields if name != uploads.FIELD]
        turn.location = self._back()

    def job(self, turn: Turn) -> Job[Reply]:
        method, kind = self.request.method, self._kind
        if method == "POST" and (kind in ("tools", "forms") or self.upload):
            return pipeline.act(turn, self._ask(turn))
        if method == "POST" and kind == "confirmations" and not self._name:
            return pipeline.decide(turn, self._decision(), live=self._wants_json)
        if self.opens_link:
            return following.arrive(turn, self._name)
        if method == "POST" and kind == "links":
            return following.follow(turn, self._name, self._field(link_pages.CHOICE_FIELD))
        if self.asks_manifest:
            return pipeline.offers(turn, self._route())
        if method == "GET" and kind == "confirmations":
            return pipeline.outcome(turn, self._name)
        if method == "GET" and kind == "summaries" and not self._wants_json:
            token = cookies.kept_summary(self.request.cookies).token
            return pipeline.look(turn, partial(confirmations.show_again, turn, self._name, token))
        raise refusals.no_such_action()

    def respond(self, turn: Turn, reply: Reply, render: Render) -> HttpResponse:
        if self.asks_manifest and reply.update:
            return answers.for_app(turn, reply.update)
        if self._wants_json:
            body = answers.for_runtime(turn, reply, render)
            # Or else the page would go on showing a form as it was last refused.
            dropped = cookies.drop_typed(self.request.cookies) if reply.result["ok"] else ()
            return body._replace(cookies=dropped) if dropped else body
        if (self._kind == "links" or turn.link) and not reply.opened:
            return self._link_page(turn, reply, render)
        documents = Documents(turn, self.request, render, shows_forms=self._shows_forms)
        if self._kind == "summaries":
            return documents.for_summary_page(reply)
        passwords = self._field(PASSWORDS_FIELD).split()
        signature = self._parameter("b").rpartition(".")[2]
        return documents.for_form(reply, PostedForm(signature, self._typed, passwords))

    def failure(self, error: Exception) -> Reply:
        refusal = error if isinstance(error, Refusal) else None
        return Reply(failure(error), self._action, refusal=refusal)

    def _link_page(self, turn: Turn, reply: Reply, render: Render) -> HttpResponse:
        if self._kind != "links":
            return link_pages.decided_page(turn, reply, render)
        path = f"{self.mount.prefix}/links/{quote(self._name, safe='', errors='replace')}"
        if self.opens_link and reply.result["ok"]:
            return link_pages.arrival_page(turn, path, render)
        return link_pages.stopped_page(turn, reply, path, render)

    def _own_upload_route(self) -> UploadRoute | None:
        action = self._action
        if self._kind != "uploads" or action is None or action.max_upload is None:
            return None
        return UploadRoute(f"{self.mount.prefix}/{self.request.path}", action, action.max_upload)

    def _ask(self, turn: Turn) -> Ask:
        action, headers = self._action, self.request.headers
        if action is None or (self._is_tool and not action.tool):
            raise refusals.no_such_action()
        binding = self.binding()
        key = headers.get("idempotency-key", "")
        if len(key) > MAX_KEY:
            raise InvalidField("Idempotency-Key", "Use at most 255 characters.")
        if self._is_tool:
            values = self._tool_values()
        else:
            controls = self._form_values(action)
            self._typed = _as_typed(action, controls)
            values = keyed.as_items(action.model, controls)
            if self.upload and self._multipart:
                turn.upload = self.upload.file_in(self._multipart)
            key = key or self._form_key(values, turn.upload)
        shown = headers.get("handrail-shown", "")
        awaited = headers.get("handrail-awaited", "")
        return Ask(action, values, binding, key, shown, awaited, self._wants_json)

    def _decision(self) -> Decision:
        form = dict(self._form)
        ticked = {value for name, value in self._form if name == CONSENT_FIELD}
        return Decision(
            form.get("intent", ""), form.get("decision", ""), form.get("passkey", ""), ticked
        )

    def _route(self) -> str:
        route = dict(parse_qsl(self.request.query)).get("route", "/")
        if len(route) > MAX_ROUTE or not route.isprintable():
            raise InvalidField("route", "Give a path of at most 2,000 printable characters.")
        return route

    def _tool_values(self) -> dict[str, Any]:
        values = parse_json(self.request.body).get("input")
        if not isinstance(values, dict | None):
            raise InvalidField("input", "This must be a JSON object.")
        return values or {}

    def _form_values(self, action: Action) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, value in self._form:
            if name in list_fields(action.model):
                values.setdefault(name, []).append(value)
            elif keyed.is_keyed(action.model, name):
                values.setdefault(name, []).append(value.replace("\r\n", "\n"))
            elif name not in (KEY_FIELD, BACK_FIELD, PASSWORDS_FIELD, CSRF_FIELD):
                values[name] = value.replace("\r\n", "\n")
        return values

    def _form_key(self, values: dict[str, Any], upload: Upload | None) -> str:
        """The same values from the same copy of a page are a double click.

        A person who goes back, corrects the form and sends it again means a new request.
        """
        page = self._field(KEY_FIELD)
        if upload:
            return f"{page}{values!r}{upload.digest()}"
        return f"{page}{values!r}" if page else ""

    @cached_property
    def _form(self) -> list[tuple[str, str]]:
        # Bytes that are not UTF-8 become lone surrogates, which validation refuses by name.
        text = self.request.body[: self._limit + 1].decode(errors="surrogateescape")
        return parse_qsl(text, keep_blank_values=True, errors="surrogateescape")

    def _field(self, name: str) -> str:
        return next((value for field, value in self._form if field == name), "")

    def _parameter(self, name: str) -> str:
        """Ours hold nothing that needs unquoting."""
        rest = f"&{self.request.query}".partition(f"&{name}=")[2]
        return rest.partition("&")[0]

    def _back(self) -> str:
        """The page that the form was on. Always a path on this site."""
        if self._kind == "links":
            return self.mount.prefix.rpartition("/")[0] or "/"
        named = self._field(BACK_FIELD) or cookies.kept_summary(self.request.cookies).back
        try:
            url = urlsplit(named or self.request.headers.get("referer", ""))
        except ValueError:
            return "/"
        path = url.path + (f"?{url.query}" if url.query else "")
        local = path.startswith("/") and not path.startswith(("//", "/\\", self.mount.prefix))
        return path if local and path.isascii() and path.isprintable() else "/"


def _as_typed(action: Action, values: dict[str, Any]) -> dict[str, Any]:
    """A form's values, fit to be shown. A box that was not ticked is there, with no value."""
    sent: dict[str, Any] = {name: [] for name in fields_of(action.model)}
    for name, value in values.items():
        sent[name] = list(map(_printable, value)) if isinstance(value, list) else _printable(value)
    return sent


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()
