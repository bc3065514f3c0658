"""The back office's page of mail that is waiting or has failed, and sending it again."""

from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from handrail import Input, Refusal
from handrail_sites.events import display
from handrail_sites.events.browsing.paging import PAGE, paging_of
from handrail_sites.events.mail import backlog
from handrail_sites.events.organiser.access import is_organiser
from handrail_sites.events.site import EventsCall, html, site


class MailChoice(Input):
    mail_id: str = Field(max_length=200)


class PileChoice(Input):
    pile: backlog.Pile


def mail_page(call: EventsCall, request: Request) -> Response:
    counts = backlog.counts(call.db)
    usual: backlog.Pile = "failed" if counts["failed"] else "queued"
    pile = next((each for each in counts if each == request.query_params.get("show")), usual)
    paging = paging_of(request, counts[pile])
    zone = ZoneInfo(call.settings.timezone)
    return html(
        call,
        "unsent_mail.html",
        pile=pile,
        counts=counts,
        paging=paging,
        mails=backlog.on_pile(call.db, pile, paging.offset, PAGE),
        when=lambda at: display.moment(call, datetime.fromtimestamp(at, zone)),
        send_mail_again=send_mail_again,
        send_all_mail_again=send_all_mail_again,
    )


@site.write(tool=False, allow=is_organiser, label="Send again", done="The mail will be tried now.")
def send_mail_again(call: EventsCall, choice: MailChoice) -> None:
    require_a_server(call)
    unsent = backlog.get(call.db, choice.mail_id) if choice.mail_id.isprintable() else None
    if unsent is None:
        raise Refusal(
            "NOT_FOUND", "MAIL_NOT_FOUND", "This mail has been sent or removed meanwhile."
        )
    if not unsent.is_still_true(call):
        raise Refusal("CONFLICT", "MAIL_OUT_OF_DATE", "This no longer applies, so it is not sent.")
    backlog.send_again(call.db, unsent.pile, call.now.timestamp(), unsent.mail.id)


@site.write(tool=False, allow=is_organiser, label="Send all again")
def send_all_mail_again(call: EventsCall, choice: PileChoice) -> dict[str, int]:
    require_a_server(call)
    count = backlog.send_again(call.db, choice.pile, call.now.timestamp())
    call.tell(
        call.say(
            "Messages to be tried now: %(count)s. Any that no longer apply are dropped.",
            count=count,
        )
    )
    return {"count": count}


def require_a_server(call: EventsCall) -> None:
    if not call.settings.sends_mail:
        raise Refusal(
            "CONFLICT",
            "MAIL_NOT_CONFIGURED",
            "No mail server is set up, so attendees get no tickets, reminders or news by mail.",
        )
