"""The endpoints for tools, forms, confirmations and the runtime's files."""

from django.contrib import messages
from django.db import connections, transaction
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from handrail.core.inputs import MAX_BODY
from handrail.hosts.django.conf import guest
from handrail.hosts.django.visit import DjangoVisit
from handrail.web import messages as wire


# The visit runs Django's CSRF check itself, so that a failure is a result and not a page.
@csrf_exempt
def _endpoint(request: HttpRequest, path: str) -> HttpResponse:
    query, body = request.META.get("QUERY_STRING", ""), request.read(MAX_BODY + 1)
    asked = wire.HttpRequest(request.method or "", path, query, request.headers, body)
    answer = guest().answer(DjangoVisit(request), asked)
    if isinstance(answer, wire.Redirect):
        messages.info(request, answer.notice, fail_silently=True)
        redirect = HttpResponse(status=303, headers={"location": answer.location})
        for cookie in answer.cookies:
            redirect.cookies.load(cookie)
        return redirect
    return HttpResponse(answer.content, status=answer.status, headers=dict(answer.headers))


# Each action decides who may call it, not LoginRequiredMiddleware.
_endpoint.login_required = False  # type: ignore[attr-defined]
# ATOMIC_REQUESTS would commit only after the answer had been decided.
for _alias in connections:
    _endpoint = transaction.non_atomic_requests(_alias)(_endpoint)

app_name = "handrail"
urlpatterns = [path("<path:path>", _endpoint, name="endpoint")]
