"""One request to a Django site."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseForbidden
from django.middleware.csrf import CsrfViewMiddleware, get_token
from django.template import TemplateDoesNotExist, loader
from django.urls import reverse
from django.utils.translation import get_language

from handrail.core import refusals
from handrail.core.ports import Job, Ledger
from handrail.core.replies import Reply
from handrail.hosts.guest import Account, Visit
from handrail.ledgers.django.ledger import DjangoLedger
from handrail.web.rendering import render_with


def prefix() -> str:
    return reverse("handrail:endpoint", args=["-"]).removesuffix("/-")


class _Csrf(CsrfViewMiddleware):
    def _reject(self, request: HttpRequest, reason: str) -> HttpResponseForbidden:
        # The site's failure view would make a page that nobody is sent.
        return HttpResponseForbidden()


def _no_view(request: HttpRequest) -> HttpResponseForbidden:
    return HttpResponseForbidden()


class DjangoVisit(Visit):
    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self.prefix = prefix()
        self.location = request.get_full_path()
        self.address = request.META.get("REMOTE_ADDR", "")
        self.language = get_language() or ""
        self.cookie_header = request.META.get("HTTP_COOKIE", "")

    def account(self) -> Account:
        user = getattr(self._request, "user", None)
        return Account(user, user.pk if user and user.is_authenticated else None)

    def session(self) -> str:
        # The CSRF secret: Django renews it at each sign-in, and it costs a visitor no row.
        return str(self._request.META.get("CSRF_COOKIE", ""))

    def issue_token(self) -> str:
        return get_token(self._request)

    def accepts_token(self, token: str) -> bool:
        self._request.META[settings.CSRF_HEADER_NAME] = token
        return _Csrf(_no_view).process_view(self._request, _no_view, (), {}) is None

    def ledger(self) -> Ledger:
        return DjangoLedger()

    def transact(self, job: Job[Reply]) -> Reply:
        return DjangoLedger(after_lock=self._reload_user).transact(job)

    def status_of(self, error: Exception) -> int:
        if isinstance(error, PermissionDenied):
            return 403
        return 404 if isinstance(error, Http404) else 500

    def _reload_user(self) -> None:
        """It was loaded before the lock, and the person's other requests may have changed it."""
        user, id = self.account()
        if id is None:
            return
        try:
            user.refresh_from_db()
        except ObjectDoesNotExist:
            raise refusals.session_expired() from None

    def render(self, name: str, context: dict[str, Any]) -> str:
        try:
            template = loader.get_template(name)
        except TemplateDoesNotExist:
            return render_with(None, name, context)
        return str(template.render(context, self._request))
