"""The tables of Events. Times are seconds since 1970; `migrations/` creates and upgrades them."""

from pathlib import Path

from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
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
    CheckConstraint(
        "seats_taken >= 0 AND (capacity IS NULL OR seats_taken <= capacity)",
        name="events_never_oversold",
    ),
)

saves = Table(
    "saves",
    metadata,
    Column("person", Text, primary_key=True),
    Column("event_id", Text, ForeignKey("events.id"), primary_key=True),
    Column("saved_at", Double, nullable=False),
    sqlite_with_rowid=False,
)

registrations = Table(
    "registrations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("event_id", Text, ForeignKey("events.id"), nullable=False, index=True),
    Column("person", Text, nullable=False),
    Column("attendee_name", Text, nullable=False),
    Column("email", Text, nullable=False),
    Column("email_key", Text, nullable=False, index=True),
    Column("language", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    # The confirmations that made and cancelled it. Samples have none.
    Column("made_by", Text),
    Column("cancelled_by", Text),
    Index("registrations_by_person", "person", "event_id"),
    Index(
        "registrations_once_per_address",
        "event_id",
        "email_key",
        unique=True,
        sqlite_where=text("status = 'active'"),
        postgresql_where=text("status = 'active'"),
    ),
)
