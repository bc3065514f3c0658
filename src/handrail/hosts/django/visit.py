"""One request to a Django site."""

from typing import Any, TypeVar

from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist, SuspiciousOperation
from django.http import HttpRequest, HttpResponseForbidden, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.middleware.csrf import CsrfViewMiddleware, get_token
from django.template import Context, Engine, TemplateDoesNotExist, loader
from django.urls import reverse
from django.utils.translation import get_language

from handrail.core import refusals
from handrail.core.call import Call
from handrail.core.ports import Job, Ledger
from handrail.core.results import Refusal
from handrail.core.surroundings import Async
from handrail.hosts.django import errors
from handrail.hosts.django.conf import bearers_user, guest
from handrail.hosts.django.effects import driver
from handrail.hosts.guest import Account, GuestVisit
from handrail.ledgers.django.ledger import DjangoLedger
from handrail.web.messages import TEMPLATES
from handrail.web.origins import hides_own_origin
from handrail.web.uploads import FIELD, Multipart, file_broken

T = TypeVar("T")

_DEFAULTS = Engine(dirs=[str(TEMPLATES)])


def prefix() -> str:
    return reverse("handrail:endpoint", args=["-"]).removesuffix("/-")


class _Csrf(CsrfViewMiddleware):
    def _origin_verified(self, request: HttpRequest) -> bool:
        return hides_own_origin(request.headers) or super()._origin_verified(request)  # type: ignore[misc]

    def _reject(self, request: HttpRequest, reason: str) -> HttpResponseForbidden:
        # The site's failure view would make a page that nobody is sent.
        return HttpResponseForbidden()


def _no_view(request: HttpRequest) -> HttpResponseForbidden:
    return HttpResponseForbidden()


class DjangoVisit(GuestVisit):
    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self.mount = guest().mount_at(prefix())
        self.effects = driver()
        self.location = request.get_full_path()
        self.address = request.META.get("REMOTE_ADDR", "")
        self.scheme = request.scheme or "http"
        self.language = get_language() or ""
        self.cookies = request.COOKIES
        self._knows_bearer = False

    @property
    def request(self) -> HttpRequest:
        return self._request

    def wait(self, work: Async[T], call: Call) -> T:
        # The ORM's async methods then come back to this thread, and so to its transaction.
        return async_to_sync(work)()

    def refusal_for(self, error: Exception) -> Refusal | None:
        return errors.refusal_for(error)

    def account(self) -> Account:
        if self.bearer:
            self._sign_in_bearer()
        user = getattr(self._request, "user", None)
        return Account(user, user.pk if user and user.is_authenticated else None)

    def sign_in_once(self, user: Any) -> None:
        if user is None and hasattr(self._request, "user"):
            from django.contrib.auth.models import AnonymousUser

            user = AnonymousUser()

        async def auser() -> Any:
            return user

        self._request.user, self._request.auser = user, auser

    def cookie_session(self) -> str:
        # The CSRF secret: Django renews it at each sign-in, and it costs a visitor no row.
        return str(self._request.META.get("CSRF_COOKIE", ""))

    def issue_token(self) -> str:
        return get_token(self._request)

    def accepts_token(self, token: str) -> bool:
        self._request.META[settings.CSRF_HEADER_NAME] = token
        return _Csrf(_no_view).process_view(self._request, _no_view, (), {}) is None

    def ledger(self) -> Ledger:
        return DjangoLedger()

    async def run(self, job: Job[T]) -> T:
        return DjangoLedger(after_lock=self._reload_user).transact(job)

    async def read_multipart(self, max_body: int) -> Multipart:
        # Django reads only as much as the request declares, which has been checked.
        try:
            form, file = self._request.POST, self._request.FILES.get(FIELD)
        except (MultiPartParserError, SuspiciousOperation, UnreadablePostError):
            raise file_broken() from None
        fields = [(name, value) for name, values in form.lists() for value in values]
        return Multipart(fields, file.name or "", file.read()) if file else Multipart(fields)

    def _sign_in_bearer(self) -> None:
        """For this request alone, so that the site's own code finds them where it looks."""
        if not self._knows_bearer:
            self._request.user = bearers_user(self._request)
            self._knows_bearer = True

    def _reload_user(self) -> None:
        """It was loaded before the lock, and the person's other requests may have changed it."""
        user, id, _ = self.account()
        if id is None:
            return
        try:
            user.refresh_from_db()
        except ObjectDoesNotExist:
            raise refusals.session_expired() from None

    def render_own(self, name: str, context: dict[str, Any]) -> str | None:
        try:
            template = loader.get_template(name)
        except TemplateDoesNotExist:
            return None
        return str(template.render(context, self._request))

    def render_default(self, name: str, context: dict[str, Any]) -> str:
        return _DEFAULTS.get_template(name).render(Context(context))
