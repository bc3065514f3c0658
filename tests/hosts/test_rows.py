"""Several forms of one action on a page, which differ by what they bind or declare."""

import base64
import zlib

import pytest
from fastapi import Depends, FastAPI, Request
from jinja2 import Template
from sqlalchemy import create_engine
from sqlalchemy.orm import Session
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from handrail import Input, Site, Widgets, uploaded_file
from handrail.hosts.fastapi import Handrail
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database, upgrade_ledger
from handrail.testing import Client
from handrail.testing.markup import Markup

PAGE = Template(
    """{{ ui.offer() }}{{ ui.notices() }}{% for row in "12" %}
    {% call ui.form(rename, state={"row": row}) %}Q&A <input name="size" value="{{ row }}">
    <input type="hidden" name="gift" value="0"><input type="checkbox" name="gift" value="1">
    <input type="password" name="pin">{% endcall %}{% endfor %}
    {% for row in "12" %}{% call ui.form(attach, state={"row": row}) %}{% endcall %}{% endfor %}""",
    autoescape=True,
)
BROWSER = {"sec-fetch-mode": "navigate"}
site = Site(catalog=[])


class Change(Input):
    size: int
    gift: bool = False
    pin: str = ""


@site.write(tool=False, anonymous=True)
def rename(call, change: Change):
    pass


@site.write(tool=False, anonymous=True, max_upload=9, allow=lambda call: call.state["row"] == "2")
def attach(call):
    call.tell(f"Got {uploaded_file(call).content.decode()}.")


def render(ui):
    return HTMLResponse(PAGE.render(ui=ui, rename=rename, attach=attach))


@pytest.fixture
def on_starlette(tmp_path):
    database = Database(tmp_path / "site.db")
    host = Host(site, database, base="/@club")
    page = host.page("/", lambda call, _: render(Widgets(call)))
    yield Starlette(routes=[*host.routes, page]), "/@club/"
    database.close()


@pytest.fixture
def on_fastapi(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path / 'site.db'}")
    upgrade_ledger(engine)

    def get_db():
        with Session(engine) as db:
            yield db

    async def nobody_after_reading_the_form(request: Request):
        await request.form()

    app = FastAPI()
    handrail = Handrail(
        site, engine=engine, db=get_db, user=nobody_after_reading_the_form, secret="secret"
    )
    handrail.install(app)
    widgets = Depends(handrail.widgets)
    app.get("/")(lambda ui=widgets: render(ui))
    yield app, "/"
    engine.dispose()


@pytest.fixture(params=["on_starlette", "on_fastapi"])
def person(request):
    app, path = request.getfixturevalue(request.param)
    with TestClient(app) as http:
        yield Client(http).open(path)


def send(person, index, files=None, **values):
    form = Markup(person.response.text).forms[index]
    return person.http.post(form.url, data=form.hidden | values, files=files, headers=BROWSER)


def test_only_the_row_that_was_refused_is_filled_in_and_never_its_password(person):
    page = send(person, 1, size="huge", gift="1", pin="4711").text
    assert 'Q&A <input name="size" value="1">\n' in page
    assert 'Q&amp;A <input name="size" value="huge"><span class="handrail-error">' in page
    assert page.count('value="1" checked') == page.count("handrail-error") == 1
    assert "4711" not in page


def test_a_password_control_stays_out_of_the_cookie(on_fastapi):
    with TestClient(on_fastapi[0]) as http:
        person = Client(http).open("/")
        send(person, 0, size="huge", pin="4711")
        packed = http.cookies["handrail_typed"].partition(".")[0]
        kept = zlib.decompress(base64.urlsafe_b64decode(packed + "=="))
        assert b"huge" in kept and b"4711" not in kept
        assert person.submit("rename", {"size": 3})["ok"]
        assert "huge" not in http.get("/").text


def test_an_uploads_permission_sees_the_state_of_its_form(person):
    files = {"file": ("a.txt", b"tea")}
    assert send(person, 2, files).status_code == 403
    assert "Got tea." in send(person, 3, files).text


def test_only_the_row_whose_file_was_too_large_says_so(person):
    person.http.headers["referer"] = person.path
    page = send(person, 3, {"file": ("a.txt", b"x" * 70_000)}).text
    assert page.count('<span class="handrail-error">The file is larger') == 1
