import time
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import insert, select

from handrail import Site
from handrail.core.ports import Entry, Intent
from handrail.ledgers import thinning
from handrail.ledgers.sqlalchemy import clean_batch, clean_ledger, tables, upkeep
from support.events import ATTENDEE
from support.hosts.running import deployed
from support.sites import INTRO

TOOL = "prepare_event_registration"
FORM = f"/events/{INTRO}/register"


def clean(site, **later):
    now = datetime.now(UTC) + timedelta(**later)
    while True:
        with site.database.transaction() as db:
            if not clean_batch(db, now=now, session_ttl=3600):
                return


def trail(site):
    return [tuple(row) for row in site.rows("SELECT step, code FROM handrail_audit ORDER BY id")]


def test_repeats_under_new_sessions_leave_only_the_latest_entries_after_a_day(demo, monkeypatch):
    monkeypatch.setattr(thinning, "RECENT", 2)
    monkeypatch.setattr(upkeep, "BATCH", 3)
    attendee = demo.person(FORM)
    attendee.call(TOOL, ATTENDEE)
    spent = attendee.summary
    assert attendee.confirm()["ok"]
    assert demo.person(f"/events/{INTRO}").call("save_event", {"event_id": INTRO})["ok"]
    changes = trail(demo)
    for _ in range(3):
        assert not attendee.confirm(spent)["ok"]
        assert not demo.person().call("save_event", {"event_id": INTRO}, key="k")["ok"]
        stranger = demo.person(FORM)
        stranger.call(TOOL, ATTENDEE)
        stranger.decline()
    whole = trail(demo)
    assert len(whole) == len(changes) + 12

    clean(demo, hours=23)
    assert trail(demo) == whole
    clean(demo, hours=25)
    assert trail(demo) == changes + whole[-2:]
    assert demo.count("handrail_intents") == demo.count("handrail_receipts WHERE person != ''") == 1
    assert not demo.problems()


def test_one_persons_repeats_are_thinned_at_once_and_their_timeline_goes_on(demo, monkeypatch):
    monkeypatch.setattr(thinning, "EACH", 2)
    person = demo.person(FORM)
    person.call(TOOL, ATTENDEE)
    still_open = person.summary
    for _ in range(3):
        person.open(FORM).call(TOOL, ATTENDEE)
        person.decline()
    clean(demo)
    prepared = ("prepare", "CONFIRMATION_REQUIRED")
    assert trail(demo) == [prepared, prepared, ("decline", "ABORTED")]
    assert "Declined" in person.open(FORM).text
    assert person.confirm(still_open)["ok"]


def test_repeated_saves_and_requests_for_a_link_go_and_each_real_change_stays(demo, monkeypatch):
    monkeypatch.setattr(thinning, "EACH", 1)
    person = demo.person(f"/events/{INTRO}")
    for _ in range(3):
        assert person.call("save_event", {"event_id": INTRO})["ok"]
    for _ in range(3):
        person.open("/sign-in").submit("request_sign_in_link", {"email": "someone@example.com"})
    clean(demo)
    kept = demo.rows("SELECT action, reason FROM handrail_audit WHERE person != '' ORDER BY id")
    assert list(map(tuple, kept)) == [("save_event", ""), ("request_sign_in_link", "UNCHANGED")]


def test_only_a_write_that_says_so_is_recorded_as_unchanged(tmp_path):
    declared, lit = Site(catalog=["switch_on"]), []

    @declared.write()
    def switch_on(call):
        """Switch the light on."""
        if lit:
            call.changed_nothing()
        call.tell("It is on.", undo=False)
        lit.append(True)

    with deployed("starlette", f"sqlite:///{tmp_path}/site.db", site=declared) as site:
        person = site.person()
        assert person.call("switch_on") == person.call("switch_on")
        with site.engine.connect() as db:
            reasons = db.scalars(select(tables.audit.c.reason).order_by(tables.audit.c.id)).all()
    assert reasons == ["", "UNCHANGED"]


@pytest.mark.parametrize("host", ["django", "flask"])
@pytest.mark.parametrize("rule", ["RECENT", "EACH"])
def test_a_site_with_accounts_thins_only_what_strangers_did_not_change(
    host, rule, database_url, monkeypatch
):
    monkeypatch.setattr(thinning, rule, 1)
    old = time.time() - 90_000

    def entry(step, code="SUCCESS", person="anonymous:a", **more):
        return Entry(old, person, "act", step, "tool", code, **more)

    kept = [
        entry("write"),
        entry("prepare", "CONFIRMATION_REQUIRED", confirmation="spent"),
        entry("commit", confirmation="spent"),
        entry("effect", "CONFLICT", confirmation="spent"),
        *[entry("write", "FORBIDDEN", person="7")] * 2,
    ]
    idle = [
        entry("write", reason="UNCHANGED"),
        entry("write", "CONFLICT"),
        entry("prepare", "CONFIRMATION_REQUIRED", confirmation="gone"),
        entry("commit", "FORBIDDEN", confirmation="spent"),
        entry("decline", "ABORTED"),
        entry("prepare"),
    ]
    spent = Intent("spent", *[""] * 10, old, "spent")
    with deployed(host, database_url) as site:
        with site.engine.begin() as db:
            db.execute(insert(tables.intents), spent._asdict())
            db.execute(insert(tables.audit), [each._asdict() for each in kept + idle])
        if host == "flask":
            clean_ledger(site.engine)
        else:
            from django.core.management import call_command

            call_command("handrail_clean")
        with site.engine.connect() as db:
            rows = db.execute(select(tables.audit).order_by(tables.audit.c.id))
            assert [Entry(*row[1:]) for row in rows] == kept + idle[-1:]
