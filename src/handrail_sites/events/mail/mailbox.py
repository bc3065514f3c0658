"""The demo's mailbox: the very messages that a mail server would have been given."""

import email
import email.policy
from email.message import EmailMessage
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events.mail import outbox
from handrail_sites.events.site import EventsCall, html

_SHOWN = 30


class ReceivedMail(NamedTuple):
    message: EmailMessage
    recipient: str
    lines: list[str]
    files: list[str]


def mailbox_page(call: EventsCall, request: Request) -> Response:
    mails = [_opened(copy) for copy in outbox.copies(call.db, _SHOWN)]
    return html(call, "mailbox.html", mails=mails)


def _opened(copy: bytes) -> ReceivedMail:
    message = email.message_from_string(copy.decode(), policy=email.policy.default)
    text = next(part for part in message.walk() if part.get_content_type() == "text/plain")
    files = list(filter(None, (part.get_filename() for part in message.walk())))
    # Raw, because the parser would decode an address that looks like an encoded word.
    recipient = dict(message.raw_items())["To"]
    return ReceivedMail(message, recipient, text.get_content().splitlines(), files)
