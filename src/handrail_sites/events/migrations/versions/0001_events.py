"""Events, saves and registrations."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _texts(names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names.split()]


def upgrade() -> None:
    op.create_table(
        "events",
        sa.Column("id", sa.Text, primary_key=True),
        *_texts("title timezone summary venue price fee status"),
        sa.Column("starts_at", sa.BigInteger, nullable=False, index=True),
        sa.Column("ends_at", sa.BigInteger, nullable=False),
        sa.Column("location", sa.Text, index=True),
        sa.Column("level", sa.Text),
        sa.Column("capacity", sa.Integer),
        sa.Column("deadline", sa.BigInteger),
        sa.Column("all_day", sa.Integer, nullable=False),
        sa.Column("seats_taken", sa.Integer, nullable=False),
        sa.CheckConstraint(
            "seats_taken >= 0 AND (capacity IS NULL OR seats_taken <= capacity)",
            name="events_never_oversold",
        ),
    )
    op.create_table(
        "saves",
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("event_id", sa.Text, sa.ForeignKey("events.id"), primary_key=True),
        sa.Column("saved_at", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "registrations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("event_id", sa.Text, sa.ForeignKey("events.id"), nullable=False, index=True),
        *_texts("person attendee_name email language status"),
        sa.Column("email_key", sa.Text, nullable=False, index=True),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("made_by", sa.Text),
        sa.Column("cancelled_by", sa.Text),
    )
    op.create_index("registrations_by_person", "registrations", ["person", "event_id"])
    op.create_index(
        "registrations_once_per_address",
        "registrations",
        ["event_id", "email_key"],
        unique=True,
        sqlite_where=sa.text("status = 'active'"),
        postgresql_where=sa.text("status = 'active'"),
    )
