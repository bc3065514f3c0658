"""When rows go without anyone asking. Most hold an address, so they do not stay."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Table, delete, select, tuple_

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events import tables
from handrail_sites.events.accounts.addresses import PROOF_LIFETIME
from handrail_sites.events.mail.allowance import TALLY_WINDOW

# In seconds.
MAIL_LIFETIME = 7 * 86_400
UPLOAD_LIFETIME = 86_400
ORIGIN_LIFETIME = 7 * 86_400

_BATCH = 2000


def remove_expired(database: Database, now: datetime) -> None:
    """A batch of each kind. It writes only where there is something to remove."""
    for table, has_expired in _rules(now.timestamp()).items():
        some = select(*table.primary_key).where(has_expired).limit(_BATCH).correlate(None)
        with database.transaction(writes=False) as db:
            if db.execute(some.limit(1)).first() is None:
                continue
        unused = some.with_for_update(skip_locked=True)
        with database.transaction() as db:
            db.execute(delete(table).where(tuple_(*table.primary_key).in_(unused)))


def erase_with_session(db: Connection, person: str) -> None:
    """What is kept for a person and no address, which nobody could reach after they sign out."""
    for table in (tables.saves, tables.proofs, tables.uploads):
        db.execute(delete(table).filter_by(person=person))


def _rules(now: float) -> dict[Table, ColumnElement[bool]]:
    return {
        tables.sign_in_links: tables.sign_in_links.c.expires_at < now,
        tables.proofs: tables.proofs.c.proven_at < now - PROOF_LIFETIME,
        tables.outbox: tables.outbox.c.created_at < now - MAIL_LIFETIME,
        tables.mail_tallies: tables.mail_tallies.c.since < now - TALLY_WINDOW,
        tables.uploads: tables.uploads.c.created_at < now - UPLOAD_LIFETIME,
        tables.other_origins: tables.other_origins.c.seen_at < now - ORIGIN_LIFETIME,
    }
