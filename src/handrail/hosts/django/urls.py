"""The endpoints for tools, forms, confirmations and the runtime's files."""

from django.contrib import messages
from django.db import connections, transaction
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from handrail.hosts.django.conf import guest
from handrail.hosts.django.visit import DjangoVisit
from handrail.web import messages as wire
from handrail.web.cookies import set_cookies
from handrail.web.policy import is_https
from handrail.web.sizes import body_limit
from handrail.web.uploads import is_upload


# The visit runs Django's CSRF check itself, so that a failure is a result and not a page.
@csrf_exempt
def _endpoint(request: HttpRequest, path: str) -> HttpResponse:
    query = request.META.get("QUERY_STRING", "")
    body = b"" if is_upload(path) else _body(request, body_limit(guest().site, path))
    method, headers = request.method or "", request.headers
    asked = wire.HttpRequest(method, path, query, headers, request.COOKIES, body)
    answer = guest().answer(DjangoVisit(request), asked)
    if isinstance(answer, wire.Redirect):
        level = messages.ERROR if answer.refused else messages.INFO
        messages.add_message(request, level, answer.notice, fail_silently=True)
        response = HttpResponse(status=303, headers={"location": answer.location})
    else:
        response = HttpResponse(answer.content, status=answer.status, headers=dict(answer.headers))
    if path.startswith("links/"):
        # Django would log the address of a refusal, and the link in it may still work.
        response._has_been_logged = True  # type: ignore[attr-defined]  # noqa: SLF001
    secure = is_https(request.scheme or "", headers, guest().settings)
    set_cookies(response, answer.cookies, secure=secure)
    return response


def _body(request: HttpRequest, limit: int) -> bytes:
    """Only as much as shows it to be too large. It is put back, for the site's own code."""
    if hasattr(request, "_body"):
        return request.body
    body = request._body = request.read(limit + 1)  # noqa: SLF001
    return body


# Each action decides who may call it, not LoginRequiredMiddleware.
_endpoint.login_required = False  # type: ignore[attr-defined]
# ATOMIC_REQUESTS would commit only after the answer had been decided.
for _alias in connections:
    _endpoint = transaction.non_atomic_requests(_alias)(_endpoint)

app_name = "handrail"
urlpatterns = [path("<path:path>", _endpoint, name="endpoint")]
