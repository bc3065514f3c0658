from django.contrib import admin
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import include, path

from bookings.models import Booking


def home(request: HttpRequest) -> HttpResponse:
    own = Booking.objects.filter(guest=request.user.pk).select_related("table").order_by("day")
    return render(request, "home.html", {"bookings": own})


urlpatterns = [
    path("", home),
    path("sign-in/", LoginView.as_view(), name="login"),
    path("admin/", admin.site.urls),
    path("_handrail/", include("handrail.hosts.django.urls")),
]
