"""A letter as a MIME message: text, HTML, the ticket and the calendar entry."""

import re
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, formataddr
from typing import NamedTuple, cast

from handrail_sites.events import descriptions
from handrail_sites.events.branding import Branding, colours
from handrail_sites.events.mail import prose
from handrail_sites.events.mail.letters import Letter
from handrail_sites.events.mail.outbox import Mail
from handrail_sites.events.registering.bookings import ticket_png
from handrail_sites.events.site import EventsCall, templates

_POLICY = policy.SMTPUTF8.clone(cte_type="7bit", refold_source="none")
_BARE_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+", re.ASCII)


class Message(NamedTuple):
    sender: str
    recipient: str
    content: bytes


def compose(call: EventsCall, mail: Mail, letter: Letter, brand: Branding) -> Message:
    base_url = call.settings.base_url or ""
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
    }
    if _BARE_ADDRESS.fullmatch(letter.contact):
        headers["Reply-To"] = letter.contact
    message = EmailMessage(_POLICY)
    for name, value in headers.items():
        # Raw, because the parser would decode an =?…?= that someone typed, line breaks and all.
        message.set_raw(name, value)

    links = {label: base_url + path for label, path in letter.links.items()}
    ticket_id = f"ticket.{mail.id}@{domain}"
    context = {
        "letter": letter,
        "written": letter.markdown and prose.as_html(letter.markdown, base_url),
        "notes": {key: descriptions.as_html(text, "plain") for key, text in letter.notes.items()},
        "links": links,
        "site_name": brand.name,
        "colour": colours.readable(brand.colour),
        "ticket_id": ticket_id,
    }
    message.set_content(_plain(call, letter, links, brand.name))
    message.add_alternative(str(templates.render(call, "letter.html", **context)), "html")
    if letter.ticket:
        cast(EmailMessage, message.get_body(("html",))).add_related(
            ticket_png(base_url + letter.ticket),
            "image",
            "png",
            cid=f"<{ticket_id}>",
            filename="ticket.png",
            disposition="inline",
        )
    if letter.calendar:
        method, entry = letter.calendar
        kind = {"method": method, "charset": "utf-8"}
        message.add_attachment(entry, "text", "calendar", filename="event.ics", params=kind)
    message["Content-Language"] = call.language
    return Message(sender, recipient, message.as_bytes())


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
