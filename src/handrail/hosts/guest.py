"""Handrail as a guest in a site that has its own sign-in, session, CSRF protection and database.

A host fills in a `Visit` with its framework's ways of doing things. The rest is the same for all.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from handrail.core import confirmations, refusals
from handrail.core.call import Call
from handrail.core.pipeline import Pipeline
from handrail.core.ports import Job, Ledger, Visitor
from handrail.core.replies import Reply
from handrail.core.results import Refusal
from handrail.core.settings import Settings
from handrail.core.site import Site
from handrail.hosts.throttle import Throttle
from handrail.ledgers.outages import as_refusal, is_unavailable
from handrail.web.assets import RUNTIME
from handrail.web.exchange import Exchange
from handrail.web.messages import Body, Document, HttpRequest, Redirect
from handrail.web.policy import is_same_origin, negotiate_language, webmcp_headers
from handrail.web.rendering import render_with
from handrail.web.tokens import is_current, is_sealed, seal
from handrail.web.widgets import Widgets

PREFIX = "/_handrail"

# A token starts with whether its page was signed in, so that a lost sign-in can be told as that.
_SIGNED_IN, _ANONYMOUS = "s", "a"
_USUAL_REFUSALS = {
    401: refusals.sign_in_required,
    403: refusals.permission_denied,
    404: refusals.not_found,
}
_DOCUMENT_HEADERS = {
    "content-type": "text/html; charset=utf-8",
    "x-frame-options": "DENY",
}


class Account(NamedTuple):
    user: Any
    id: object  # None for a visitor who is not signed in


class Visit(ABC):
    """One request, as its framework knows it."""

    prefix: str  # where the endpoints are mounted
    location: str  # the request's own path and query
    address: str  # the client's
    language: str  # a tag, or a whole Accept-Language header
    cookie_header: str

    @abstractmethod
    def account(self) -> Account: ...

    @abstractmethod
    def session(self) -> str:
        """A secret that only this browser's requests carry, or "" if it has none yet."""

    @abstractmethod
    def issue_token(self) -> str:
        """The site's own CSRF token. Starts a session if there is none."""

    @abstractmethod
    def accepts_token(self, token: str) -> bool:
        """Whether the site's own CSRF protection lets this request through."""

    @abstractmethod
    def ledger(self) -> Ledger:
        """For a page to read from."""

    @abstractmethod
    def transact(self, job: Job[Reply]) -> Reply: ...

    @abstractmethod
    def status_of(self, error: Exception) -> int:
        """The HTTP status that the framework would give this exception."""

    @abstractmethod
    def render(self, name: str, context: dict[str, Any]) -> str:
        """The site's own template of that name, or else the default."""


class Guest:
    def __init__(self, site: Site, settings: Settings, site_secret: str | bytes | None) -> None:
        secret = settings.secret or (
            site_secret.hex() if isinstance(site_secret, bytes) else site_secret
        )
        self.site = site
        self._settings = settings
        self._throttle = Throttle() if settings.rate_limit else None
        # A site may be mounted under a path that only a request reveals.
        self.pipeline = lru_cache(32)(lambda prefix: Pipeline(site, settings, secret, prefix))
        self.pipeline(PREFIX)

    def widgets(self, visit: Visit) -> Widgets:
        call = Call(self.pipeline(visit.prefix), self._visitor(visit), "page", visit.location)
        call._ledger = visit.ledger()
        return Widgets(call)

    def page_headers(self, present: Mapping[str, str] | Any) -> dict[str, str]:
        """What to add to a response's headers for WebMCP. The site's own choices stand."""
        wanted = webmcp_headers(self._settings)
        headers = {name: value for name, value in wanted.items() if name not in present}
        policy = present.get("permissions-policy")
        if policy and "tools=" not in policy:
            headers["permissions-policy"] = f"{policy}, {wanted['permissions-policy']}"
        return headers

    def answer(self, visit: Visit, request: HttpRequest) -> Body | Redirect:
        kind, _, name = request.path.partition("/")
        if kind == "static":
            return RUNTIME.serve(name)

        def render(name: str, context: dict[str, Any]) -> str:
            try:
                return visit.render(name, context)
            except Exception as error:
                # The site's own frame may need the very database that has just failed.
                if not is_unavailable(error):
                    raise
                return render_with(None, name, context)

        pipeline = self.pipeline(visit.prefix)
        exchange = Exchange(pipeline, request, self._nobody(visit), render)
        try:
            if self._throttle:
                self._throttle.admit(visit.session(), visit.address)
            if not visit.session():
                raise refusals.session_expired()
            exchange = Exchange(pipeline, request, self._visitor(visit), render)
            response = exchange.respond(visit.transact(self._job(visit, request, exchange)))
        except Exception as error:
            usual = _USUAL_REFUSALS.get(visit.status_of(error))
            response = exchange.fail(usual() if usual else as_refusal(error))
        if isinstance(response, Document):
            page = render("handrail/page.html", response.context)
            headers = {**_DOCUMENT_HEADERS, "cache-control": response.cache_control}
            return Body(response.status, page.encode(), headers)
        return response

    def _job(self, visit: Visit, request: HttpRequest, exchange: Exchange) -> Job[Reply]:
        visitor = exchange.call._visitor
        ours, _, theirs = exchange.csrf_token.partition(".")
        posts = request.method == "POST"
        if posts and not is_same_origin(request.headers, self._settings):
            raise refusals.csrf_invalid()
        if is_current(ours, visitor.csrf.partition(".")[0]):
            if posts and not visit.accepts_token(theirs):
                raise refusals.csrf_invalid()
        elif ending := _how_the_page_lost_its_session(exchange.call, request, ours):
            return _after_sign_out(exchange, ending, replayed=posts)
        elif posts:
            raise refusals.csrf_invalid()
        return exchange.job()

    def _visitor(self, visit: Visit) -> Visitor:
        signer = self.pipeline(visit.prefix).signer
        (user, id), theirs = visit.account(), visit.issue_token()
        session, signed_in = signer.digest("browser", visit.session()), id is not None
        person = str(id) if signed_in else f"anonymous:{session}"
        # Our part ties the token to the person, so that a page left open cannot act as the next.
        state = _SIGNED_IN if signed_in else _ANONYMOUS
        ours = seal(signer, state + signer.digest("csrf", f"{session} {person}"))
        language = negotiate_language(self.site.translations, visit.language)
        visitor = Visitor(f"{session} {person}", person, f"{ours}.{theirs}", language, signed_in)
        visitor.user, visitor.cookies = user, visit.cookie_header
        return visitor

    def _nobody(self, visit: Visit) -> Visitor:
        language = negotiate_language(self.site.translations, visit.language)
        return Visitor("", "", "", language, signed_in=False)


def _how_the_page_lost_its_session(call: Call, request: HttpRequest, token: str) -> Refusal | None:
    """For a token that is not this session's. None if no page of this browser's can have had it."""
    if not is_sealed(call._pipeline.signer, token):
        return None
    was_signed_in, is_signed_in = token.startswith(_SIGNED_IN), call._visitor.signed_in
    if was_signed_in and not is_signed_in:
        return refusals.signed_out()
    # A site may renew every cookie at sign-in. Then only the browser's own word, that one of this
    # site's pages is asking, tells a change of account from a token that someone else was given.
    from_a_page = "origin" in request.headers or "sec-fetch-site" in request.headers
    return refusals.session_replaced() if was_signed_in != is_signed_in or from_a_page else None


def _after_sign_out(exchange: Exchange, ending: Refusal, *, replayed: bool) -> Job[Reply]:
    """The site no longer says who this was, so the browser is matched with the intent's person."""
    call, id = exchange.call, exchange.confirmation

    def work(ledger: Ledger) -> Reply:
        if intent := ledger.intent(id) if id.isascii() and id.isalnum() else None:
            browser = call._visitor.session.partition(" ")[0]
            call.person, call._visitor.session = intent.person, f"{browser} {intent.person}"
        call._enter(ledger, writes=False)
        try:
            return confirmations.after_sign_out(call, id, replayed=replayed)
        except Refusal:
            raise ending from None

    return Job(work, writes=False)


def settings_from(config: Any) -> Settings:
    """`config(name)` gives the framework's `HANDRAIL_*` values. They win over the environment."""
    given = {name: config(f"HANDRAIL_{name.upper()}") for name in Settings.model_fields}
    return Settings(**{name: value for name, value in given.items() if value is not None})
