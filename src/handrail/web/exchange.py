"""One request to the library's endpoints, from its bytes to a job, and from the reply back."""

from functools import cached_property, partial
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from handrail.core import confirmations, intents, refusals
from handrail.core.call import Call
from handrail.core.inputs import MAX_BODY, InvalidField, list_fields, parse_json
from handrail.core.pipeline import Pipeline
from handrail.core.ports import Job, Visitor
from handrail.core.replies import Ask, Reply
from handrail.core.results import Refusal, failure
from handrail.web import answers, cookies, documents
from handrail.web.manifest import read_binding
from handrail.web.messages import Document, HttpRequest, HttpResponse, Redirect, Render
from handrail.web.widgets import BACK_FIELD, KEY_FIELD

MAX_KEY = 255


class Exchange:
    """The host checks its session and CSRF token, runs `job()`, and sends `respond(reply)`.

    Any exception on the way goes to `fail`.
    """

    def __init__(
        self, pipeline: Pipeline, request: HttpRequest, visitor: Visitor, render: Render
    ) -> None:
        self._pipeline = pipeline
        self._request = request
        self._render = render
        self._kind, _, self._name = request.path.partition("/")
        is_tool = self._kind == "tools"
        self.wants_json = is_tool or "application/json" in request.headers.get("accept", "")
        self._values: dict[str, Any] = {}
        self.call = Call(pipeline, visitor, "tool" if is_tool else "page")
        if not self.wants_json:
            self.call._location = self._back()

    @property
    def csrf_token(self) -> str:
        """The token that came with the request, in the header or in the form."""
        self._check_size()
        if token := self._request.headers.get("x-csrf-token"):
            return token
        return self._field(self.call._visitor.csrf_field) if self._kind != "tools" else ""

    @property
    def confirmation(self) -> str:
        """The ID of the confirmation that the request reads or decides, if it does either."""
        if self._kind != "confirmations":
            return ""
        return self._name or intents.id_of(self._field("intent"))

    def job(self) -> Job[Reply]:
        self._check_size()
        method, kind = self._request.method, self._kind
        if method == "POST" and kind in ("tools", "forms"):
            return self._pipeline.act(self.call, self._ask())
        if method == "POST" and kind == "confirmations" and not self._name:
            return self._pipeline.decide(self.call, dict(self._form), live=self.wants_json)
        if method == "GET" and kind == "confirmations":
            return self._pipeline.outcome(self.call, self._name)
        if method == "GET" and kind == "summaries" and not self.wants_json:
            token, _ = cookies.kept_summary(self.call)
            show = partial(confirmations.show_again, self.call, self._name, token)
            return self._pipeline.look(self.call, show)
        raise refusals.no_such_action()

    def respond(self, reply: Reply) -> HttpResponse:
        if self.wants_json:
            return answers.for_runtime(self.call, reply, self._render)
        if self._kind == "summaries":
            return documents.for_summary_page(self.call, reply, self._render)
        navigating = self._is_navigation()
        response = documents.for_plain_form(
            self.call, reply, self._render, self._values, navigating=navigating
        )
        if isinstance(response, Document) and navigating and not reply.opened:
            # Back to a post's answer is the browser's own error page, unless it kept a copy.
            return response._replace(cache_control="private, no-cache")
        if isinstance(response, Redirect) and self._is_https():
            return response._replace(cookies=tuple(f"{each}; Secure" for each in response.cookies))
        return response

    def fail(self, error: Exception) -> HttpResponse:
        action = self._pipeline.site.actions.get(self._name)
        refusal = error if isinstance(error, Refusal) else None
        return self.respond(Reply(failure(error), action, refusal=refusal))

    def _is_navigation(self) -> bool:
        headers = self._request.headers
        # Browsers send the first only over HTTPS and to localhost.
        return headers.get("sec-fetch-mode") == "navigate" or "upgrade-insecure-requests" in headers

    def _is_https(self) -> bool:
        origin = self._request.headers.get("origin") or self._pipeline.settings.base_url or ""
        return origin.startswith("https:")

    def _check_size(self) -> None:
        if len(self._request.body) > MAX_BODY:
            raise refusals.too_large()

    def _ask(self) -> Ask:
        action = self._pipeline.site.actions.get(self._name)
        if action is None or (self._kind == "tools" and not action.tool):
            raise refusals.no_such_action()
        request = self._request
        signed = request.query.partition("b=")[2].partition("&")[0]
        binding = read_binding(self._pipeline, action.name, signed)
        key = request.headers.get("idempotency-key", "")
        if len(key) > MAX_KEY:
            raise InvalidField("Idempotency-Key", "Use at most 255 characters.")
        if self._kind == "tools":
            self._values = parse_json(request.body).get("input", {})
            if self._values is None:
                self._values = {}
            if not isinstance(self._values, dict):
                raise InvalidField("input", "This must be a JSON object.")
        else:
            self._values = self._form_values(list_fields(action.model))
            if not key and (token := self._field(KEY_FIELD)):
                # A person who goes back, corrects the form and sends it again means a new request.
                key = f"{token}{self._values!r}"
        shown = request.headers.get("handrail-shown", "")
        awaited = request.headers.get("handrail-awaited", "")
        return Ask(action, self._values, binding, key, shown, awaited, self.wants_json)

    @cached_property
    def _form(self) -> list[tuple[str, str]]:
        # Bytes that are not UTF-8 become lone surrogates, which validation refuses by name.
        text = self._request.body[: MAX_BODY + 1].decode(errors="surrogateescape")
        return parse_qsl(text, keep_blank_values=True, errors="surrogateescape")

    def _field(self, name: str) -> str:
        return next((value for field, value in self._form if field == name), "")

    def _form_values(self, lists: frozenset[str]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, value in self._form:
            if name in lists:
                values.setdefault(name, []).append(value)
            elif name not in (KEY_FIELD, BACK_FIELD, self.call._visitor.csrf_field):
                values[name] = value.replace("\r\n", "\n")
        return values

    def _back(self) -> str:
        """The page that the form was on. Always a path on this site."""
        named = self._field(BACK_FIELD) or cookies.kept_summary(self.call)[1]
        try:
            url = urlsplit(named or self._request.headers.get("referer", ""))
        except ValueError:
            return "/"
        path = url.path + (f"?{url.query}" if url.query else "")
        local = path.startswith("/") and not path.startswith(("//", "/\\", self._pipeline.prefix))
        return path if local and path.isascii() and path.isprintable() else "/"
