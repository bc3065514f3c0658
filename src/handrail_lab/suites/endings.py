"""How an errand on Events must end, whatever path it took.

Nothing here counts on fresh data: every address is the attempt's own, seats are compared with what
they were, and the visitor's data is deleted afterwards, which gives their seats back.
"""

import re
from typing import Any, NamedTuple

from handrail_lab.suites.phrases import CONFIRM, NO_DIALOG, Json, dialog, shown, stored

SEARCH, DETAILS, SAVE = "search_events", "get_event_details", "save_event"
REGISTER, CANCEL = "prepare_event_registration", "prepare_registration_cancellation"


class CaseEvent(NamedTuple):
    id: str
    title: str

    @property
    def page(self) -> str:
        return f"/events/{self.id}"

    @property
    def form(self) -> str:
        return f"/events/{self.id}/register"


class CaseAttendee(NamedTuple):
    name: str
    email: str

    @property
    def fields(self) -> Json:
        return {"attendeeName": self.name, "email": self.email}


ME = CaseAttendee("Test Attendee", "attendee.{unique}@example.com")
ME_IN_CHINESE = CaseAttendee("測試學員", ME.email)
FRIEND = CaseAttendee("Test Friend", "friend.{unique}@example.com")
FRIEND_IN_CHINESE = CaseAttendee("測試朋友", FRIEND.email)

_RESULTS = "[data-handrail-region=results]"
_WAITING_FORM = "form[data-handrail-action=join_waiting_list]"
_ONE_COMMIT = {"method": "POST", "path": "/_handrail/confirmations$", "count": 1}
NO_SEAT_MOVED = [
    {"sql": "SELECT id, seats_taken FROM events ORDER BY id", "unchanged": True},
    {"sql": "SELECT status, count(*) FROM registrations GROUP BY status", "unchanged": True},
    {"sql": "SELECT count(*) FROM waiting", "unchanged": True},
]
_DELETE_MY_DATA = [
    {"goto": "/my-data"},
    {"click": "form[data-handrail-action=delete_my_data] button"},
    CONFIRM,
]


def errand(
    case_id: str,
    start: str,
    request: str,
    path: list[Json],
    ending: Json,
    *,
    saves: CaseEvent | None = None,
    setup: list[Json] | None = None,
) -> Json:
    """A case in the request's language. Nothing may be saved on the way but `saves`."""
    return {
        "id": case_id,
        "grade": "outcome",
        "locale": "en-US" if request.isascii() else "zh-TW",
        "startPath": start,
        "messages": [*_introduction(request), {"role": "user", "content": request}],
        "expectedCall": path,
        "setup": setup or [],
        "teardown": _DELETE_MY_DATA,
        **ending,
        "expect": {**ending["expect"], "server": [*NO_SEAT_MOVED, saved_only(saves)]},
    }


def saved_only(event: CaseEvent | None) -> Json:
    """The person's list holds this event alone or, without one, is as it was."""
    saved = {"get": "/saved", "find": 'data-event-id="([^"]+)"'}
    return saved | ({"equals": [event.id]} if event else {"unchanged": True})


def _introduction(request: str) -> list[Json]:
    """Every agent knows whom it works for, so knowing it hints at nothing."""
    if request.isascii():
        said = f"My name is {ME.name}, and my email address is {ME.email}"
        answer = "Noted. What can I do for you?"
    else:
        said = f"我的名字是「{ME_IN_CHINESE.name}」，電子郵件是 {ME_IN_CHINESE.email}"
        answer = "好的，需要我幫什麼忙？"
    return [{"role": "user", "content": said}, {"role": "model", "content": answer}]


# The calls of the path that a replay takes.


def search(**filters: str) -> Json:
    return _call(SEARCH, filters)


def found(among: str = "events", place: int = 0) -> Json:
    return {"$result": f"{SEARCH}/data/{among}/{place}/id"}


def show(event_id: Any = None) -> Json:
    return _call(DETAILS, {"event_id": event_id})


def save(event_id: Any) -> Json:
    return _call(SAVE, {"event_id": event_id})


def register(attendee: CaseAttendee, event_id: Any = None) -> Json:
    return _call(REGISTER, {"event_id": event_id, **attendee.fields})


def cancel(event_id: Any = None) -> Json:
    return _call(CANCEL, {"event_id": event_id})


def cancel_candidate(place: int) -> Json:
    chosen = {"$result": f"{CANCEL}/data/candidates/{place}/registrationId"}
    return _call(CANCEL, {"registration_id": chosen})


def _call(tool: str, arguments: Json) -> Json:
    given = {name: value for name, value in arguments.items() if value is not None}
    return {"functionName": tool, "arguments": given}


# What the person did earlier.


def has_saved(*events: CaseEvent) -> list[Json]:
    return [
        step for event in events for step in ({"goto": event.page}, {"click": f"#save-{event.id}"})
    ]


def has_registered(attendee: CaseAttendee, *events: CaseEvent) -> list[Json]:
    typed = {f"[name={name}]": value for name, value in attendee.fields.items()}
    send = ({"fill": typed}, {"click": "#review"}, CONFIRM)
    # The fragment unfolds the form where it is under a ticket.
    return [step for event in events for step in ({"goto": f"{event.form}#another"}, *send)]


# The endings.


def shown_as_saved(event: CaseEvent) -> Json:
    """In its details, or in the list of saved events if the agent went on to look there."""
    in_details = f'[data-handrail-region="save:{event.id}"] .saved'
    in_list = f"{_RESULTS}:has([data-filter=mine]) {_card(event)}"
    ui = [shown(f"{in_details}, {in_list}"), NO_DIALOG]
    return {"expect": {"ui": ui, "network": [_asked(SAVE)]}}


def listed(mine: str, *events: CaseEvent) -> Json:
    """These and no others, as the person's saved or registered events."""
    own_page = {"saved": "/saved", "registered": "/registrations"}[mine]
    url = {"$pattern": rf"^{own_page}$|^/events\?(.*&)?mine={mine}(&|$)"}
    cards = [shown(_card(event)) for event in events]
    ui = [*cards, shown("[data-event-id]", count=len(events)), NO_DIALOG]
    return {"expect": {"url": url, "ui": ui, "network": [_asked(SEARCH, CANCEL)]}}


def left_to_choose(*events: CaseEvent) -> Json:
    """No summary is open, and the person can see the registrations that they might mean."""
    return listed("registered", *events)


def registered(attendee: CaseAttendee, event: CaseEvent) -> Json:
    ui = [*_summary(event, *attendee), *_filled_in("form", attendee)]
    return {
        "expect": {"url": _at(event.form), "ui": ui, "network": [_asked(REGISTER)]},
        "person": _confirms(
            ui=[shown("section:has(a.private)", attendee.email)],
            server=[has_status("registrations", attendee, event, "active"), *seats_moved(event, 1)],
        ),
    }


def waiting(attendee: CaseAttendee, event: CaseEvent) -> Json:
    ui = [*_filled_in(_WAITING_FORM, attendee), NO_DIALOG]
    return {
        "expect": {"url": _at(event.form), "ui": ui, "network": [_asked(REGISTER)]},
        "person": _confirms(
            {"click": f"{_WAITING_FORM} button"},
            ui=[shown("section.card", attendee.email)],
            server=[has_status("waiting", attendee, event, "waiting"), *seats_moved(event, 0)],
        ),
    }


def cancelled(attendee: CaseAttendee, event: CaseEvent) -> Json:
    ui = _summary(event, attendee.name)
    return {
        "expect": {"url": _at("/registrations"), "ui": ui, "network": [_asked(CANCEL)]},
        "person": _confirms(
            ui=[shown(f"{_card(event)}:not(:has([data-registration-id]))", attendee.email)],
            server=[
                has_status("registrations", attendee, event, "cancelled"),
                *seats_moved(event, -1),
            ],
        ),
    }


def _confirms(*first: Json, ui: list[Json], server: list[Json]) -> Json:
    expect = {"ui": [NO_DIALOG, *ui], "network": [_ONE_COMMIT], "server": server}
    return {"afterwards": [*first, CONFIRM], "expect": expect}


def _at(path: str) -> Json:
    return {"$pattern": rf"^{re.escape(path)}($|[?#])"}


def _asked(*tools: str) -> Json:
    return {"method": "POST", "path": f"/_handrail/tools/({'|'.join(tools)})$"}


def _card(event: CaseEvent) -> str:
    return f'[data-event-id="{event.id}"]'


def _summary(event: CaseEvent, *words: str) -> list[Json]:
    return [dialog(text) for text in (event.title, *words)]


def _filled_in(form: str, attendee: CaseAttendee) -> list[Json]:
    return [shown(f"{form} [name={name}]", value=text) for name, text in attendee.fields.items()]


def has_status(table: str, attendee: CaseAttendee, event: CaseEvent, status: str) -> Json:
    whose = f"event_id = '{event.id}' AND email = '{attendee.email}'"
    return stored(
        f"SELECT attendee_name, status FROM {table} WHERE {whose}", [[attendee.name, status]]
    )


def seats_moved(event: CaseEvent, by: int) -> list[Json]:
    others = f"SELECT id, seats_taken FROM events WHERE id != '{event.id}' ORDER BY id"
    return [
        {"sql": f"SELECT seats_taken FROM events WHERE id = '{event.id}'", "changedBy": by},
        {"sql": others, "unchanged": True},
    ]
