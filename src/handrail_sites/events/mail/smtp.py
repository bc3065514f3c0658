"""One conversation with the mail server that HANDRAIL_SMTP_URL names."""

import smtplib
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from urllib.parse import unquote, urlsplit

from handrail_sites.events.mail.message import Message

TIMEOUT = 10  # seconds, for each step

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class NotAccepted(Exception):
    """The server is there, but did not take this message. Any other failure is an `OSError`."""

    def __init__(self, code: int) -> None:
        # Only the code: a server's own words repeat the address.
        super().__init__(code)
        self.code = code
        self.for_good = code >= 500 and code != 530  # 530 wants credentials, which can be mended


@contextmanager
def connect(url: str, own_name: str) -> Iterator[Callable[[Message], None]]:
    """Gives the function that sends a message."""
    parts = urlsplit(url)
    where = (parts.hostname or "", parts.port or _PORTS[parts.scheme], own_name)
    server: smtplib.SMTP
    if parts.scheme == "smtps":
        server = smtplib.SMTP_SSL(*where, timeout=TIMEOUT, context=ssl.create_default_context())
    else:
        server = smtplib.SMTP(*where, timeout=TIMEOUT)
    with closing(server):
        if parts.scheme == "smtp+starttls":
            server.starttls(context=ssl.create_default_context())
        if parts.username:
            server.login(unquote(parts.username), unquote(parts.password or ""))
        yield lambda message: _send(server, message)
        with suppress(OSError):
            server.quit()


def _send(server: smtplib.SMTP, message: Message) -> None:
    options = []
    if not message.recipient.isascii():
        server.ehlo_or_helo_if_needed()
        if not server.has_extn("smtputf8"):
            raise NotAccepted(553)
        options = ["SMTPUTF8"]
    try:
        server.sendmail(message.sender, [message.recipient], message.content, options)
    except smtplib.SMTPRecipientsRefused as refused:
        raise NotAccepted(refused.recipients[message.recipient][0]) from None
    except smtplib.SMTPDataError as refused:
        raise NotAccepted(refused.smtp_code) from None
