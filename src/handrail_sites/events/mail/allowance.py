"""Mail that a visitor causes. Anyone can type any address, so there is a limit to it."""

import hashlib
from typing import NamedTuple

from sqlalchemy import bindparam, case
from sqlalchemy.dialects.postgresql import insert

from handrail import Refusal
from handrail.hosts.starlette import network_of
from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.accounts.addresses import email_key
from handrail_sites.events.mail import outbox
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import mail_tallies

TALLY_WINDOW = 3600  # seconds


class HourlyLimits(NamedTuple):
    from_person: int
    from_network: int  # a lecture hall is one network
    to_address: int


RECEIPTS = HourlyLimits(60, 1000, 20)
# A link lasts as long as the count does, so using up someone's share does not lock them out.
LINKS = HourlyLimits(10, 1000, 5)

_is_over = mail_tallies.c.since <= bindparam("over")
_COUNT = Query(
    insert(mail_tallies)
    .values(key=bindparam("who"), since=bindparam("at"), total=1)
    .on_conflict_do_update(
        index_elements=["key"],
        set_={
            "since": case((_is_over, bindparam("at")), else_=mail_tallies.c.since),
            "total": case((_is_over, 1), else_=mail_tallies.c.total + 1),
        },
    )
    .returning(mail_tallies.c.total)
)


def queue_receipt(call: EventsCall, kind: outbox.Kind, recipient: outbox.Recipient) -> bool:
    """Says whether mail will follow. Past the limit, the change is still made."""
    if call.settings.rate_limit:
        if not _may_cause(call, "receipt", RECEIPTS):
            return False
        if _count(call, "receipt", email_key(recipient.email)) > RECEIPTS.to_address:
            return False
    outbox.add(call.db, kind, [recipient], call.now)
    return call.settings.sends_mail


def queue_sign_in_link(call: EventsCall, email: str, query: str) -> None:
    """The same work for any address: whether it is known is looked up only when it is sent.

    `query` is put at the end of the link.
    """
    if call.settings.rate_limit:
        _admit_link(call)
    # To the very spelling that the link will grant, not to a variant that someone else may own.
    key = email_key(email)
    if _count(call, "link", key) <= LINKS.to_address:
        asker = outbox.Addressee(call.person, key, call.language)
        outbox.add(call.db, "sign_in", [asker], call.now, query)


def _admit_link(call: EventsCall) -> None:
    if _count(call, "link", call.person) > LINKS.from_person:
        raise Refusal(
            "TEMPORARY_FAILURE",
            "RATE_LIMITED",
            "You have asked for many links. Use one of them, or try again in an hour.",
        )
    if _count(call, "link", network_of(call)) > LINKS.from_network:
        raise Refusal(
            "TEMPORARY_FAILURE",
            "RATE_LIMITED",
            "Too many links have been asked for from this network. "
            "Use another, such as mobile data, or try again in an hour.",
        )


def _may_cause(call: EventsCall, purpose: str, most: HourlyLimits) -> bool:
    return (
        _count(call, purpose, call.person) <= most.from_person
        and _count(call, purpose, network_of(call)) <= most.from_network
    )


def _count(call: EventsCall, purpose: str, who: str) -> int:
    """Count one more mail, and say how many that makes in its window."""
    # Keyed, so that it names nobody and can outlast a deletion, which must not reset it.
    key = hashlib.sha256(call.sign(f"tally:{purpose}", who).encode()).hexdigest()[:32]
    at = call.now.timestamp()
    total: int = _COUNT.value(call.db, who=key, at=at, over=at - TALLY_WINDOW)
    return total
