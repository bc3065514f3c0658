"""A Django project in one file, with every tag and a row for every table of the ledger.

Run it as `manage.py`. `DATABASE` is a SQLite file or a PostgreSQL URL.
"""

import os
import sys
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import execute_from_command_line

from handrail import Input, Passkeys, Site, Summary

PAGE = """{% load handrail %}
{% handrail_tools "set_nickname" "prepare_renewal" %}
{% handrail_form "prepare_renewal" years=3 class="renewal" state=state %}{% endhandrail_form %}
{% handrail_form "add_passkey" %}{% endhandrail_form %}
{% handrail_timeline %}
{% handrail_console %}
"""

site = Site(catalog=["set_nickname", "prepare_renewal"])
Passkeys(site)


class Nickname(Input):
    name: str


class Renewal(Input):
    years: int


@site.write(label="Choose a nickname")
def set_nickname(call, nickname: Nickname):
    """Change what the person is called."""
    before, call.user.first_name = call.user.first_name, nickname.name
    call.user.save()
    return {"before": before}


@site.consequential(passkey="enrolled")
def prepare_renewal(call, renewal: Renewal):
    """Open a summary of renewing the person's membership."""
    return Summary("Renew?", {"Years": renewal.years})


@prepare_renewal.commit
def renew(call, renewal: Renewal):
    return {"years": renewal.years, **call.state}


def home(request):
    from django.contrib.auth import get_user_model, login
    from django.shortcuts import render

    if name := request.GET.get("as"):
        login(request, get_user_model().objects.create(username=name))
    return render(request, "home.html", {"state": {"by": "form"}})


def database(location):
    if not location.startswith("postgresql://"):
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": location}
    url = urlsplit(location)
    server = {"HOST": url.hostname, "PORT": url.port, "USER": url.username}
    return {"ENGINE": "django.db.backends.postgresql", "NAME": url.path[1:], **server}


if __name__ == "__main__":
    import django
    from django.urls import include, path

    loader = ("django.template.loaders.locmem.Loader", {"home.html": PAGE})
    settings.configure(
        ALLOWED_HOSTS=["127.0.0.1"],
        DATABASES={"default": database(os.environ["DATABASE"])},
        HANDRAIL_BASE_URL="http://events.test",
        HANDRAIL_SITE="__main__.site",
        INSTALLED_APPS=[
            "django.contrib.auth",
            "django.contrib.contenttypes",
            "django.contrib.sessions",
            "handrail.hosts.django",
        ],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "handrail.hosts.django.middleware.HandrailMiddleware",
        ],
        ROOT_URLCONF="__main__",
        SECRET_KEY="for these tests only",
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "OPTIONS": {"loaders": [loader]},
            }
        ],
    )
    django.setup()
    urlpatterns = [path("", home), path("_handrail/", include("handrail.hosts.django.urls"))]
    execute_from_command_line(sys.argv)
