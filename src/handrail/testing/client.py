"""One browser tab, with its agent and its person, played over HTTP."""

import json
import time
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from handrail.testing import transport
from handrail.testing.markup import Form, Markup

Result = dict[str, Any]


class OpenSummary(NamedTuple):
    id: str
    text: str
    form: Form


class Client:
    """`http` is an httpx client, or the test client of Django, Flask, FastAPI or Starlette.

    Two clients on one are two tabs. After each request, `response` is the raw one, and `summary`
    is the open summary or None. `path` is the page's address, which a tool with a home changes.
    `headers` go with every request.
    """

    def __init__(self, http: Any, headers: Mapping[str, str] | None = None) -> None:
        self.http = http
        self._headers = dict(headers or {})
        self._base: str | None = None  # where the manifest is, if there is no page
        self.response: Any = None
        self.summary: OpenSummary | None = None
        self.path = ""
        self._running = ""  # where to read the outcome of the last effect that was under way
        self._page = Markup("")
        self._manifest: dict[str, Any] = {"csrf": "", "tools": []}

    @property
    def tools(self) -> dict[str, dict[str, Any]]:
        """The active catalog, by name."""
        return {tool["name"]: tool for tool in self._manifest["tools"]}

    @property
    def csrf_token(self) -> str:
        return str(self._manifest["csrf"])

    @property
    def text(self) -> str:
        """The words of the page as it was opened."""
        return self._page.text

    def open(self, path: str) -> "Client":
        self.response, self.summary = transport.get(self.http, path, self._headers), None
        self._show(path, self.response)
        self._base = None
        return self

    def connect(self, route: str = "/", *, base: str = "/_handrail") -> "Client":
        """Take a single-page app's catalog for this route, in place of opening a page."""
        self._base, self.summary = base, None
        self.response = self._go_to_route(route)
        assert self.response.status_code == 200, f"No manifest, but {self.response.text}"
        return self

    def open_link(self, url: str) -> Result:
        """Open an assistant's link as the person. Gives the result of preparing what it asks."""
        self.open(urlsplit(url).path)
        forms = [form for form in self._page.forms if form.url == self.path]
        assert forms, f"The link does not open. Its page says: {self.text}"
        return self._post_form(forms[0], {})

    def call(self, tool: str, input: object = None, *, key: str | None = None) -> Result:
        """Call one of the page's tools, as the agent."""
        assert tool in self.tools, f"The page offers {list(self.tools)}, not {tool}"
        body = json.dumps({"input": {} if input is None else input})
        return self._post(self.tools[tool]["url"], body, "application/json", key)

    def submit(self, action: str, values: dict[str, Any] | None = None) -> Result:
        """Send one of the page's forms, as the person. `values` also picks among several."""
        values = {name: _as_sent(value) for name, value in (values or {}).items()}
        forms = [form for form in self._page.forms if form.action == action]
        assert forms, f"The page has no form for {action}"
        form = max(forms, key=lambda form: len(form.hidden.items() & values.items()))
        return self._post_form(form, values)

    def confirm(
        self, summary: OpenSummary | None = None, *, passkey: str = "", consents: Iterable[str] = ()
    ) -> Result:
        """Tick these `consents` and press Confirm, as the person. An earlier summary is replayed.

        `passkey` is an authenticator's answer, as JSON, to the `passkey` options in `response`.
        """
        return self._decide(summary, "confirm", passkey=passkey, consent=list(consents))

    def decline(self, summary: OpenSummary | None = None) -> Result:
        return self._decide(summary, "decline")

    def outcome(self, *, wait: float = 10) -> Result:
        """After `IN_PROGRESS`: read how the effect ended, for at most `wait` seconds."""
        assert self._running, "Nothing was under way"
        deadline = time.monotonic() + wait
        headers = {**self._headers, "Accept": "application/json", "X-CSRF-Token": self.csrf_token}
        while True:
            self.response = transport.get(self.http, self._running, headers)
            result: Result = json.loads(self.response.text)["result"]
            if result["code"] != "IN_PROGRESS" or time.monotonic() >= deadline:
                return result
            time.sleep(0.1)

    def _decide(self, summary: OpenSummary | None, decision: str, **fields: object) -> Result:
        summary = summary or self.summary
        assert summary is not None, "No summary is open"
        return self._post_form(summary.form, {"decision": decision, **fields})

    def _post_form(self, form: Form, values: dict[str, Any]) -> Result:
        fields = {name: value for name, value in form.hidden.items() if name != "_key"} | values
        return self._post(
            form.url, urlencode(fields, doseq=True), "application/x-www-form-urlencoded"
        )

    def _post(self, url: str, body: str, content_type: str, key: str | None = None) -> Result:
        headers = {
            **self._headers,
            "Accept": "application/json",
            "Content-Type": content_type,
            "X-CSRF-Token": self.csrf_token,
            **({"Idempotency-Key": key} if key else {}),
            **({"Handrail-Shown": self.summary.id} if self.summary else {}),
        }
        self.response = transport.post(self.http, url, body, headers)
        if "json" not in self.response.headers.get("content-type", ""):
            raise AssertionError(f"{url} gave no result, but {self.response.status_code}")
        reply = json.loads(self.response.text)
        if "home" not in reply or self._go_home(reply):
            self._manifest = reply.get("manifest", self._manifest)
        if "running" in reply:
            self._running = "{url}/{id}".format_map(reply["running"])
        if reply.get("closes") or "running" in reply:
            self.summary = None
        confirmation = reply.get("confirmation")
        if confirmation:
            shown = Markup(confirmation["html"])
            self.summary = OpenSummary(confirmation["id"], shown.text, shown.forms[0])
        result: Result = reply["result"]
        return result

    def _go_home(self, reply: dict[str, Any]) -> bool:
        """Move as the runtime would. Says whether the tab is then on the reply's page."""
        home, here = urlsplit(reply["home"]), urlsplit(self.path)
        query, present = (parse_qsl(url.query, keep_blank_values=True) for url in (home, here))
        # A read with no view, which only its home can show. Any other success has a notice.
        exact = reply["result"]["ok"] and not reply.keys() & {"regions", "notice"}
        has_query = set(query) == set(present) if exact else set(query) <= set(present)
        if home.path == here.path and has_query:
            return True
        if self.summary:
            return False
        params = reply.get("params", {})
        given = [(name, value) for name, value in query if name not in params]
        given += [(name, value) for name, value in params.items() if value is not None]
        path = home._replace(query=urlencode(given), fragment="").geturl()
        if self._base is not None:
            return bool(self._go_to_route(path).status_code == 200)
        page = transport.get(self.http, path, self._headers)
        if page.status_code != 200:
            return False
        self._show(path, page)
        return True

    def _go_to_route(self, route: str) -> Any:
        url = f"{self._base}/manifest?{urlencode({'route': route})}"
        response = transport.get(self.http, url, self._headers)
        if response.status_code == 200:
            self.path, self._page, self._manifest = route, Markup(""), json.loads(response.text)
        return response

    def _show(self, path: str, page: Any) -> None:
        self.path, self._page = path, Markup(page.text)
        self._manifest = self._page.manifest or {"csrf": "", "tools": []}


def _as_sent(value: object) -> str | tuple[str, ...]:
    """A list is a control that is repeated."""
    return tuple(map(str, value)) if isinstance(value, list) else str(value)
