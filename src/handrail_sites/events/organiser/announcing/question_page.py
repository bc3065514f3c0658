"""The page of an event's questions: all of them, or with `?edit=`, one."""

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import questions
from handrail_sites.events.organiser.access import any_event
from handrail_sites.events.organiser.announcing import question_editing
from handrail_sites.events.organiser.explaining import question_types
from handrail_sites.events.site import EventsCall, html


def questions_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    # If it was removed meanwhile, what was typed comes back in the form for a new one.
    wanted = request.query_params.get("edit")
    edited = next((each for each in event.questions if each.id == wanted), None)
    return html(
        call,
        "event_questions.html",
        event=event,
        edited=edited,
        answered=question_editing.answer_counts(call.db, event.id),
        types=question_types(call),
        actions=question_editing,
        limits=questions,
    )
