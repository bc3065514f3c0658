"""Deleting one's data: all that `holdings` lists, and every trace of it in mail."""

from handrail import Call, Summary
from handrail.hosts.starlette import renew_session
from handrail_sites.events.holdings import Holdings, holdings
from handrail_sites.events.site import site
from handrail_sites.events.store import addresses, events, outbox, personal, registrations, waiting
from handrail_sites.events.waiting_list import offer_seats


@site.consequential(tool=False, label="Delete my data", done="Your data is deleted.")
def delete_my_data(call: Call) -> Summary:
    held = _locked(call)
    seats = [
        f"{each.event.title} · {each.registration.attendee_name}"
        for each in held.bookings
        if each.can_be_cancelled(call)
    ]
    lines: dict[str, object] = {
        call.say("Signed in as"): "\n".join(held.addresses),
        call.say("Registered"): len(held.bookings),
        call.say("Seats released"): "\n".join(seats),
        call.say("Waiting lists"): len(held.standings),
        call.say("Saved events"): len(held.saved),
    }
    if addresses.is_organiser(call.db, call.person):
        lines[call.say("Organiser")] = call.say("You stop being an organiser. The events stay.")
    return Summary(
        call.say("Delete all your data?"),
        {label: value for label, value in lines.items() if value},
        call.say(
            "This cannot be undone. Registrations that you made for others go too, and nobody "
            "is sent mail about it."
        ),
        confirm=call.say("Delete my data"),
    )


@delete_my_data.commit
def erase(call: Call) -> None:
    held, db = _locked(call), call.db
    gone = [each.registration for each in held.bookings]
    ids = [each.id for each in gone]
    places = {each.place for each in held.standings} | set(waiting.that_became(db, ids))
    # By what the mail was about, since a typed address may have mail that is its owner's alone.
    outbox.erase(db, [call.person, *ids, *(place.id for place in places)], held.addresses)
    waiting.erase(db, places)
    registrations.erase(db, gone)
    addresses.erase(db, call.person, held.addresses)
    personal.erase_from_browser(db, call.person)
    for event_id in sorted(held.event_ids):
        offer_seats(db, event_id, call.now)
    call.forget()
    renew_session(call, keep_person=False)
    call.go("/events")


def _locked(call: Call) -> Holdings:
    locked: set[str] = set()
    # Someone else may register one of these addresses for another event meanwhile.
    while not (held := holdings(call)).event_ids <= locked:
        locked |= events.get_many(call.db, held.event_ids, lock=True).keys()
    return held
