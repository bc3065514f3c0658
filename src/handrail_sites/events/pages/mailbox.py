"""The demo's mailbox: the very messages that a mail server would have been given."""

import email
import email.policy
from email.message import EmailMessage
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from handrail import Call
from handrail_sites.events.pages.html import html
from handrail_sites.events.store import outbox

_SHOWN = 30


class Received(NamedTuple):
    message: EmailMessage
    recipient: str
    lines: list[str]
    files: list[str]


def mailbox_page(call: Call, request: Request) -> Response:
    return html(call, "mailbox.html", mails=[_opened(c) for c in outbox.copies(call.db, _SHOWN)])


def _opened(copy: bytes) -> Received:
    message = email.message_from_string(copy.decode(), policy=email.policy.default)
    text = next(part for part in message.walk() if part.get_content_type() == "text/plain")
    files = [name for part in message.walk() if (name := part.get_filename())]
    # Raw, because the parser would decode an address that looks like an encoded word.
    return Received(
        message, dict(message.raw_items())["To"], text.get_content().splitlines(), files
    )
