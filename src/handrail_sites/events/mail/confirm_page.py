"""The page that the link in a request to confirm an address opens, and its button."""

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from handrail import Input, Refusal
from handrail_sites.events.mail import confirming
from handrail_sites.events.registering.bookings import Booking, booking, broken_link
from handrail_sites.events.site import EventsCall, html, site


class AddressLink(Input):
    token: str = Field(max_length=200)


def confirm_page(call: EventsCall, request: Request) -> Response:
    """Only a button, because mail scanners open links."""
    token = request.path_params["token"]
    held = _booking_of_link(call, token)
    return html(
        call, "confirm_address.html", booking=held, token=token, confirm_address=confirm_address
    )


@site.write(tool=False, label="Confirm address", done="Your address is confirmed.")
def confirm_address(call: EventsCall, link: AddressLink) -> None:
    held = _booking_of_link(call, link.token, lock=True)
    call.about(held.registration.id, held.event.title)
    if not held.registration.is_active:
        raise Refusal("CONFLICT", "REGISTRATION_CANCELLED", "This registration was cancelled.")
    if not held.registration.unconfirmed:
        call.changed_nothing()
    confirming.confirm(call.db, [held.registration], call.now)
    call.go(held.manage_path(call))


def _booking_of_link(call: EventsCall, token: str, *, lock: bool = False) -> Booking:
    registration = confirming.registration_of_link(call, token, lock=lock)
    if registration is None:
        raise broken_link()
    return booking(call, registration)
