from datetime import UTC, datetime, timedelta

from handrail.ledgers.sqlalchemy import clean_batch, upkeep
from handrail_sites.operations import apps
from support.clock import move_clock
from support.events import ATTENDEE
from support.sites import INTRO, InProcess, eventually

TTL = 7 * 86_400


def clean(site, **later):
    with site.database.transaction() as db:
        return clean_batch(db, now=datetime.now(UTC) + timedelta(**later), session_ttl=TTL)


def prepared(site, **attendee):
    person = site.person(f"/events/{INTRO}/register")
    person.call("prepare_event_registration", ATTENDEE | attendee)
    return person


def test_a_summary_that_still_holds_can_be_confirmed_after_cleaning(demo):
    person = prepared(demo)
    assert clean(demo, minutes=9) == 0
    assert person.confirm()["ok"]


def test_an_abandoned_summary_loses_what_was_typed_and_then_its_row(demo):
    prepared(demo)
    assert demo.count("handrail_intents WHERE payload LIKE '%attendee@example.com%'") == 1
    clean(demo, minutes=20)
    assert demo.rows("SELECT payload FROM handrail_intents") == [("",)]
    clean(demo, hours=25)
    assert demo.count("handrail_intents") == 0


def test_a_late_click_on_a_cleaned_summary_is_told_that_it_expired(demo):
    person = prepared(demo)
    demo.rows("UPDATE handrail_intents SET expires_at = expires_at - 3600")
    assert clean(demo) == 1
    assert person.confirm()["reason"] == "CONFIRMATION_EXPIRED"


def test_what_proves_a_change_is_never_removed(demo):
    assert prepared(demo).confirm()["ok"]
    prepared(demo, email="other@example.com").decline()
    trail = demo.rows("SELECT * FROM handrail_audit ORDER BY id")
    clean(demo, days=10_000)
    assert demo.rows("SELECT status FROM handrail_intents") == [("spent",)]
    assert demo.rows("SELECT kind FROM handrail_receipts") == [("intent",)]
    assert demo.rows("SELECT * FROM handrail_audit ORDER BY id") == trail


def test_a_key_holds_for_a_whole_day(demo):
    person = demo.person(f"/events/{INTRO}")
    first = person.call("save_event", {"event_id": INTRO}, key="once")
    clean(demo, hours=24)
    assert person.call("save_event", {"event_id": INTRO}, key="once") == first
    clean(demo, hours=25)
    assert demo.count("handrail_receipts") == 0


def test_an_ended_session_is_remembered_while_its_cookie_could_be_used(demo):
    now = datetime.now(UTC).timestamp()
    demo.rows("INSERT INTO handrail_ended_sessions VALUES ('ended', :now)", now=now)
    assert clean(demo, seconds=TTL) == 0
    assert clean(demo, seconds=TTL + 3600) == 1
    assert demo.count("handrail_ended_sessions") == 0


def test_one_call_removes_one_batch(demo, monkeypatch):
    monkeypatch.setattr(upkeep, "BATCH", 2)
    person = demo.person(f"/events/{INTRO}")
    for key in "abcde":
        person.call("save_event", {"event_id": INTRO}, key=key)
    assert [clean(demo, days=2) for _ in range(4)] == [2, 2, 1, 0]


def test_a_cookie_copied_before_signing_out_cannot_be_kept_alive_past_cleaning(demo, monkeypatch):
    customer = demo.person("/shop")
    customer.submit("sign_in", {"account": "buyer"})
    copier = demo.person("/shop")
    copier.http.cookies = dict(customer.http.cookies)
    copier.open("/shop")
    assert copier.call("add_to_favorites", {"productId": 123})["ok"]
    assert customer.open("/shop").submit("sign_out")["ok"]

    move_clock(monkeypatch, 29 * 86_400)
    # Refused for its missing CSRF token, before anything has looked for the ended session.
    refused = copier.http.post(copier.tools["add_to_favorites"]["url"], json={})
    assert refused.status_code == 403
    assert "set-cookie" not in refused.headers
    move_clock(monkeypatch, 2 * 86_400)
    assert clean(demo, days=31)
    assert copier.call("add_to_favorites", {"productId": 124})["reason"] == "SESSION_EXPIRED"


def test_a_running_site_cleans_the_ledger_and_the_shop_by_itself(database_url, monkeypatch):
    monkeypatch.setattr(apps, "_CLEANING_INTERVAL", 0.05)
    with InProcess(database_url) as site:
        customer = site.person("/shop")
        customer.submit("sign_in", {"account": "buyer"})
        customer.open("/shop").call("prepare_checkout", {"productId": 123, "quantity": 1}, key="k")
        tables = ("shop_previews", "handrail_receipts", "handrail_ended_sessions")
        assert all(map(site.count, tables))
        move_clock(monkeypatch, 31 * 86_400)
        eventually(lambda: not any(map(site.count, tables)))
