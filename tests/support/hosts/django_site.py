from django.contrib import admin
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.db import models, transaction
from django.http import HttpResponse
from django.template import engines
from django.urls import include, path

from handrail.testing.conformance import conformance_site

PAGE = """{% load handrail %}{{ messages | join:" " }}{% handrail_timeline %}
{% handrail_tools TOOLS %}
{% for name in names %}
{% handrail_form name %}<input name="text">{% endhandrail_form %}{% endfor %}"""


class Note(models.Model):
    text = models.TextField()

    class Meta:
        app_label, db_table, managed = "support", "notes", False


class Person(models.Model):
    class Meta:
        app_label, db_table, managed = "support", "people", False


class OrmStore:
    def add(self, call, text):
        Note.objects.create(text=text)

    def count(self, call, text):
        return Note.objects.filter(text=text).count()

    def lock(self, call):
        Person.objects.select_for_update().get(id=1)


site = chosen = conformance_site(OrmStore())


@login_not_required
def home(request):
    source = PAGE.replace("TOOLS", " ".join(f'"{name}"' for name in chosen.catalog))
    page = engines["django"].from_string(source)
    return HttpResponse(page.render({"names": list(chosen.actions)}, request))


@login_not_required
@transaction.non_atomic_requests
def sign_in(request, id):
    login(request, User.objects.get_or_create(id=id, username=f"person{id}")[0])
    return HttpResponse()


def sign_out(request):
    logout(request)
    return HttpResponse()


urlpatterns = [
    path("", home),
    path("sign-in/<int:id>", sign_in),
    path("sign-out", sign_out),
    path("admin/", admin.site.urls),
    path("_handrail/", include("handrail.hosts.django.urls")),
]
