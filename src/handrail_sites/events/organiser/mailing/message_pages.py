"""The pages on which an organiser writes to an event's people, and sees what was sent."""

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import descriptions
from handrail_sites.events.mail import backlog, messages, outbox
from handrail_sites.events.organiser.access import any_event
from handrail_sites.events.organiser.mailing import writing
from handrail_sites.events.site import EventsCall, html


def messages_page(call: EventsCall, request: Request) -> Response:
    """`draft` fills the form from a message, and `to` chooses the audience of a new one."""
    event = any_event(call, request.path_params["event_id"])
    written = messages.of_event(call.db, event.id)
    opened = next((each for each in written if each.id == request.query_params.get("draft")), None)
    is_draft = opened is not None and not opened.is_sent
    audience = opened.audience if opened else request.query_params.get("to")
    counts = {
        name: len(outbox.reachable(members))
        for name, members in messages.audiences_of(call.db, event).items()
        if name != "unpaid" or event.price == "paid"
    }
    return html(
        call,
        "messages.html",
        event=event,
        counts=counts,
        audience=audience if audience in counts else "registered",
        opened=opened,
        message_id=opened.id if opened and is_draft else messages.new_id(),
        drafts=[each for each in written if not each.is_sent and each != opened],
        sent=[each for each in written if each.is_sent],
        unsent=backlog.of_messages(call.db),
        limits=messages,
        writing=writing,
    )


def message_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    message = writing.message_of(call, event, request.path_params["message_id"])
    count = message.recipients
    if not message.is_sent:
        count = len(outbox.reachable(messages.audiences_of(call.db, event)[message.audience]))
    return html(
        call,
        "message.html",
        event=event,
        message=message,
        count=count,
        body=descriptions.as_html(message.body, "markdown"),
        unsent=backlog.of_messages(call.db),
        writing=writing,
    )
