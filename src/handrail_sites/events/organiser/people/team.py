"""Giving and taking roles: the site's organisers, and each event's door volunteers."""

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from handrail import Input, Refusal, Summary
from handrail.ledgers.sqlalchemy import lock
from handrail_sites.events.accounts import addresses, invitations, volunteering
from handrail_sites.events.accounts.addresses import Email, email_key
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.site import EventsCall, html, site


class NewOrganiser(Input):
    email: Email


class NewVolunteer(NewOrganiser):
    event_id: str = Field(max_length=200)


class TeamMember(Input):
    member: str = Field(max_length=254)  # their address, as it is kept


class DoorMember(TeamMember):
    event_id: str = Field(max_length=200)


def team_page(call: EventsCall, request: Request) -> Response:
    members = addresses.every_organiser(call.db)
    return html(
        call,
        "team.html",
        members=members,
        links=invitations.to_hand_over(call, members),
        add=add_organiser,
        renew=renew_link,
        remove=remove_organiser if len(members) > 1 else None,
    )


def volunteers_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    members = volunteering.of_event(call.db, event.id)
    return html(
        call,
        "volunteers.html",
        event=event,
        members=members,
        links=invitations.to_hand_over(call, members),
        add=add_volunteer.bind(event_id=event.id),
        renew=renew_link,
        remove=remove_volunteer.bind(event_id=event.id),
    )


@site.consequential(tool=False, allow=is_organiser, label="Add organiser")
def add_organiser(call: EventsCall, new: NewOrganiser) -> Summary:
    key = email_key(new.email)
    if key in _locked_organisers(call):
        raise _organises_already()
    return Summary(
        call.say("Make this person an organiser?"),
        {call.say("Email"): key},
        call.say(
            "They can change every event, see every attendee's details, and add or remove "
            "organisers."
        ),
        confirm=call.say("Add organiser"),
    )


@add_organiser.commit
def appoint(call: EventsCall, new: NewOrganiser) -> None:
    addresses.add_organiser(call.db, email_key(new.email))
    _invite(call, email_key(new.email))


@site.consequential(
    tool=False,
    allow=is_organiser,
    label="Remove organiser",
    done="They are no longer an organiser.",
)
def remove_organiser(call: EventsCall, choice: TeamMember) -> Summary | None:
    organisers = _locked_organisers(call)
    if choice.member not in organisers:
        return None
    if len(organisers) == 1:
        raise Refusal(
            "CONFLICT", "LAST_ORGANISER", "The last organiser cannot be removed. Add another first."
        )
    if choice.member in addresses.signed_in_with(call.db, call.person):
        note = call.say("This is you. You are signed out, and only an organiser can add you again.")
    else:
        note = call.say("They are signed out everywhere, at once. Their events stay.")
    return Summary(
        call.say("Remove this organiser?"),
        {call.say("Email"): choice.member},
        note,
        confirm=call.say("Remove organiser"),
    )


@remove_organiser.commit
def dismiss(call: EventsCall, choice: TeamMember) -> None:
    addresses.remove_organiser(call.db, choice.member)
    if not is_organiser(call):
        call.tell(call.say("You are no longer an organiser."))
        call.go("/events")


@site.write(tool=False, allow=is_organiser, label="Add volunteer")
def add_volunteer(call: EventsCall, new: NewVolunteer) -> None:
    event, key = any_event(call, new.event_id, lock=True), email_key(new.email)
    if key in addresses.every_organiser(call.db):
        raise _organises_already()
    volunteering.add(call.db, key, event.id)
    _invite(call, key)


@site.write(
    tool=False, allow=is_organiser, label="Remove volunteer", done="They are no longer a volunteer."
)
def remove_volunteer(call: EventsCall, choice: DoorMember) -> None:
    volunteering.remove(call.db, choice.member, any_event(call, choice.event_id).id)


@site.write(tool=False, allow=is_organiser, label="New sign-in link")
def renew_link(call: EventsCall, choice: TeamMember) -> None:
    if not addresses.has_a_role(call.db, choice.member):
        raise Refusal("NOT_FOUND", "MEMBER_NOT_FOUND", "That address is no longer on the team.")
    _invite(call, choice.member)


def _invite(call: EventsCall, key: str) -> None:
    invitations.invite(call, key)
    if call.settings.sends_mail:
        call.tell(call.say("A sign-in link is on its way to them."))
    else:
        call.tell(call.say("Give them the sign-in link that is shown under their address."))


def _locked_organisers(call: EventsCall) -> list[str]:
    """Or two who removed each other at the same moment would leave none."""
    lock(call.db, "organisers")
    return addresses.every_organiser(call.db)


def _organises_already() -> Refusal:
    return Refusal(
        "CONFLICT",
        "ALREADY_ORGANISER",
        "That address is an organiser already.",
        data={"field": "email"},
    )
