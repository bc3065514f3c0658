"""A letter as a MIME message: text, HTML, the ticket and the calendar entry.

The parts are `email.mime`'s. `EmailMessage` parses each header at every look, and takes three times
as long.
"""

import re
from email import policy
from email.charset import BASE64, QP, Charset
from email.encoders import encode_base64
from email.header import Header
from email.mime.base import MIMEBase
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart
from email.mime.nonmultipart import MIMENonMultipart
from email.utils import format_datetime, formataddr
from typing import NamedTuple

from handrail_sites.events import descriptions
from handrail_sites.events.branding import Branding, colours
from handrail_sites.events.mail import prose
from handrail_sites.events.mail.entries import MailedEntry
from handrail_sites.events.mail.letters import Letter
from handrail_sites.events.mail.outbox import Mail
from handrail_sites.events.registering.bookings import ticket_png
from handrail_sites.events.site import EventsCall, templates

# Headers go as they are, because the parser would decode an =?…?= that someone typed, line breaks
# and all.
_HEADERS = policy.SMTPUTF8.clone(refold_source="none")
_BODY = policy.compat32.clone(linesep="\r\n")
_LINE_END = re.compile(r"\r\n?|\n")
_BARE_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+", re.ASCII)


class Message(NamedTuple):
    sender: str
    recipient: str
    content: bytes


def compose(call: EventsCall, mail: Mail, letter: Letter, brand: Branding) -> Message:
    sender, recipient = call.settings.sender, _deliverable(mail.email)
    domain = sender.rpartition("@")[2]
    headers = {
        "From": formataddr((" ".join(brand.name.split()), sender)),
        "To": recipient,
        "Subject": _encoded(letter.subject),
        "Date": format_datetime(call.now),
        # The same on every attempt, so that a mailbox can tell a repeat.
        "Message-ID": f"<{mail.id}@{domain}>",
        "Auto-Submitted": "auto-generated",
        "Content-Language": call.language,
    }
    if _BARE_ADDRESS.fullmatch(letter.contact):
        headers["Reply-To"] = letter.contact
    head = b"".join(_HEADERS.fold_binary(name, value) for name, value in headers.items())
    body = _body(call, letter, brand, ticket_id=f"ticket.{mail.id}@{domain}")
    return Message(sender, recipient, head + body.as_bytes(policy=_BODY))


def _body(call: EventsCall, letter: Letter, brand: Branding, ticket_id: str) -> MIMEBase:
    base_url = call.settings.base_url or ""
    links = {label: base_url + path for label, path in letter.links.items()}
    context = {
        "letter": letter,
        "written": letter.markdown and prose.as_html(letter.markdown, base_url),
        "notes": {key: descriptions.as_html(text, "plain") for key, text in letter.notes.items()},
        "links": links,
        "site_name": brand.name,
        "colour": colours.readable(brand.colour),
        "ticket_id": ticket_id,
    }
    plain = _text("plain", _plain(call, letter, links, brand.name))
    html = _text("html", templates.render(call, "letter.html", **context))
    if letter.ticket:
        ticket = _ticket(base_url + letter.ticket, ticket_id)
        html = MIMEMultipart("related", _subparts=[html, ticket])
    either = MIMEMultipart("alternative", _subparts=[plain, html])
    if letter.calendar:
        return MIMEMultipart("mixed", _subparts=[either, _calendar(letter.calendar)])
    return either


def _text(subtype: str, text: str) -> MIMEBase:
    """Quoted-printable, which can be read raw, unless base64 is shorter, as for Chinese."""
    charset = Charset("utf-8")
    charset.body_encoding = QP if len(text.encode()) < 1.15 * len(text) else BASE64
    part = MIMENonMultipart("text", subtype)
    part.set_payload(_LINE_END.sub("\r\n", text + "\n"), charset)
    return part


def _ticket(url: str, id: str) -> MIMEBase:
    part = MIMEImage(ticket_png(url), "png")
    part.add_header("Content-Disposition", "inline", filename="ticket.png")
    part["Content-ID"] = f"<{id}>"
    return part


def _calendar(entry: MailedEntry) -> MIMEBase:
    part = MIMENonMultipart("text", "calendar", method=entry.method, charset="utf-8")
    part.add_header("Content-Disposition", "attachment", filename="event.ics")
    part.set_payload(entry.content)
    encode_base64(part)
    return part


def _plain(call: EventsCall, letter: Letter, links: dict[str, str], site_name: str) -> str:
    def labelled(label: str, text: str) -> str:
        return call.say("%(news)s: %(title)s", news=label, title=text)

    blocks = [
        letter.greeting,
        *letter.paragraphs,
        letter.markdown and prose.as_text(letter.markdown, call.settings.base_url or ""),
        "\n".join(labelled(*fact) for fact in letter.facts.items()),
        *(f"{heading}\n{text}" for heading, text in letter.notes.items()),
        *(f"{label}\n{url}" for label, url in links.items()),
        letter.footnote,
        f"-- \n{site_name}",
    ]
    return "\n\n".join(filter(None, blocks))


def _encoded(text: str) -> str:
    line = " ".join(text.split())
    plain = line.isascii() and line.isprintable() and "=?" not in line
    return Header(line, "us-ascii" if plain else "utf-8", header_name="Subject").encode()


def _deliverable(address: str) -> str:
    """With its domain in ASCII, which every server takes."""
    if address.isascii():
        return address
    from email_validator import validate_email

    checked = validate_email(address, check_deliverability=False, test_environment=True)
    return f"{checked.local_part}@{checked.ascii_domain}"
