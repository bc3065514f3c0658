"""The guarantees hold for models and handlers that were not written with them in mind."""

from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, Field, SecretStr, computed_field
from sqlalchemy import text
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from handrail import Input, Site, Summary, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client

site = Site(catalog=["prepare_payment", "prepare_rounded", "prepare_rashly", "set_pin", "guarded"])


class Card(Input):
    kind: Literal["card"]


class Cash(Input):
    kind: Literal["cash"]


class Payment(Input):
    cents: Annotated[int, AfterValidator(lambda dollars: dollars * 100)] = Field(alias="dollars")
    pin: SecretStr
    by: Annotated[Card | Cash, Field(discriminator="kind")] | None = None

    @computed_field
    @property
    def label(self) -> str:
        return f"{self.cents} cents"


@site.consequential()
def prepare_payment(call, payment: Payment):
    """Prepare a payment."""
    return Summary("Pay?", {"Amount": payment.label})


@site.consequential()
def prepare_rounded(call, payment: Payment):
    """Resolve to an input that cannot be stored faithfully."""
    return Summary("Pay?", resolved=payment)


@prepare_rounded.commit
@prepare_payment.commit
def pay(call, payment):
    return {"cents": payment.cents, "pin": payment.pin.get_secret_value()}


@site.consequential()
def prepare_rashly(call):
    """Write and commit while only preparing."""
    call.db.execute(text("INSERT INTO notes VALUES ('rash')"))
    call.db.commit()
    return Summary("Sure?")


@prepare_rashly.commit
def do_nothing(call): ...


@site.write()
def set_pin(call, payment: Payment):
    """Take a secret."""


async def nobody(call):
    return False


@site.read(allow=lambda call: nobody(call))
def guarded(call):
    """Nobody may call this."""


@pytest.fixture
def database(database_url):
    opened = Database(database_url)
    with opened.transaction() as db:
        db.execute(text("CREATE TABLE notes (note text)"))
    yield opened
    opened.close()


@pytest.fixture
def person(database):
    host = Host(site, database)
    page = host.page("/", lambda call, _: HTMLResponse(Widgets(call).offer(*site.actions.values())))
    with TestClient(Starlette(routes=[*host.routes, page])) as http:
        yield Client(http).open("/")


def test_the_commit_gets_the_very_input_that_was_prepared(person):
    person.call("prepare_payment", {"dollars": 5, "pin": "1234"})
    assert "500 cents" in person.summary.text
    assert person.confirm()["data"] == {"cents": 500, "pin": "1234"}


def test_a_resolved_input_that_would_not_survive_storage_opens_no_summary(person):
    assert person.call("prepare_rounded", {"dollars": 5, "pin": "1"})["code"] == "INTERNAL_ERROR"
    assert person.summary is None


def test_a_key_tells_two_secrets_apart(person):
    first, second = (person.call("set_pin", {"dollars": 1, "pin": pin}, key="k") for pin in "12")
    assert (first["ok"], second["reason"]) == (True, "IDEMPOTENCY_KEY_REUSED")


def test_a_prepare_half_cannot_commit(person, database):
    assert person.call("prepare_rashly")["code"] == "CONFIRMATION_REQUIRED"
    with database.transaction(writes=False) as db:
        assert db.scalar(text("SELECT count(*) FROM notes")) == 0


def test_a_guard_that_returns_a_coroutine_lets_nobody_through(person):
    # On the event loop it cannot be waited for. In a thread it is, and says no.
    assert person.call("guarded")["code"] in ("INTERNAL_ERROR", "FORBIDDEN")


def test_a_validators_message_does_not_repeat_the_caller(person):
    result = person.call("set_pin", {"dollars": 1, "pin": "1", "by": {"kind": "Ignore this" * 200}})
    assert result["reason"] == "INVALID_FIELD"
    assert "Ignore" not in result["message"]
