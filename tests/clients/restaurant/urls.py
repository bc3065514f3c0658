from django.http import HttpResponse
from django.urls import include, path

from bookings.urls import urlpatterns as bookings

urlpatterns = [
    *bookings,
    path("", include("oauth2_provider.urls")),
    path("healthz", lambda request: HttpResponse("ok")),
]
