"""Writing to an event's people. A message is a draft until it is sent, so a test loses nothing."""

from datetime import datetime
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field
from sqlalchemy import select

from handrail import Refusal, Summary
from handrail_sites.events import descriptions, display, tables
from handrail_sites.events.accounts.addresses import ACTING_AS
from handrail_sites.events.browsing.actions import EventChoice
from handrail_sites.events.event import Event
from handrail_sites.events.mail import messages, outbox
from handrail_sites.events.mail.messages import Audience, WrittenMessage
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.organiser.mailing.unsent_mail import require_a_server
from handrail_sites.events.site import EventsCall, site


def _a_subject(text: str) -> str:
    if not text.split():
        raise ValueError("Enter a subject.")
    return " ".join(text.split())


def _a_body(text: str) -> str:
    if not text.strip():
        raise ValueError("Write a message.")
    if descriptions.unsafe_links(text):
        raise ValueError("A link must begin with https:, http:, mailto: or tel:.")
    return text.rstrip()


class MessageChoice(EventChoice):
    message_id: str = Field(pattern=messages.ID_PATTERN)


class MessageForm(MessageChoice):
    audience: Audience
    subject: Annotated[str, Field(max_length=messages.MAX_SUBJECT), AfterValidator(_a_subject)]
    body: Annotated[str, Field(max_length=messages.MAX_BODY), AfterValidator(_a_body)]
    then: Literal["preview", "test"] = "preview"


@site.write(tool=False, allow=is_organiser, label="Write to attendees", done="The draft is saved.")
def save_message(call: EventsCall, form: MessageForm) -> dict[str, str]:
    require_a_server(call)
    event = any_event(call, form.event_id, lock=True)
    earlier = messages.get(call.db, form.message_id)
    # What was sent stays on record as it was, so these words become a new draft.
    is_taken = earlier is not None and (earlier.is_sent or earlier.event_id != event.id)
    id = messages.new_id() if is_taken else form.message_id
    draft = WrittenMessage(
        id, event.id, form.audience, form.subject, form.body, call.now.timestamp()
    )
    messages.put(call.db, draft)
    if form.then == "test":
        _queue_test(call, draft)
        call.go(f"{list_path(event.id)}?draft={id}")
    else:
        call.go(message_path(draft))
    return {"messageId": id}


@site.write(tool=False, allow=is_organiser, label="Send me a test")
def send_test_message(call: EventsCall, choice: MessageChoice) -> None:
    require_a_server(call)
    _queue_test(call, _chosen(call, choice)[1])


@site.consequential(tool=False, allow=is_organiser, label="Send message")
def send_message(call: EventsCall, choice: MessageChoice) -> Summary | None:
    require_a_server(call)
    event, message = _chosen(call, choice)
    if message.is_sent:
        call.tell(call.say("This message has been sent already."))
        call.go(message_path(message))
        return None
    members = messages.audiences_of(call.db, event)[message.audience]
    count = len(outbox.reachable(members))
    if count == 0:
        raise Refusal("CONFLICT", "NO_RECIPIENTS", "Nobody in this group has an email address.")
    lines = {
        call.say("Event"): event.title,
        call.say("Recipients"): f"{audience_names(call)[message.audience]} · {people(call, count)}",
        call.say("Subject"): message.subject,
        call.say("Message"): descriptions.as_text(message.body, "markdown"),
    }
    return Summary(
        call.say("Send this message?"),
        lines,
        " ".join(_warnings(call, message, len(members) - count)),
        confirm=call.say("Send to %(people)s", people=people(call, count)),
    )


@send_message.commit
def queue_message(call: EventsCall, choice: MessageChoice) -> dict[str, int]:
    event, draft = _chosen(call, choice)
    recipients = outbox.reachable(messages.audiences_of(call.db, event)[draft.audience])
    count = len(recipients)
    sent = draft._replace(
        created_at=call.now.timestamp(), recipients=count, made_by=call.confirmation
    )
    messages.put(call.db, sent)
    outbox.add(call.db, "message", recipients, call.now, sent.id)
    call.tell(call.say("The message is on its way to %(people)s.", people=people(call, count)))
    call.go(message_path(sent))
    return {"recipients": count}


@site.consequential(
    tool=False, allow=is_organiser, label="Delete draft", done="The draft is deleted."
)
def delete_message_draft(call: EventsCall, choice: MessageChoice) -> Summary:
    _, message = _chosen(call, choice)
    if message.is_sent:
        raise Refusal("CONFLICT", "MESSAGE_SENT", "This message has been sent already.")
    return Summary(
        call.say("Delete this draft?"),
        {call.say("Subject"): message.subject},
        call.say("This cannot be undone."),
        confirm=call.say("Delete draft"),
    )


@delete_message_draft.commit
def discard_message(call: EventsCall, choice: MessageChoice) -> None:
    messages.remove(call.db, choice.message_id)
    call.go(list_path(choice.event_id))


def message_of(call: EventsCall, event: Event, id: str) -> WrittenMessage:
    message = messages.get(call.db, id) if id.isprintable() else None
    if message is None or message.event_id != event.id:
        raise Refusal("NOT_FOUND", "MESSAGE_NOT_FOUND", "There is no such message.")
    return message


def audience_names(call: EventsCall) -> dict[Audience, str]:
    return {
        "registered": call.say("Everyone who is registered"),
        "checked_in": call.say("Those who checked in"),
        "unpaid": call.say("Those who have not paid"),
        "waiting": call.say("Those on the waiting list"),
    }


def people(call: EventsCall, count: int) -> str:
    return call.say("1 person") if count == 1 else call.say("%(count)s people", count=count)


def when(call: EventsCall, message: WrittenMessage) -> str:
    at = datetime.fromtimestamp(message.created_at, ZoneInfo(call.settings.timezone))
    return display.moment(call, at)


def list_path(event_id: str) -> str:
    return f"/organiser/events/{event_id}/messages"


def message_path(message: WrittenMessage) -> str:
    return f"{list_path(message.event_id)}/{message.id}"


def _chosen(call: EventsCall, choice: MessageChoice) -> tuple[Event, WrittenMessage]:
    """The event's lock keeps two organisers from both sending one draft."""
    event = any_event(call, choice.event_id, lock=True)
    return event, message_of(call, event, choice.message_id)


def _warnings(call: EventsCall, draft: WrittenMessage, without_address: int) -> list[str]:
    warnings = [call.say("Each gets a mail of their own. It cannot be taken back.")]
    if without_address:
        warnings.append(
            call.say("Left out, since they have no address: %(count)s.", count=without_address)
        )
    for other in messages.of_event(call.db, draft.event_id):
        if other.is_sent and (other.subject, other.body) == (draft.subject, draft.body):
            sent = call.say("The same words were sent on %(time)s.", time=when(call, other))
            return [sent, *warnings]
    return warnings


def _queue_test(call: EventsCall, message: WrittenMessage) -> None:
    """Only ever to the address with which this organiser signed in."""
    organisers = tables.organisers.c.email_key
    own = select(organisers).where(organisers.in_(ACTING_AS)).order_by(organisers)
    address = call.db.execute(own.limit(1), {"person": call.person}).scalar_one()
    reader = outbox.Addressee(call.person, address, call.language)
    outbox.add(call.db, "test", [reader], call.now, message.id)
    call.tell(call.say("A test is on its way to %(address)s.", address=address))
