"""One conversation with the mail server that HANDRAIL_SMTP_URL names."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from urllib.parse import unquote, urlsplit

from handrail_sites.events.mail.mime import Message
from handrail_sites.events.mail.replies import refuses_recipient

# In seconds, for each step.
GREETING_TIMEOUT = 30
# The longest of RFC 5321, 4.5.3.2, which is for the final dot. A server that is slow to answer
# that has usually taken the mail, so giving up sooner sends a second copy.
SENDING_TIMEOUT = 600

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class NotAccepted(Exception):
    """The server did not take this message, or went away before it said so."""

    def __init__(self, error: OSError, *, for_good: bool = False) -> None:
        super().__init__()
        self.cause = for_the_log(error)
        self.reason = reason_of(error)
        self.for_good = for_good


class Conversation:
    def __init__(self, server: smtplib.SMTP) -> None:
        self._server = server
        self.accepted = 0

    @property
    def is_open(self) -> bool:
        """smtplib closes its end after a 421, a time-out or a dropped connection."""
        return self._server.sock is not None

    def send(self, message: Message) -> None:
        options = [] if message.recipient.isascii() else ["SMTPUTF8"]
        if options and not self._server.has_extn("smtputf8"):
            lacking = smtplib.SMTPNotSupportedError("SMTPUTF8 not supported by server")
            raise NotAccepted(lacking, for_good=True)
        try:
            self._server.sendmail(message.sender, [message.recipient], message.content, options)
        except smtplib.SMTPRecipientsRefused as error:
            answer = smtplib.SMTPResponseException(*error.recipients[message.recipient])
            for_good = refuses_recipient(answer.smtp_code, _text(answer), to_rcpt=True)
            raise NotAccepted(answer, for_good=for_good) from None
        except smtplib.SMTPDataError as error:
            # smtplib leaves the transaction open if it was the DATA command that was refused.
            with suppress(OSError):
                self._server.rset()
            for_good = refuses_recipient(error.smtp_code, _text(error), to_rcpt=False)
            raise NotAccepted(error, for_good=for_good) from None
        except OSError as error:
            raise NotAccepted(error) from None
        self.accepted += 1


@contextmanager
def connect(url: str, own_name: str) -> Iterator[Conversation]:
    """Raises `OSError` if the server cannot be reached, trusted or signed in to."""
    parts = urlsplit(url)
    where = (parts.hostname or "", parts.port or _PORTS[parts.scheme], own_name)
    server: smtplib.SMTP
    if parts.scheme == "smtps":
        context = ssl.create_default_context()
        server = smtplib.SMTP_SSL(*where, timeout=GREETING_TIMEOUT, context=context)
    else:
        server = smtplib.SMTP(*where, timeout=GREETING_TIMEOUT)
    with closing(server):
        if parts.scheme == "smtp+starttls":
            server.starttls(context=ssl.create_default_context())
        server.ehlo_or_helo_if_needed()
        if parts.username:
            server.login(unquote(parts.username), password_in(url))
        _wait_at_most(server, SENDING_TIMEOUT)
        yield Conversation(server)
        with suppress(OSError):
            _wait_at_most(server, GREETING_TIMEOUT)
            server.quit()


def password_in(url: str) -> str:
    return unquote(urlsplit(url).password or "")


def reason_of(error: OSError) -> str:
    """In the server's own words, if it had any."""
    if isinstance(error, smtplib.SMTPResponseException):
        return f"{error.smtp_code} {_text(error)}"
    return str(error) or type(error).__name__


def for_the_log(error: OSError) -> str:
    """Only the code: a server's own words repeat the address."""
    return f"{type(error).__name__} {getattr(error, 'smtp_code', '')}".strip()


def _text(answer: smtplib.SMTPResponseException) -> str:
    text = answer.smtp_error
    return text.decode(errors="replace") if isinstance(text, bytes) else text


def _wait_at_most(server: smtplib.SMTP, seconds: float) -> None:
    if server.sock:
        server.sock.settimeout(seconds)
