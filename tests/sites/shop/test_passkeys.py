"""What the server accepts as a passkey's approval."""

import json

import pytest

from handrail.testing import Client
from support.authenticator import Authenticator
from support.events import outcome
from support.shop import (
    CONFIRM,
    FIRST,
    ONE_SOLD,
    UNTOUCHED,
    assurances,
    books,
    ceremonies,
    customer,
    preview,
)

REQUIRED = ("FORBIDDEN", "PASSKEY_REQUIRED")
# For checks in which the database has no part.
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def answer(person, answers):
    return person.confirm(passkey=json.dumps(answers))


def enrol(person, **options):
    device = Authenticator(**options)
    person.submit("add_passkey")
    assert answer(person, device.create(ceremonies(person)))["data"] == {"passkeys": 1}
    return device


def open_summary(person):
    person.call(CONFIRM, preview(person))
    return ceremonies(person)


def test_only_a_verified_assertion_of_this_customer_for_this_origin_approves(demo):
    person = customer(demo)
    device, strangers = enrol(person), enrol(customer(demo))
    asked = open_summary(person)
    forger = Authenticator()
    forger.id = device.id
    for wrong in (
        device.get(asked, verified=False),
        device.get(asked, origin="http://elsewhere.test"),
        device.get({"get": asked["get"] | {"rpId": "elsewhere.test"}}),
        strangers.get(asked),
        forger.get(asked),
    ):
        assert outcome(answer(person, wrong)) == REQUIRED
    assert books(demo) == UNTOUCHED
    assert answer(person, device.get(asked))["data"] == FIRST
    assert (assurances(demo, "add_passkey"), assurances(demo)) == (["page", "page"], ["passkey"])


@on_sqlite
def test_a_malformed_assertion_is_a_clear_refusal(demo):
    person = customer(demo)
    good = enrol(person).get(open_summary(person))["get"]
    broken = [None, [], {"id": []}, good | {"response": 1}, good | {"rawId": "é"}]
    for part in good["response"]:
        broken += [good | {"response": good["response"] | {part: junk}} for junk in ("", "AA", 1)]
    for text in ["", "{", "null", "[" * 20_000, *(json.dumps({"get": each}) for each in broken)]:
        assert outcome(person.confirm(passkey=text)) == REQUIRED, text[:200]
    assert books(demo) == UNTOUCHED


def test_an_assertion_works_once_even_if_the_passkey_keeps_no_count(demo):
    person = customer(demo)
    used = json.dumps(enrol(person, counts=False).get(open_summary(person)))
    spent = person.summary
    assert person.confirm(passkey=used)["data"] == FIRST
    assert person.confirm(spent, passkey=used)["reason"] == "CONFIRMATION_INTENT_INVALID"
    open_summary(person)
    assert (outcome(person.confirm(passkey=used)), books(demo)) == (REQUIRED, ONE_SOLD)


@on_sqlite
def test_an_assertion_does_not_carry_over_to_an_identical_summary(demo):
    person = customer(demo)
    device, chosen = enrol(person), preview(person)
    person.call(CONFIRM, chosen)
    unused = device.get(ceremonies(person))
    person.decline()
    person.call(CONFIRM, chosen)
    assert (outcome(answer(person, unused)), books(demo)) == (REQUIRED, UNTOUCHED)


def test_a_copy_of_a_counting_passkey_is_refused(demo):
    person = customer(demo)
    device = enrol(person)
    assert answer(person, device.get(open_summary(person)))["ok"]
    device.count = 0
    assert outcome(answer(person, device.get(open_summary(person)))) == REQUIRED


@on_sqlite
def test_a_summary_opened_before_enrolment_needs_the_passkey_too(demo):
    person = customer(demo)
    person.call(CONFIRM, preview(person))
    device = enrol(Client(person.http).open("/shop"))
    assert outcome(person.confirm()) == REQUIRED
    assert answer(person, device.get(ceremonies(person)))["data"] == FIRST


def test_a_second_passkey_needs_the_first_and_then_approves_too(demo):
    person = customer(demo)
    first, second = enrol(person), Authenticator()
    person.open("/shop").submit("add_passkey")
    asked = ceremonies(person)
    for wrong in (
        second.create(asked),
        second.create(asked) | second.get(asked),
        first.get(asked) | first.create(asked),
    ):
        assert (outcome(answer(person, wrong)), demo.count("handrail_passkeys")) == (REQUIRED, 1)
    assert answer(person, first.get(asked) | second.create(asked))["data"] == {"passkeys": 2}
    assert assurances(demo, "add_passkey") == ["page", "passkey"]
    assert answer(person, second.get(open_summary(person)))["data"] == FIRST


@on_sqlite
def test_enrolment_keeps_only_a_verified_passkey_made_for_its_summary(demo):
    person, device = customer(demo), Authenticator()
    person.submit("add_passkey")
    earlier = ceremonies(person)
    person.decline()
    person.submit("add_passkey")
    asked = ceremonies(person)
    for wrong in (
        {},
        {"create": "junk"},
        device.create(earlier),
        device.create(asked, verified=False),
        device.create(asked, origin="http://elsewhere.test"),
        Authenticator(id_length=5000).create(asked),
    ):
        assert outcome(answer(person, wrong)) == REQUIRED
    assert demo.count("handrail_passkeys") == 0


@on_sqlite
def test_an_assertion_that_was_not_verified_earns_no_assurance(demo):
    person = customer(demo)
    person.call(CONFIRM, preview(person))
    assert answer(person, {"get": {"id": "claimed"}})["data"] == FIRST
    assert assurances(demo) == ["page"]
