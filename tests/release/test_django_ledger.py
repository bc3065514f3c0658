"""The ledger that a release kept in a Django site's database opens whole."""

from types import SimpleNamespace

import pytest

from . import databases, passkey
from .outside import DJANGO_SITE, UPGRADE_TAKES, clock_at, python, python_server, read_json


@pytest.fixture(scope="module")
def held(release, kind):
    return read_json(release / "django" / f"{kind}.json")


@pytest.fixture(scope="module")
def upgraded(release, kind, held, empty_database):
    location = empty_database()
    databases.load(release / "django" / f"{kind}.sql", location)
    columns = databases.columns_by_table(location)
    before = databases.rows(location, columns)
    variables = clock_at(held["stopped_at"] + UPGRADE_TAKES) | {"DATABASE": location}
    python(DJANGO_SITE, "migrate", **variables)
    after = databases.rows(location, columns)
    return SimpleNamespace(variables=variables, before=before, after=after)


@pytest.fixture(scope="module")
def site(upgraded):
    with python_server(DJANGO_SITE, "runserver", "--noreload", **upgraded.variables) as server:
        yield server


def test_every_stored_row_and_value_survives_migrate(upgraded):
    ledger = {"handrail_audit", "handrail_intents", "handrail_passkeys", "handrail_receipts"}
    assert ledger <= {row[0] for row in upgraded.before}
    assert list(upgraded.before - upgraded.after) == []


def test_the_timeline_still_shows_what_was_done(site, held):
    assert "Choose a nickname" in site.person("/", held["member"]).text


def test_an_open_summary_can_be_confirmed_and_a_spent_one_cannot(site, held):
    assert site.send(held["summary"])["data"]["years"] == 2
    assert site.send(held["spent_intent"])["reason"] == "CONFIRMATION_INTENT_INVALID"


def test_a_used_key_gives_its_first_result_and_refuses_other_input(site, held):
    assert site.send(held["key"]["same"])["data"] == held["key"]["first"]["data"]
    assert site.send(held["key"]["other"])["reason"] == "IDEMPOTENCY_KEY_REUSED"


def test_a_passkey_is_still_asked_for_and_approves(site, held):
    person = site.person("/", held["with_passkey"])
    person.call("prepare_renewal", {"years": 1})
    options = person.response.json()["passkey"]
    assert person.confirm()["reason"] == "PASSKEY_REQUIRED"
    assert person.confirm(passkey=passkey.assertion(options, count=1))["ok"]


def test_the_tags_take_their_keywords(site):
    person = site.person("/?as=newcomer")
    assert 'class="renewal"' in person.response.text
    assert "console" in person.response.text
    person.submit("prepare_renewal")
    assert person.confirm()["data"] == {"years": 3, "by": "form"}
