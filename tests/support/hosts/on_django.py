"""Django is set up once a process, so each test site swaps its database and settings in."""

import contextlib

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import connections
from django.test import override_settings

MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "handrail.hosts.django.middleware.HandrailMiddleware",
]
TEMPLATES = {
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "APP_DIRS": True,
    "OPTIONS": {
        "context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ]
    },
}
_APPS = ["admin", "auth", "contenttypes", "messages", "sessions"]

settings.configure(
    ALLOWED_HOSTS=["127.0.0.1", "testserver"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    HANDRAIL_SITE="support.hosts.django_site.site",
    INSTALLED_APPS=[*(f"django.contrib.{name}" for name in _APPS), "handrail.hosts.django"],
    LOGGING_CONFIG=None,
    MIDDLEWARE=MIDDLEWARE,
    ROOT_URLCONF="support.hosts.django_site",
    SECRET_KEY="secret",
    STATIC_URL="/static/",
    TEMPLATES=[TEMPLATES],
)
django.setup()


@contextlib.contextmanager
def database(url):
    given = {"ENGINE": "django.db.backends.sqlite3", "NAME": url.database, "ATOMIC_REQUESTS": True}
    if url.get_backend_name() == "postgresql":
        engine = "django.db.backends.postgresql"
        given |= {"ENGINE": engine, "USER": url.username, "HOST": url.host, "PORT": url.port}
    before = connections.settings["default"]
    _use(connections.configure_settings({"default": given})["default"])
    try:
        yield
    finally:
        _use(before)


def _use(database):
    connections["default"].close()
    del connections["default"]
    connections.settings["default"] = database


@contextlib.contextmanager
def app(url, site=None, **more_settings):
    from django.contrib.contenttypes.models import ContentType

    from support.hosts import django_site

    django_site.chosen = site or django_site.site
    chosen = "support.hosts.django_site.chosen"
    with database(url), override_settings(HANDRAIL_SITE=chosen, **more_settings):
        ContentType.objects.clear_cache()
        call_command("migrate", verbosity=0)
        yield WSGIHandler()
