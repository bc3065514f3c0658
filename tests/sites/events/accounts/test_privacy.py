from datetime import UTC, datetime, timedelta

from sqlalchemy import inspect

from handrail_sites.events.accounts import retention
from support.events import ATTENDEE, CANCEL, OTHER, PREPARE, register
from support.mail import mailbox, wait_until_sent
from support.organising import MEETUP, add_event, join, organiser, sign_in, sign_in_link, volunteer
from support.sites import INTRO

NAME, OWNER, TYPIST = "Distinctive Name", "owner@example.com", "typist@example.com"


def delete(person):
    person.open("/my-data").submit("delete_my_data")
    return person.confirm()


def download(person):
    return person.open("/my-data.json").response.json()


def tables_holding(site, text):
    names = (n for n in inspect(site.database.engine).get_table_names() if "search" not in n)
    return [n for n in names if text.lower() in repr(site.rows(f"SELECT * FROM {n}")).lower()]


def test_deletion_is_confirmed_frees_the_seats_and_leaves_no_name_or_address(demo):
    add_event(demo, capacity=1)
    register(demo.person(), MEETUP)
    person, me = demo.person(f"/events/{INTRO}"), {"attendeeName": NAME, "email": OWNER}
    person.call("save_event", {"event_id": INTRO})
    register(person, OTHER, **me)
    person.open("/registrations").call(CANCEL)
    person.confirm()
    register(person, **me)
    join(person, OWNER, name=NAME)
    person.open(f"/events/{OTHER}/register").call(PREPARE, me)
    person.open("/sign-in").submit("request_sign_in_link", {"email": OWNER})
    wait_until_sent(demo)
    assert len(tables_holding(demo, OWNER)) == 5

    person.open("/my-data").submit("delete_my_data")
    assert "WebMCP" in person.summary.text and demo.seats() == 7
    assert person.confirm()["ok"]
    assert demo.seats() == 8 and demo.count("saves") == 0
    assert tables_holding(demo, OWNER) == tables_holding(demo, NAME) == []
    assert "Nothing yet" in person.open("/events").text


def test_a_seat_freed_by_deletion_goes_to_the_waiting_list(demo):
    add_event(demo, capacity=1)
    seated, offered = demo.person(), demo.person()
    register(seated, MEETUP)
    join(offered, OWNER)
    join(demo.person(), TYPIST)
    delete(seated)
    delete(offered)
    assert demo.rows("SELECT email, status FROM waiting") == [(TYPIST, "offered")]


def test_the_owner_deletes_all_that_bears_the_address_and_nothing_else_of_the_typists(demo):
    typist = demo.person(f"/events/{INTRO}")
    typist.call("save_event", {"event_id": INTRO})
    register(typist, attendeeName=NAME, email=OWNER)
    kept = register(typist, email=TYPIST)
    other_device = organiser(demo, email=OWNER)
    sign_in_link(demo, OWNER)
    wait_until_sent(demo)

    assert delete(sign_in(demo, OWNER))["ok"]
    assert tables_holding(demo, OWNER) == tables_holding(demo, NAME) == []
    assert other_device.open("/organiser").response.status_code == 403
    left = download(typist)
    assert [each["registrationId"] for each in left["registrations"]] == [kept]
    assert left["savedEvents"] == [INTRO] and len(mailbox(demo, TYPIST)) == 1


def test_the_typist_deletes_what_they_typed_and_nothing_else_of_the_owners(demo):
    typist = demo.person()
    register(typist, email=OWNER)
    kept = register(demo.person(), OTHER, email=OWNER)
    owner, link = organiser(demo, email=OWNER), sign_in_link(demo, OWNER)
    assert len(mailbox(demo, OWNER)) == 2

    assert delete(typist)["ok"]
    assert [each["registrationId"] for each in download(owner)["registrations"]] == [kept]
    assert len(mailbox(demo, OWNER)) == 1
    assert download(owner)["organiser"] and demo.person(link).submit("sign_in")["ok"]


def test_deleting_a_seat_accepted_on_another_device_deletes_its_place_too(site):
    add_event(site, capacity=1)
    seated = site.person()
    register(seated, MEETUP)
    join(site.person(), OWNER, name=NAME)
    delete(seated)
    phone = site.person(mailbox(site, OWNER, "A seat is free")[0].path("/waiting/"))
    phone.submit("accept_offer")
    phone.confirm()
    assert delete(phone)["ok"]
    assert tables_holding(site, OWNER) == tables_holding(site, NAME) == []


def test_the_download_holds_the_persons_own_data_and_no_private_link(site):
    person = site.person()
    id = register(person, attendeeName=NAME, email=OWNER)
    register(site.person())
    data = download(person)
    (own,) = data["registrations"]
    assert (own["registrationId"], own["attendeeName"], own["email"]) == (id, NAME, OWNER)
    assert [entry["step"] for entry in data["activity"]] == ["prepare", "commit"]
    assert ATTENDEE["email"] not in str(data) and "/manage/" not in str(data)
    assert person.response.headers["content-disposition"].startswith("attachment")


def test_links_mail_and_proofs_are_cleaned_up_in_time_and_not_before(demo):
    register(demo.person(), email=OWNER)
    sign_in(demo, OWNER).open("/sign-in").submit("request_sign_in_link", {"email": OWNER})
    wait_until_sent(demo)

    def left_after(**time):
        retention.remove_expired(demo.database, datetime.now(UTC) + timedelta(**time))
        return {t for t in ("sign_in_links", "mail_tallies", "outbox", "proofs") if demo.count(t)}

    assert len(left_after(minutes=30)) == 4
    assert left_after(hours=2) == {"outbox", "proofs"}
    assert left_after(days=8) == {"proofs"}
    assert left_after(days=91) == set()


def test_a_double_click_on_deleting_hears_that_it_worked_and_can_do_nothing_else(demo):
    person = demo.person()
    register(person)
    cookie = person.http.cookies["handrail"]
    person.open("/my-data").submit("delete_my_data")
    summary = person.summary
    assert person.confirm()["ok"]

    ended = {"Cookie": f"handrail={cookie}", "Accept": "application/json"}
    outcome = person.http.get(f"{summary.form.url}/{summary.id}", headers=ended)
    assert (outcome.json()["result"]["ok"], outcome.headers.get("set-cookie")) == (True, None)
    data = summary.form.hidden | {"decision": "confirm"}
    again = person.http.post(summary.form.url, data=data, headers=ended | {"Accept": "text/html"})
    assert (again.status_code, "Already done" in again.text) == (403, True)
    assert person.http.get(f"{summary.form.url}/another", headers=ended).status_code == 401


def test_on_a_second_device_the_summary_says_what_stays_on_the_first(site):
    laptop = site.person(f"/events/{INTRO}")
    laptop.call("save_event", {"event_id": INTRO})
    register(laptop, email=OWNER)
    for_a_friend = register(laptop, email="friend@example.com")
    phone = site.person("/my-data")
    phone.submit("delete_my_data")
    assert "Everything that was done in another browser" in phone.summary.text

    sign_in(site, OWNER, phone).open("/my-data").submit("delete_my_data")
    for words in ("for others in this browser", "its saved events", "with other addresses"):
        assert words in phone.summary.text
    assert phone.confirm()["ok"]
    left = download(laptop)
    assert [each["registrationId"] for each in left["registrations"]] == [for_a_friend]
    assert left["savedEvents"] == [INTRO] and tables_holding(site, OWNER) == []


def test_a_volunteers_role_is_in_their_data_and_in_the_summary_of_deleting_it(site):
    person = volunteer(site, INTRO)
    assert download(person)["volunteersFor"] == [INTRO]
    person.open("/my-data").submit("delete_my_data")
    assert "You stop being a door volunteer." in person.summary.text
    assert person.confirm()["ok"] and site.count("volunteers") == 0
