"""The tables of Events. Times are seconds since 1970; `migrations/` creates and upgrades them."""

from pathlib import Path
from typing import Any

from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

from handrail.ledgers.sqlalchemy import Migrations

MIGRATIONS = Migrations("events", Path(__file__).parent / "migrations" / "versions")

metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("id", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("starts_at", BigInteger, nullable=False, index=True),
    Column("ends_at", BigInteger, nullable=False),
    Column("timezone", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("location", Text, index=True),
    Column("venue", Text, nullable=False),
    Column("price", Text, nullable=False),
    Column("fee", Text, nullable=False),
    Column("level", Text),
    Column("capacity", Integer),
    Column("deadline", BigInteger),
    Column("all_day", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("seats_taken", Integer, nullable=False),
    Column("topics", Text, nullable=False, server_default=""),  # one to a line
    Column("revision", Integer, nullable=False, server_default="0"),
    Column("modified_at", BigInteger),
    Column("summary_format", Text, nullable=False, server_default="plain"),
    Column("slug", Text),
    Column("cover", Text),  # a picture's ID
    Column("map_url", Text, nullable=False, server_default=""),
    Column("host", Text, nullable=False, server_default=""),
    Column("contact", Text, nullable=False, server_default=""),
    Column("attendee_info", Text, nullable=False, server_default=""),
    Column("opens_at", BigInteger),
    Column("questions", Text, nullable=False, server_default=""),  # see questions.as_stored
    Column("per_person", Integer),
    Column("confirm_address", Integer, nullable=False, server_default="0"),
    CheckConstraint(
        "seats_taken >= 0 AND (capacity IS NULL OR seats_taken <= capacity)",
        name="events_never_oversold",
    ),
)

# The IDs by which files know events. A row number may mean one event of each sheet.
event_aliases = Table(
    "event_aliases",
    metadata,
    Column("alias", Text, primary_key=True),
    Column("event_id", Text, ForeignKey("events.id", ondelete="CASCADE"), primary_key=True),
    Index("event_aliases_by_event", "event_id"),
)

# Every slug that an event has had, so that a link which was shared goes on working.
event_slugs = Table(
    "event_slugs",
    metadata,
    Column("slug", Text, primary_key=True),
    Column(
        "event_id", Text, ForeignKey("events.id", ondelete="CASCADE"), nullable=False, index=True
    ),
)

# Covers and the logo.
pictures = Table(
    "pictures",
    metadata,
    Column("id", Text, primary_key=True),  # a hash of the content
    Column("media_type", Text, nullable=False),
    Column("width", Integer, nullable=False),
    Column("height", Integer, nullable=False),
    Column("small", LargeBinary, nullable=False),  # for lists
    Column("content", LargeBinary, nullable=False),
)

saves = Table(
    "saves",
    metadata,
    Column("person", Text, primary_key=True),
    Column("event_id", Text, ForeignKey("events.id"), primary_key=True),
    Column("saved_at", Double, nullable=False),
    sqlite_with_rowid=False,
)


def _attendee_columns() -> list[Column[Any]]:
    """What a registration knows of its attendee, as does the place that may become one."""
    return [
        Column("person", Text, nullable=False),
        Column("attendee_name", Text, nullable=False),
        Column("email", Text, nullable=False),
        Column("email_key", Text, nullable=False, index=True),
        Column("language", Text, nullable=False),
        Column("answers", Text, nullable=False, server_default=""),  # see questions.as_stored
    ]


# Someone who is added at the door may have no address.
_SEATED_ADDRESS = text("status = 'active' AND email_key != ''")


registrations = Table(
    "registrations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("event_id", Text, ForeignKey("events.id"), nullable=False, index=True),
    *_attendee_columns(),
    Column("status", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    # The confirmations that made and cancelled it. See registering/invariants.py.
    Column("made_by", Text),
    Column("cancelled_by", Text),
    Column("checked_in_at", Double),
    Column("reminded_for", BigInteger),  # the start of which the attendee was last reminded
    Column("origin", Text, nullable=False, server_default="self"),
    Column("imported_as", Text),  # a hash of its row's identity, which outlasts a correction
    Column("paid_at", Double),
    Column("unconfirmed", Integer, nullable=False, server_default="0"),
    Column("lapses_at", Double, index=True),  # unless its address is confirmed by then
    Column("ended_as", Text, nullable=False, server_default=""),
    Index("registrations_by_person", "person", "event_id"),
    Index(
        "registrations_once_per_address",
        "event_id",
        "email_key",
        unique=True,
        sqlite_where=_SEATED_ADDRESS,
        postgresql_where=_SEATED_ADDRESS,
    ),
)

_IN_LINE = text("status IN ('waiting', 'offered')")

waiting = Table(
    "waiting",
    metadata,
    Column("id", Text, primary_key=True),
    Column("event_id", Text, ForeignKey("events.id"), nullable=False),
    *_attendee_columns(),
    Column("status", Text, nullable=False),
    Column("number", Integer, nullable=False),  # the order of joining, which no clock can upset
    Column("created_at", Double, nullable=False),
    Column("held_until", Double),
    Column("registration_id", Text, index=True),
    # The confirmations with which the person joined, and accepted or left.
    Column("made_by", Text, nullable=False),
    Column("ended_by", Text),
    Index("waiting_in_order", "event_id", "number", unique=True),
    Index("waiting_by_person", "person", "event_id"),
    Index("waiting_by_status", "status", "held_until"),
    Index(
        "waiting_once_per_address",
        "event_id",
        "email_key",
        unique=True,
        sqlite_where=_IN_LINE,
        postgresql_where=_IN_LINE,
    ),
)

# What is to be said, not its words: so it holds no name and no link, and a command can write it.
outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("email", Text, nullable=False),
    Column("email_key", Text, nullable=False, index=True),
    Column("language", Text, nullable=False),
    # A registration, a place on a waiting list, or the person who asked for a sign-in link.
    Column("about", Text, nullable=False, index=True),
    Column("detail", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("created_at", Double, nullable=False, index=True),
    Column("due_at", Double, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("copy", LargeBinary),  # the whole message, in the demo's mailbox only
    Column("priority", Integer, nullable=False, server_default="2"),  # the lowest goes first
    Column("claimed_until", Double, index=True),  # once it is settled, when that was
    Column("reason", Text, nullable=False, server_default=""),  # why the last attempt failed
    Column("requeued_at", Double),  # when an organiser last sent it again after it had failed
    Index("outbox_by_status", "status", "due_at"),
    Index("outbox_in_turn", "status", "priority", "due_at"),
)

mail_tallies = Table(
    "mail_tallies",
    metadata,
    Column("key", Text, primary_key=True),
    Column("since", Double, nullable=False),
    Column("total", Integer, nullable=False),
)

sign_in_links = Table(
    "sign_in_links",
    metadata,
    Column("id", Text, primary_key=True),  # a hash of the token
    Column("email_key", Text, nullable=False),
    Column("asked_by", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
)

# The addresses that each person has shown to be theirs, by using a sign-in link.
proofs = Table(
    "proofs",
    metadata,
    Column("person", Text, primary_key=True),
    Column("email_key", Text, primary_key=True, index=True),
    Column("proven_at", Double, nullable=False),
)

organisers = Table("organisers", metadata, Column("email_key", Text, primary_key=True))

volunteers = Table(
    "volunteers",
    metadata,
    Column("email_key", Text, primary_key=True),
    Column("event_id", Text, ForeignKey("events.id", ondelete="CASCADE"), primary_key=True),
)

# What organisers wrote to an event's attendees.
messages = Table(
    "messages",
    metadata,
    Column("id", Text, primary_key=True),
    Column(
        "event_id", Text, ForeignKey("events.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    Column("audience", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("recipients", Integer, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("made_by", Text),  # the confirmation that sent it
)

# The site's name, logo and so on, as its organisers set them.
branding = Table(
    "branding",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

uploads = Table(
    "uploads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("person", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Column("event_id", Text),  # for a file of attendees
)

deployment = Table(
    "deployment",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# Where requests arrived instead of at `base_url`. Correcting that setting so ends the warning.
other_origins = Table(
    "other_origins",
    metadata,
    Column("base_url", Text, primary_key=True),
    Column("origin", Text, primary_key=True),
    Column("seen_at", Double, nullable=False),
)
