"""The code of docs/frameworks.md, added to a bare site of each framework."""

import textwrap

import httpx
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, create_engine

from handrail.ledgers.sqlalchemy import upgrade_ledger
from handrail.testing import Client
from support.manual import blocks, run, started, write_files

PAGE = "docs/frameworks.md"

DJANGO_SETTINGS = 'TEMPLATES[0]["DIRS"] = ["templates"]'
DJANGO_URLS = """
    from django.contrib.auth import login, models
    from django.shortcuts import render

    def home(request):
        login(request, models.User.objects.get_or_create(id=7)[0])
        return render(request, "home.html")

    urlpatterns += [path("", home)]
"""
FLASK_APP = """
    import flask, flask_login, flask_sqlalchemy

    class Member(flask_login.UserMixin):
        id = 7

    app = flask.Flask(__name__)
    app.config.update(SECRET_KEY="secret", SQLALCHEMY_DATABASE_URI="sqlite:///site.db")
    db = flask_sqlalchemy.SQLAlchemy(app)
    flask_login.LoginManager(app).request_loader(lambda request: Member())
    app.add_url_rule("/", "home", lambda: flask.render_template("home.html"))
"""
FASTAPI_DEPENDENCIES = """
    from types import SimpleNamespace
    from fastapi.templating import Jinja2Templates
    from sqlalchemy import create_engine, orm
    from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine

    SECRET, templates = "secret", Jinja2Templates("mysite/templates")
    engine = create_engine("sqlite:///site.db")
    async_engine = create_async_engine("sqlite+aiosqlite:///site.db")

    def current_user():
        return SimpleNamespace(id=7)

    def get_db():
        with orm.Session(engine) as db:
            yield db

    async def get_async_db():
        async with AsyncSession(async_engine) as db:
            yield db
"""


DJANGO_TESTS = """
    from django.test import SimpleTestCase, TestCase
    from handrail.testing import Client

    class WithoutDatabase(SimpleTestCase):
        def test_other_pages_still_open(self):
            assert self.client.get("/nowhere").status_code == 404

    class InATransaction(TestCase):
        def test_renewal(self):
            client = Client(self.client).open("/")
            client.call("prepare_renewal", {"years": 3})
            assert client.confirm()["ok"]
"""


def add(path, code):
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        file.write(textwrap.dedent(code) + "\n")


def renews(command, folder):
    with started(command, folder) as url, httpx.Client(base_url=url, trust_env=False) as http:
        http.timeout = 60
        client = Client(http).open("/")
        client.call("prepare_renewal", {"years": 3})
        assert client.confirm()["data"] == {"member": "7", "years": 3}
        client.submit("prepare_renewal")
        assert client.confirm()["data"] == {"member": "7", "years": 1}
        return client.open("/").text.count("Confirmed") == 2


def test_django_refuses_to_serve_until_it_is_migrated_and_then_works(tmp_path):
    run("django-admin startproject mysite .", tmp_path)
    add(tmp_path / "mysite/settings.py", DJANGO_SETTINGS)
    add(tmp_path / "mysite/urls.py", DJANGO_URLS)
    write_files([blocks(PAGE)[0], *blocks(PAGE, "Django")], tmp_path)
    serve = "uvicorn mysite.asgi:application --port 8000"
    assert (
        "Run: python manage.py migrate"
        in run("python -m mysite.wsgi", tmp_path, check=False).stdout
    )
    run("python manage.py migrate", tmp_path)
    assert renews(serve, tmp_path)
    add(tmp_path / "mysite/tests.py", DJANGO_TESTS)
    assert "Ran 2 tests" in run("python manage.py test", tmp_path).stdout


def test_flask_refuses_to_serve_until_it_is_upgraded_and_then_works(tmp_path):
    add(tmp_path / "mysite/app.py", FLASK_APP)
    add(tmp_path / "mysite/__init__.py", "")
    write_files([blocks(PAGE)[0], *blocks(PAGE, "Flask")], tmp_path)
    refused = run("flask --app mysite.app run --port 0", tmp_path, check=False)
    assert "Run: flask handrail upgrade" in refused.stdout
    run("flask --app mysite.app handrail upgrade", tmp_path)
    assert renews("flask --app mysite.app run --port 8000", tmp_path)


@pytest.mark.parametrize("module", ["main", "async_main"])
def test_fastapi_works(tmp_path, module):
    add(tmp_path / "mysite/deps.py", FASTAPI_DEPENDENCIES)
    write_files([blocks(PAGE)[0], blocks(PAGE, "Flask")[-1], *blocks(PAGE, "FastAPI")], tmp_path)
    assert renews(f"uvicorn mysite.{module}:app --port 8000", tmp_path)


def test_the_sites_own_alembic_history_leaves_the_ledger_alone():
    exec(blocks(PAGE, "The tables")[0].code, names := {})
    with create_engine("sqlite://").connect() as db:
        upgrade_ledger(db)
        unfiltered = MigrationContext.configure(db)
        assert unfiltered.get_current_revision() is None
        assert compare_metadata(unfiltered, MetaData()) != []
        filtered = MigrationContext.configure(db, opts={"include_name": names["include_name"]})
        assert compare_metadata(filtered, MetaData()) == []
