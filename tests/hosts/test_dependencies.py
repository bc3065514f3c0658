"""`Depends` in a handler, and async handlers with the site's own `AsyncSession`."""

import time
from types import SimpleNamespace
from typing import Annotated

import pytest
from fastapi import BackgroundTasks, Depends, FastAPI, Header, HTTPException, Request, Security
from fastapi.security import SecurityScopes
from fastapi.testclient import TestClient
from sqlalchemy import create_engine
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Session

from handrail import Call, Input, SetupError, Site, Summary
from handrail.hosts.fastapi import Handrail
from handrail.ledgers.sqlalchemy import upgrade_ledger
from handrail.testing import Client
from support.hosts.running import deployed
from support.hosts.tables import Note

site = Site(catalog=["shelve", "prepare_shelving", "note_later", "forget_me"])
log = []


class Shelving(Input):
    shelf: int


def open_shelf(shelf: int):
    if shelf == 13:
        raise HTTPException(409, "That shelf is closed.")
    log.append("opened")
    yield f"shelf {shelf}"
    log.append("closed")


Shelf = Annotated[str, Depends(open_shelf)]


@site.write()
def shelve(call: Call, name: Shelf, given: Shelving, request: Request, tasks: BackgroundTasks):
    """Shelve."""
    tasks.add_task(log.append, "mailed")
    if given.shelf == 0:
        raise HTTPException(400, "There is none.")
    return {"name": name, "method": request.method}


@site.consequential()
def prepare_shelving(call: Call, given: Shelving, tasks: BackgroundTasks, name=Depends(open_shelf)):  # noqa: B008
    """Prepare."""
    tasks.add_task(log.append, "mailed too early")
    return Summary(name)


@prepare_shelving.commit
async def finish(call: Call, name: Shelf, given: Shelving):
    return {"name": name}


@site.write()
async def note_later(call: Call):
    """Note."""
    assert isinstance(call.db, AsyncSession)
    call.db.add(Note(text=f"by {call.user.id}"))
    await call.db.commit()
    return {"by": call.user.id}


@site.write()
async def forget_me(call: Call):
    """Forget."""
    call.forget()


@pytest.fixture(scope="module", params=["fastapi", "fastapi_async"])
def deployment(request, tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('shelves') / 'site.db'}"
    with deployed(request.param, url, site=site) as running:
        yield running


@pytest.fixture
def person(deployment):
    log.clear()
    return deployment.person()


def settled(person):
    """The connection's next request is read only when the last one's tasks are done."""
    person.http.get("/")
    # A dependency may be closed in a thread, later still.
    deadline = time.monotonic() + 5
    while log.count("closed") < log.count("opened") and time.monotonic() < deadline:
        time.sleep(0.01)
    return log


def test_a_dependency_takes_its_parameters_from_the_input_and_not_the_address(person):
    person.tools["shelve"]["url"] += "&shelf=13"
    assert person.call("shelve", {"shelf": 2})["data"] == {"name": "shelf 2", "method": "POST"}
    assert sorted(settled(person)) == ["closed", "mailed", "opened"]


def test_a_dependencys_refusal_is_a_refusal(person):
    refused = person.call("shelve", {"shelf": 13})
    assert (refused["code"], refused["message"]) == ("CONFLICT", "That shelf is closed.")


def test_background_tasks_follow_only_a_change_that_is_kept(person):
    person.call("shelve", {"shelf": 0})
    person.call("prepare_shelving", {"shelf": 2})
    assert person.confirm()["data"] == {"name": "shelf 2"}
    assert set(settled(person)) == {"opened", "closed"}


def test_an_async_handler_has_the_async_session_and_a_loaded_user(database_url):
    with deployed("fastapi_async", database_url, site=site) as deployment:
        person = deployment.person()
        assert person.call("note_later", key="k")["data"] == {"by": 1}
        assert deployment.notes("by 1") == 1
        assert person.call("forget_me")["ok"]
        assert deployment.count("handrail_receipts") == 0


def test_scopes_are_asked_of_the_sites_user_dependency(url):
    engine, guarded = create_engine(url), Site(catalog=["wipe"])
    upgrade_ledger(engine)

    def get_db():
        with Session(engine) as db:
            yield db

    def get_user(needs: SecurityScopes, authorization: Annotated[str, Header()]):
        if not set(needs.scopes) <= set(authorization.split()):
            raise HTTPException(403)
        return SimpleNamespace(id=1)

    def get_active_user(user: Annotated[object, Depends(get_user)]):
        return user

    @guarded.write()
    def wipe(call, admin: Annotated[object, Security(get_active_user, scopes=["admin"])]):
        """Wipe."""

    guarded.manifest(lambda call, route: [wipe])
    app = FastAPI()
    Handrail(guarded, engine=engine, db=get_db, user=get_user, secret="s").install(app)
    with TestClient(app) as http:
        for token, code in ("read", "FORBIDDEN"), ("admin", "SUCCESS"):
            client = Client(http, {"Authorization": f"Bearer {token}"}).connect()
            assert client.call("wipe")["code"] == code


def test_a_dependency_that_no_input_could_satisfy_stops_the_start(url):
    lacking = Site(catalog=["dust"])

    @lacking.write()
    def dust(call: "OnlyForTheTypeChecker", name: "Shelf"):  # noqa: F821
        """Dust."""

    with pytest.raises(SetupError, match="needs shelf"):
        Handrail(lacking, engine=create_engine(url), db=dict, user=dict, secret="s")


@pytest.mark.parametrize("host", ["flask", "starlette"])
def test_another_host_refuses_dependencies_at_start_up(host, tmp_path):
    url = f"sqlite:///{tmp_path}/site.db"
    with pytest.raises(SetupError, match="only FastAPI"), deployed(host, url, site=site):
        pass
