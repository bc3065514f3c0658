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
from handrail.core.settings import Settings
from handrail.core.signing import same_secret
from handrail.core.site import Site
from handrail.hosts.throttle import Throttle
from handrail.ledgers.outages import as_refusal, is_unavailable
from handrail.web.assets import RUNTIME
from handrail.web.exchange import Exchange
from handrail.web.messages import Body, Document, HttpRequest, Redirect
from handrail.web.policy import is_same_origin, negotiate_language, webmcp_headers
from handrail.web.rendering import render_with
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
    "cache-control": "no-store",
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
            return Body(response.status, page.encode(), _DOCUMENT_HEADERS)
        return response

    def _job(self, visit: Visit, request: HttpRequest, exchange: Exchange) -> Job[Reply]:
        visitor = exchange.call._visitor
        ours, _, theirs = exchange.csrf_token.partition(".")
        if ours.startswith(_SIGNED_IN) and not visitor.signed_in:
            return _after_sign_out(exchange, replayed=request.method == "POST")
        if request.method == "POST" and not (
            is_same_origin(request.headers, self._settings)
            and same_secret(ours, visitor.csrf.partition(".")[0])
            and visit.accepts_token(theirs)
        ):
            raise refusals.csrf_invalid()
        return exchange.job()

    def _visitor(self, visit: Visit) -> Visitor:
        digest = self.pipeline(visit.prefix).signer.digest
        (user, id), theirs = visit.account(), visit.issue_token()
        session, signed_in = digest("browser", visit.session()), id is not None
        person = str(id) if signed_in else f"anonymous:{session}"
        # Our part ties the token to the person, so that a page left open cannot act as the next.
        ours = (_SIGNED_IN if signed_in else _ANONYMOUS) + digest("csrf", f"{session} {person}")
        language = negotiate_language(self.site.translations, visit.language)
        return Visitor(f"{session} {person}", person, f"{ours}.{theirs}", language, signed_in, user)

    def _nobody(self, visit: Visit) -> Visitor:
        language = negotiate_language(self.site.translations, visit.language)
        return Visitor("", "", "", language, signed_in=False)


def _after_sign_out(exchange: Exchange, *, replayed: bool) -> Job[Reply]:
    """The site no longer says who this was, so the browser is matched with the intent's person."""
    call, id = exchange.call, exchange.confirmation

    def work(ledger: Ledger) -> Reply:
        if intent := ledger.intent(id) if id.isascii() and id.isalnum() else None:
            browser = call._visitor.session.partition(" ")[0]
            call.person, call._visitor.session = intent.person, f"{browser} {intent.person}"
        call._enter(ledger, writes=False)
        return confirmations.after_sign_out(call, id, replayed=replayed)

    return Job(work, writes=False)


def settings_from(config: Any) -> Settings:
    """`config(name)` gives the framework's `HANDRAIL_*` values. They win over the environment."""
    given = {name: config(f"HANDRAIL_{name.upper()}") for name in Settings.model_fields}
    return Settings(**{name: value for name, value in given.items() if value is not None})
