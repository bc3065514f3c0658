import io

from PIL import Image
from segno import make_qr

from handrail_sites.events import event_store
from handrail_sites.events.registering import pages, qr_codes
from support.events import ATTENDEE
from support.sites import INTRO

URL = "https://events.example.com/organiser/tickets/cmVnLTAxMjM0NTY3.abcdefghijklmnopqrstuv"


def test_a_mailed_ticket_is_pixel_for_pixel_what_segno_would_draw():
    expected = io.BytesIO()
    make_qr(URL, error="m", mask=2).save(expected, kind="png", scale=6)
    ours, theirs = Image.open(io.BytesIO(qr_codes.as_png(URL))), Image.open(expected)
    assert ours.size == theirs.size
    assert ours.convert("L").tobytes() == theirs.convert("L").tobytes()


def test_only_the_confirmation_of_a_registration_locks_its_event(demo, monkeypatch):
    get, locks = event_store.get, []

    def watched(db, id, *, lock=False):
        locks.append(lock)
        return get(db, id, lock=lock)

    person = demo.person(f"/events/{INTRO}/register")
    monkeypatch.setattr(event_store, "get", watched)
    assert person.call("prepare_event_registration", ATTENDEE)["code"] == "CONFIRMATION_REQUIRED"
    assert not any(locks)
    locks.clear()
    assert person.confirm()["ok"]
    assert locks[0]


def test_the_form_shows_only_the_latest_of_many_tickets_and_leads_to_the_rest(demo, monkeypatch):
    monkeypatch.setattr(pages, "OWN_PAGE", 2)
    person = demo.person(f"/events/{INTRO}/register")
    for name in ("ann", "bob", "cat"):
        assert "See all your registrations" not in person.open(person.path).text
        person.call("prepare_event_registration", ATTENDEE | {"email": f"{name}@example.com"})
        assert person.confirm()["ok"]
    page = person.open(person.path).text
    assert [f"{name}@example.com" in page for name in ("ann", "bob", "cat")] == [False, True, True]
    assert "See all your registrations" in page
