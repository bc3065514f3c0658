"""Check-in, the waiting list, mail, signing in and organisers' uploads."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _texts(names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names.split()]


def upgrade() -> None:
    op.add_column("registrations", sa.Column("checked_in_at", sa.Double))
    op.add_column("registrations", sa.Column("reminded_for", sa.BigInteger))

    op.create_table(
        "waiting",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("event_id", sa.Text, sa.ForeignKey("events.id"), nullable=False),
        *_texts("person attendee_name email language status made_by"),
        sa.Column("email_key", sa.Text, nullable=False, index=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("held_until", sa.Double),
        sa.Column("registration_id", sa.Text, index=True),
        sa.Column("ended_by", sa.Text),
    )
    op.create_index("waiting_in_order", "waiting", ["event_id", "number"], unique=True)
    op.create_index("waiting_by_person", "waiting", ["person", "event_id"])
    op.create_index("waiting_by_status", "waiting", ["status", "held_until"])
    in_line = sa.text("status IN ('waiting', 'offered')")
    op.create_index(
        "waiting_once_per_address",
        "waiting",
        ["event_id", "email_key"],
        unique=True,
        sqlite_where=in_line,
        postgresql_where=in_line,
    )

    op.create_table(
        "outbox",
        sa.Column("id", sa.Text, primary_key=True),
        *_texts("kind email language detail status"),
        sa.Column("email_key", sa.Text, nullable=False, index=True),
        sa.Column("about", sa.Text, nullable=False, index=True),
        sa.Column("created_at", sa.Double, nullable=False, index=True),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("copy", sa.LargeBinary),
    )
    op.create_index("outbox_by_status", "outbox", ["status", "due_at"])
    op.create_table(
        "mail_tallies",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("since", sa.Double, nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
    )

    op.create_table(
        "sign_in_links",
        sa.Column("id", sa.Text, primary_key=True),
        *_texts("email_key asked_by"),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "proofs",
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("email_key", sa.Text, primary_key=True, index=True),
        sa.Column("proven_at", sa.Double, nullable=False),
    )
    op.create_table("organisers", sa.Column("email_key", sa.Text, primary_key=True))

    op.create_table(
        "uploads",
        sa.Column("id", sa.Text, primary_key=True),
        *_texts("person name"),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table("deployment", sa.Column("name", sa.Text, primary_key=True), *_texts("value"))
