"""Field types and look-ups that several actions share."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

from handrail import Call, Input, Refusal
from handrail_sites.events.event import Event
from handrail_sites.events.store import events


def _a_name(name: str) -> str:
    if any(unicodedata.category(character) in ("Cc", "Zl", "Zp") for character in name):
        raise ValueError("Write the name on one line.")
    if not any(unicodedata.category(character)[0] in "LNS" for character in name):
        raise ValueError("Enter a name.")
    return name


def an_address(address: str) -> str:
    from email_validator import EmailNotValidError, validate_email

    try:
        # No look-up in DNS, and names reserved for tests pass.
        return validate_email(address, check_deliverability=False, test_environment=True).normalized
    except EmailNotValidError:
        raise ValueError("Enter an email address, such as name@example.com.") from None


Name = Annotated[str, Field(max_length=80), AfterValidator(_a_name)]
Email = Annotated[
    str, Field(max_length=254, json_schema_extra={"format": "email"}), AfterValidator(an_address)
]


class EventChoice(Input):
    event_id: str = Field(
        min_length=1, max_length=200, description="The event's id, as a result gave it."
    )


def public_event(call: Call, event_id: str, *, lock: bool = False) -> Event:
    """The event, which the call is then about. A draft reads like one that does not exist."""
    event = events.get(call.db, event_id, lock=lock) if event_id.isprintable() else None
    if event is None or event.status == "draft":
        raise Refusal(
            "NOT_FOUND",
            "EVENT_NOT_FOUND",
            "There is no such event.",
            "Use an id that this site gave you; do not guess one.",
        )
    call.about(event.id, event.title)
    return event


def subject(event: Event) -> dict[str, str]:
    """What an agent needs in order to say which event a summary is about."""
    return {
        "eventId": event.id,
        "title": event.title,
        "startsAt": event.starts_at.isoformat(),
        "price": event.price,
        "fee": event.fee,
    }


def open_event(call: Call, event_id: str) -> Event:
    """The event, locked, if it is taking registrations or would but for being full."""
    event = public_event(call, event_id, lock=True)
    if event.state(call.now) in ("closed", "cancelled"):
        raise Refusal("CONFLICT", "EVENT_NOT_OPEN", "This event is not open for registration.")
    return event
