"""Handrail as a guest in a site that has its own sign-in, session, CSRF protection and database.

Django, Flask and FastAPI each fill in a `GuestVisit`. The rest is the same for all three.
"""

from abc import abstractmethod
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from handrail.core import refusals
from handrail.core.call import Call
from handrail.core.ports import Job, Ledger, Visitor
from handrail.core.results import Refusal
from handrail.core.settings import Settings
from handrail.core.site import Mount, Site
from handrail.core.turns import Turn
from handrail.hosts.remote.serving import REMOTE_PATHS, RemoteEndpoint
from handrail.hosts.serving import Visit, serve
from handrail.hosts.throttle import Throttle
from handrail.ledgers.outages import as_refusal, is_unavailable
from handrail.web.assets import RUNTIME
from handrail.web.cookies import kept_typed
from handrail.web.exchange import Exchange
from handrail.web.messages import Body, Document, HttpRequest, Redirect
from handrail.web.origins import FOR_BEARER, bearer_of, cors_headers
from handrail.web.policy import negotiate_language, webmcp_headers
from handrail.web.tokens import seal
from handrail.web.widgets import Widgets

T = TypeVar("T")

PREFIX = "/_handrail"

# A token starts with whether its page was signed in, so that a lost sign-in can be told as that.
_SIGNED_IN, _ANONYMOUS = "s", "a"
_DOCUMENT_HEADERS = {
    "content-type": "text/html; charset=utf-8",
    "x-frame-options": "DENY",
    "referrer-policy": "same-origin",
}


class Account(NamedTuple):
    user: Any
    id: object  # None for a visitor who is not signed in
    lasting: str = ""  # if `id` can change, a name for them that cannot


@dataclass(slots=True)
class GuestVisitor(Visitor):
    """Its session is a digest of the browser's secret, a space, and the person."""

    def names(self) -> list[tuple[str, str]]:
        """The first release knew a person only by their alias."""
        names = [(self.person, self.session)]
        if self.alias:
            session = f"{self.session.partition(' ')[0]} {self.alias}"
            names += [(self.person, session), (self.alias, session)]
        return names

    def recall(self, person: str) -> None:
        browser = self.session.partition(" ")[0]
        self.session, self.person = f"{browser} {person}", person


class GuestVisit(Visit):
    mount: Mount
    location: str  # the request's own path and query
    language: str  # a tag, or a whole Accept-Language header
    cookies: Mapping[str, str]

    @abstractmethod
    def account(self) -> Account: ...

    @abstractmethod
    def sign_in_once(self, user: Any) -> None:
        """Make `account`, and the site's own code, find this user or nobody, for this request."""

    @abstractmethod
    def cookie_session(self) -> str:
        """The secret behind the site's CSRF token, or "" if this browser has none."""

    @abstractmethod
    def issue_token(self) -> str:
        """The site's own CSRF token. Starts a session if there is none."""

    @abstractmethod
    def ledger(self) -> Ledger:
        """For reading, in whatever transaction the site's own views would have."""

    @abstractmethod
    def render_own(self, name: str, context: dict[str, Any]) -> str | None:
        """The site's own template of that name, if it has one."""

    @abstractmethod
    def render_default(self, name: str, context: dict[str, Any]) -> str: ...

    def session(self) -> str:
        # A digest, since signed tokens all begin alike and the throttle keeps only a beginning.
        return (
            self.mount.signer.digest("bearer", self.bearer)
            if self.bearer
            else self.cookie_session()
        )

    def start_session(self) -> None:
        self.issue_token()

    def visitor(self) -> Visitor:
        signer = self.mount.signer
        if self.bearer:
            # Tokens are refreshed while a summary is open, so its session is the person's alone.
            account, theirs, browser = self._bearers_account(), "", FOR_BEARER
        else:
            account, theirs = self.account(), self.issue_token()
            browser = signer.digest("browser", self.session())
        signed_in = account.id is not None
        called = str(account.id) if signed_in else f"anonymous:{browser}"
        # Our part ties the token to the person, so that a page left open cannot act as the next.
        state = FOR_BEARER if self.bearer else _SIGNED_IN if signed_in else _ANONYMOUS
        ours = seal(signer, state + signer.digest("csrf", f"{browser} {called}"))
        person = account.lasting or called
        return GuestVisitor(
            session=f"{browser} {person}",
            person=person,
            csrf=f"{ours}.{theirs}",
            language=self._language(),
            signed_in=signed_in,
            user=account.user,
            alias="" if called == person else called,
        )

    def as_assistant(self, user: Any) -> Visitor:
        self.sign_in_once(user)
        user, id, lasting = self.account()
        called = "" if id is None else str(id)
        person = lasting or called
        alias = "" if called == person else called
        return Visitor("", person, "", signed_in=id is not None, user=user, alias=alias)

    def nobody(self) -> Visitor:
        return Visitor("", "", "", self._language(), signed_in=False)

    def session_ending(self, token: str, visitor: Visitor, request: HttpRequest) -> Refusal | None:
        was_signed_in = token.startswith(_SIGNED_IN)
        if was_signed_in and not visitor.signed_in:
            return refusals.signed_out()
        # A site may renew every cookie at sign-in. Then only the browser's own word, that one of
        # this site's pages is asking, tells a change of account from someone else's token.
        from_a_page = "origin" in request.headers or "sec-fetch-site" in request.headers
        if was_signed_in != visitor.signed_in or from_a_page:
            return refusals.session_replaced()
        return None

    def run_blocking(self, job: Job[T]) -> T:
        return _without_a_loop(self.run(job))

    async def run_beforehand(self, job: Job[None]) -> None:
        # The site may have given the whole request one transaction, which the job itself needs.
        job.work(self.ledger())

    def failed(self, error: Exception) -> Exception:
        return as_refusal(error)

    def render(self, call: Call | None, name: str, context: dict[str, Any]) -> str:
        try:
            html = self.render_own(name, context)
        except Exception as error:
            # The site's own frame may need the very database that has just failed.
            if not is_unavailable(error):
                raise
            html = None
        return self.render_default(name, context) if html is None else html

    def widgets(self, notice: str = "") -> Widgets:
        # A view's partial is rendered at one of our endpoints, which is no page to come back to.
        is_a_page = not self.location.startswith(self.mount.prefix)
        turn = Turn(self.mount, self.visitor(), "page", self.location if is_a_page else "")
        turn.surroundings = self
        turn.use(self.ledger())
        turn.remarks.notice = notice
        turn.refill = kept_typed(turn, self.cookies)
        return Widgets(turn.call)

    def _bearers_account(self) -> Account:
        """Sites refuse a bad token with any status, and its holder is never taken for anonymous."""
        try:
            account = self.account()
        except Exception as error:
            refusal = self.mount.site.refusal_for(error) or self.refusal_for(error)
            if refusal is None or refusal.code == "TEMPORARY_FAILURE":
                raise
            raise refusals.sign_in_required() from error
        if account.id is None:
            raise refusals.sign_in_required()
        return account

    def _language(self) -> str:
        return negotiate_language(self.mount.site.translations, self.language)


class Guest:
    def __init__(self, site: Site, settings: Settings, site_secret: str | bytes | None) -> None:
        if isinstance(site_secret, bytes):
            site_secret = site_secret.hex()
        secret = settings.secret or site_secret
        self.site = site
        self.settings = settings
        self._throttle = Throttle() if settings.rate_limit else None
        # A site may be mounted under a path that only a request reveals.
        self.mount_at = lru_cache(32)(lambda prefix: Mount(site, settings, secret, prefix))
        self.mount_at(PREFIX)  # so that a mistake in the set-up shows now

    def page_headers(self, present: Mapping[str, str] | Any) -> dict[str, str]:
        """What to add to a response's headers for WebMCP. The site's own choices stand."""
        wanted = webmcp_headers(self.settings)
        headers = {name: value for name, value in wanted.items() if name not in present}
        policy = present.get("permissions-policy")
        if policy and "tools=" not in policy:
            headers["permissions-policy"] = f"{policy}, {wanted['permissions-policy']}"
        return headers

    def answer(self, visit: GuestVisit, request: HttpRequest) -> Body | Redirect:
        kind, _, name = request.path.partition("/")
        if kind == "static":
            return RUNTIME.serve(name, request.headers)
        if request.path in REMOTE_PATHS:
            return self._serve_assistant(visit, request)
        is_preflight = request.method == "OPTIONS"
        answer = Body(204, b"", {}) if is_preflight else self._serve(visit, request)
        cors = cors_headers(request, self.settings)
        if cors and isinstance(answer, Body):
            return answer._replace(headers={**answer.headers, **cors})
        return answer

    def remote_endpoint(self, mount: Mount, *, holds_thread: bool) -> RemoteEndpoint:
        return RemoteEndpoint(
            mount, f"{mount.prefix}/mcp", self._throttle, holds_thread=holds_thread
        )

    def _serve_assistant(self, visit: GuestVisit, request: HttpRequest) -> Body:
        """The SDK needs an event loop, and each job comes back from it to the request's thread."""
        if visit.mount.remote is None:
            return Body(404, b"Not found", {"content-type": "text/plain"})
        from asgiref.sync import async_to_sync, sync_to_async

        endpoint = self.remote_endpoint(visit.mount, holds_thread=True)
        return async_to_sync(endpoint.serve)(visit, request, sync_to_async(visit.run_blocking))

    def _serve(self, visit: GuestVisit, request: HttpRequest) -> Body | Redirect:
        visit.bearer = bearer_of(request)
        # A page of the site's may be shown only through the site's own middleware.
        exchange = Exchange(visit.mount, request, shows_forms=False)
        response = _without_a_loop(serve(visit, exchange, self._throttle))
        if not isinstance(response, Document):
            return response
        page = visit.render(None, "handrail/page.html", response.context)
        headers = {**_DOCUMENT_HEADERS, "cache-control": response.cache_control}
        return Body(response.status, page.encode(), headers, response.cookies)


def settings_from(config: Callable[[str], Any]) -> Settings:
    """`config(name)` gives the framework's `HANDRAIL_*` values. They win over the environment."""
    given = {name: config(f"HANDRAIL_{name.upper()}") for name in Settings.model_fields}
    return Settings(**{name: value for name, value in given.items() if value is not None})


def _without_a_loop(serving: Coroutine[Any, Any, T]) -> T:
    """A guest's visit blocks where Starlette's would wait, so the sequence ends in one step."""
    try:
        serving.send(None)
    except StopIteration as finished:
        result: T = finished.value
        return result
    raise AssertionError("a guest's visit awaited something")
