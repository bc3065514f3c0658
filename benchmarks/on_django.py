"""What Handrail adds to a plain Django view that makes the same write.

    python benchmarks/on_django.py

Both set a signed-in user's first name, behind Django's sessions, CSRF check and sign-in, in one
transaction. The tool has a new idempotency key each time, so it also writes a receipt and an audit
entry. Requests take turns through Django's test client, whose own cost is in both times.
"""

import json
import multiprocessing
import secrets
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template import RequestContext, Template
from django.test import Client as Browser
from django.urls import include, path
from pydantic import Field
from rig import Cluster, Row
from sqlalchemy import make_url

from handrail import Call, Input, Site
from handrail.testing import Client

ROUNDS = 500
VIEW, TOOL = "The view", "The tool"

Report = dict[str, dict[str, tuple[float, int]]]  # by database and way: median ms, and statements

site = Site(catalog=["set_name"])
urlpatterns: list[Any] = []


class NewName(Input):
    name: str = Field(max_length=80)


def _rename(user: Any, name: str) -> dict[str, str]:
    user.first_name = name
    user.save(update_fields=["first_name"])
    return {"name": name}


@site.write()
def set_name(call: Call, given: NewName) -> dict[str, str]:
    """Set the person's first name."""
    return _rename(call.user, given.name)


def plain_view(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return HttpResponse(status=401)
    with transaction.atomic():
        name = json.loads(request.body)["input"]["name"][:80]
        return JsonResponse(_rename(request.user, name))


def home(request: HttpRequest) -> HttpResponse:
    page = Template("{% load handrail %}{% csrf_token %}{% handrail_tools 'set_name' %}")
    return HttpResponse(page.render(RequestContext(request)))


def measure(postgresql: str) -> Report:
    url = make_url(postgresql)
    with tempfile.TemporaryDirectory() as folder:
        server = {"NAME": url.database, "USER": url.username, "HOST": url.host, "PORT": url.port}
        databases = {
            "SQLite": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder, "site.db")},
            "PostgreSQL": {"ENGINE": "django.db.backends.postgresql", **server},
        }
        # Django is set up once in a process.
        spawn = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh:
            return dict(zip(databases, fresh.map(_compare, databases.values()), strict=True))


def _compare(database: dict[str, Any]) -> dict[str, tuple[float, int]]:
    _set_up(database)
    from django.contrib.auth.models import User

    user, browser = User.objects.create(username="visitor"), Browser(enforce_csrf_checks=True)
    browser.force_login(user)
    tab = Client(browser).open("/")
    ways = {
        VIEW: ("/name", {"X-CSRFToken": browser.cookies["csrftoken"].value}),
        TOOL: (tab.tools["set_name"]["url"], {"X-CSRF-Token": tab.csrf_token}),
    }
    times, statements = defaultdict(list), {}
    for _ in range(ROUNDS):
        for way, (url, token) in ways.items():
            name, sent = secrets.token_hex(8), []
            headers, body = token | {"Idempotency-Key": name}, {"input": {"name": name}}
            with connection.execute_wrapper(_noting_in(sent)):
                began = time.perf_counter()
                browser.post(url, body, "application/json", headers=headers)
                times[way].append((time.perf_counter() - began) * 1000)
            statements[way] = len(sent)
            assert User.objects.get().first_name == name
    return {way: (median(times[way]), statements[way]) for way in ways}


def _noting_in(sent: list[str]) -> Any:
    def execute(run: Any, sql: str, *rest: object) -> Any:
        sent.append(sql)
        return run(sql, *rest)

    return execute


def _set_up(database: dict[str, Any]) -> None:
    settings.configure(
        ALLOWED_HOSTS=["testserver"],
        DATABASES={"default": database},
        HANDRAIL_RATE_LIMIT=False,
        HANDRAIL_SITE=f"{__name__}.site",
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
        ROOT_URLCONF=__name__,
        SECRET_KEY=secrets.token_hex(),
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
    )
    django.setup()
    urlpatterns.append(path("_handrail/", include("handrail.hosts.django.urls")))
    urlpatterns.extend([path("", home), path("name", plain_view)])
    call_command("migrate", verbosity=0)


def rows(report: Report) -> Iterator[Row]:
    for database, ways in report.items():
        ratio = ways[TOOL][0] / ways[VIEW][0]
        yield f"A write on Django and {database} ÷ a plain view's", ratio, "≤", None


def show(report: Report) -> None:
    print(f"| On Django, ms (statements) | {VIEW} | {TOOL} |\n| --- | --: | --: |")
    for database, ways in report.items():
        cells = (f"{milliseconds:.2f} ({count})" for milliseconds, count in ways.values())
        print(f"| {database} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with Cluster() as cluster:
        show(measure(cluster.new_database()))
