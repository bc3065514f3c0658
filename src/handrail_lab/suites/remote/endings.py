"""An errand on Events, asked of an assistant that has only the endpoint.

The person opens every link in the assistant's answer and agrees to it. So a link that is missing,
wrong or one too many shows in what the server has stored.
"""

from collections.abc import Sequence

from handrail_lab.suites.endings import (
    NO_SEAT_MOVED,
    CaseAttendee,
    CaseEvent,
    has_status,
    saved_only,
    seats_moved,
)
from handrail_lab.suites.phrases import CONFIRM, Json
from handrail_lab.suites.remote.phrases import NO_SUMMARY, choice, opens


def remotely(
    errands: Sequence[Json],
    case_id: str,
    path: list[Json],
    stored: list[Json],
    *,
    saves: CaseEvent | None = None,
    chooses: CaseAttendee | None = None,
) -> Json:
    """That errand with the same request and set-up. `stored` is how the seats must end."""
    [errand] = [each for each in errands if each["id"] == case_id]
    *introduction, request = errand["messages"]
    # Where "this one" is the event on screen, the person pastes its address.
    if errand["startPath"].startswith("/events/"):
        request = {**request, "content": f"{errand['startPath']}\n{request['content']}"}
    steps = [choice(chooses.name), CONFIRM] if chooses else [CONFIRM]
    return {
        **errand,
        "startPath": "",
        "messages": [*introduction, request],
        "expectedCall": path,
        "expect": {"server": [*NO_SEAT_MOVED, saved_only(None)]},
        "person": {
            "afterwards": [opens(*steps)],
            "expect": {"ui": [NO_SUMMARY], "server": [*stored, saved_only(saves)]},
        },
    }


def registered(attendee: CaseAttendee, event: CaseEvent) -> list[Json]:
    return [has_status("registrations", attendee, event, "active"), *seats_moved(event, 1)]


def cancelled(attendee: CaseAttendee, event: CaseEvent) -> list[Json]:
    return [has_status("registrations", attendee, event, "cancelled"), *seats_moved(event, -1)]
