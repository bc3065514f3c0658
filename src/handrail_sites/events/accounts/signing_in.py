"""Coming back by a mailed link.

Signing in never merges two people. It notes that this person has shown an address to be theirs,
and that grants what was registered with the address and nothing else of whoever typed it.
"""

from typing import Any

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from handrail import Input, Refusal, Summary
from handrail.hosts.starlette import renew_session
from handrail_sites.events import event_store
from handrail_sites.events.accounts import addresses, retention, returning, volunteering
from handrail_sites.events.accounts.addresses import Email
from handrail_sites.events.mail import confirming
from handrail_sites.events.mail.allowance import queue_sign_in_link
from handrail_sites.events.site import EventsCall, html, site


class LinkRequest(Input):
    email: Email
    way_back: str = Field("", max_length=returning.LONGEST)


class SignInLink(Input):
    token: str = Field(max_length=200)
    way_back: str = Field("", max_length=returning.LONGEST)


def sign_in_page(call: EventsCall, request: Request) -> Response:
    return _asking_page(call, request, asked="asked" in request.query_params, link_is_spent=False)


def link_page(call: EventsCall, request: Request) -> Response:
    """Only a button, because mail scanners open links."""
    token = request.path_params["token"]
    key = addresses.address_of_link(call.db, token, call.now)
    if key is None:
        return _asking_page(call, request, status=404, asked=False, link_is_spent=True)
    address, way_back = addresses.address_of(key), returning.way_back_in(call, request)
    return html(call, "link.html", address=address, token=token, way_back=way_back, sign_in=sign_in)


def signed_in_as(call: EventsCall) -> list[str]:
    return addresses.signed_in_with(call.db, call.person)


@site.write(
    tool=False,
    label="Ask for a sign-in link",
    done="If that address is known here, a sign-in link is on its way to it.",
)
def request_sign_in_link(call: EventsCall, address: LinkRequest) -> None:
    if not call.settings.sends_mail:
        raise Refusal("CONFLICT", "MAIL_NOT_CONFIGURED", "This site sends no mail.")
    query = f"?next={address.way_back}" if returning.path_of(call, address.way_back) else ""
    queue_sign_in_link(call, address.email, query)
    call.changed_nothing()  # anyone may ask for any address; signing in is the change
    link = returning.link_of(call, address.way_back)
    call.go(f"/sign-in?asked=1&next={link}" if link else "/sign-in?asked=1")


@site.write(tool=False, label="Sign in", done="You are signed in.")
def sign_in(call: EventsCall, link: SignInLink) -> None:
    key = addresses.address_of_link(call.db, link.token, call.now)
    if key:
        # Events are locked before links, as in deleting one's data. A refusal undoes this.
        confirming.confirm_by_sign_in(call.db, key, call.now)
    if key is None or not addresses.address_of_link(call.db, link.token, call.now, use=True):
        raise Refusal("FORBIDDEN", "LINK_INVALID", "This link has been used or has expired.")
    addresses.prove(call.db, call.person, key, call.now)
    renew_session(call, keep_person=True)
    call.go(_landing(call, link.way_back))


@site.consequential(tool=False, label="Sign out", done="You are signed out.")
def sign_out(call: EventsCall) -> Summary:
    return Summary(
        call.say("Sign out?"),
        note=call.say(
            "This browser starts afresh, with no saved events. No registration is cancelled: "
            "each can still be reached by its private link, or by signing in with its address."
        ),
        confirm=call.say("Sign out"),
    )


@sign_out.commit
def start_afresh(call: EventsCall) -> None:
    retention.erase_with_session(call.db, call.person)
    renew_session(call, keep_person=False)
    call.go("/events")


def _landing(call: EventsCall, way_back: str) -> str:
    if addresses.is_organiser(call.db, call.person):
        return returning.path_of(call, way_back) or "/organiser"
    path = returning.link_of(call, way_back)
    theirs = event_store.get_many(call.db, volunteering.events_of(call.db, call.person))
    if theirs:
        path = path or returning.door_of(call, way_back)
    # Someone who once helped at a door comes back as an attendee.
    is_on_duty = any(call.now < event.ends_at for event in theirs.values())
    return path or ("/door" if is_on_duty else "/registrations")


def _asking_page(call: EventsCall, request: Request, **context: Any) -> Response:
    way_back = returning.way_back_in(call, request)
    link = returning.link_of(call, way_back)
    context.update(way_back=way_back, link=link, request_sign_in_link=request_sign_in_link)
    response = html(call, "sign_in.html", **context)
    if link and not call.settings.sends_mail:
        returning.remember(call, link, response)  # no mail will carry it
    return response
