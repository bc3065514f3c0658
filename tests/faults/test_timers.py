"""Every worker runs the outbox and the waiting list's timer."""

import asyncio
import time
from collections import Counter

import pytest

from handrail_sites.events import event_store
from support.events import ATTENDEE, CANCEL
from support.faults import Server, add_event, answer_on, prepared, send_confirmation
from support.mail import MailServer, wait_until_sent
from support.sites import eventually
from support.tiers import sized

SEATS, WORKERS = sized((4, 2), full=(8, 4))
HOLDERS = [f"holder{number}@example.com" for number in range(SEATS)]
LINE = [f"waiting{number}@example.com" for number in range(3 * SEATS)]


class SlowMailServer(MailServer):
    """So that one worker is still sending when the next looks into the outbox."""

    async def handle_DATA(self, *arguments):
        await asyncio.sleep(0.1)
        return await super().handle_DATA(*arguments)


def in_line(site, status):
    rows = site.rows("SELECT email FROM waiting WHERE status = :is_ ORDER BY number", is_=status)
    return [email for (email,) in rows]


def let_the_offers_lapse(site, event):
    """They lapse while the event is locked, so every timer finds them and they race."""
    lapse = "UPDATE waiting SET held_until = :at WHERE status = 'offered'"
    if site.database.engine.name == "sqlite":
        # It does not tell who waits for its lock. The pause invites the race; any order is right.
        site.rows(lapse, at=time.time() + 0.2)
        with site.database.transaction():
            time.sleep(1.5)
    else:
        with site.database.transaction() as db:
            event_store.get(db, event, lock=True)
            site.rows(lapse, at=time.time())
            eventually(lambda: site.count("pg_locks WHERE NOT granted") >= WORKERS)


@pytest.mark.soak_if(database_url="sqlite")
def test_with_several_workers_each_mail_goes_once_and_each_freed_seat_is_offered_once(database_url):
    with (
        SlowMailServer() as mail,
        Server(database_url, workers=WORKERS, HANDRAIL_SMTP_URL=mail.url) as site,
    ):
        event = add_event(site, "evt-talk", SEATS)
        site.wait_for_every_worker()
        # Before there is mail to send, so that no worker is paused in the middle of a write.
        shares = site.connections_by_worker(SEATS // WORKERS)
        holders = [prepared(site, event, email) for email in HOLDERS]
        assert all(holder.confirm()["ok"] for holder in holders)
        for email in LINE:
            person = site.person(f"/events/{event}/register")
            person.submit("join_waiting_list", ATTENDEE | {"email": email})
            assert person.confirm()["ok"]
        wait_until_sent(site)

        for holder in holders:
            holder.open("/registrations").call(CANCEL)
        lines = [connection for share in shares for connection in share]
        for connection, holder in zip(lines, holders, strict=True):
            send_confirmation(connection, holder)
        assert all(answer_on(connection)["ok"] for connection in lines)
        assert in_line(site, "offered") == LINE[:SEATS]
        wait_until_sent(site)

        let_the_offers_lapse(site, event)
        eventually(lambda: in_line(site, "lapsed"))
        wait_until_sent(site)
        # A clean stop waits for whatever any worker is still doing.
        site.stop()

        assert in_line(site, "lapsed") == LINE[:SEATS]
        assert in_line(site, "offered") == LINE[SEATS : 2 * SEATS]
        assert site.count("handrail_audit WHERE action = 'offer_seat'") == 2 * SEATS
        assert site.count("handrail_audit WHERE action = 'end_offer'") == SEATS
        sent = Counter((each.recipients[0], each.subject.split(":")[0]) for each in mail.letters)
        assert sent == Counter(
            [(email, "Registration confirmed") for email in HOLDERS]
            + [(email, "Registration cancelled") for email in HOLDERS]
            + [(email, "On the waiting list") for email in LINE]
            + [(email, "A seat is free") for email in LINE[: 2 * SEATS]]
        )
        assert site.problems() == []
        assert "ERROR" not in site.log
