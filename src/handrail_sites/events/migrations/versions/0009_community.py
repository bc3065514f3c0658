"""Announcements, questions and their answers, added attendees, volunteers and messages."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    _announcements()
    _attendees()
    _back_office()


def _announcements() -> None:
    for column in (
        _text("summary_format", "plain"),
        sa.Column("slug", sa.Text),
        sa.Column("cover", sa.Text),
        _text("map_url"),
        _text("host"),
        _text("contact"),
        _text("attendee_info"),
        sa.Column("opens_at", sa.BigInteger),
        _text("questions"),
        sa.Column("per_person", sa.Integer),
        sa.Column("confirm_address", sa.Integer, nullable=False, server_default="0"),
    ):
        op.add_column("events", column)
    op.create_table(
        "event_slugs", sa.Column("slug", sa.Text, primary_key=True), _event_id(index=True)
    )
    op.create_table(
        "pictures",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("media_type", sa.Text, nullable=False),
        sa.Column("width", sa.Integer, nullable=False),
        sa.Column("height", sa.Integer, nullable=False),
        sa.Column("small", sa.LargeBinary, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )


def _attendees() -> None:
    op.add_column("waiting", _text("answers"))
    for column in (
        _text("answers"),
        _text("origin", "self"),
        sa.Column("imported_as", sa.Text),
        sa.Column("paid_at", sa.Double),
        sa.Column("unconfirmed", sa.Integer, nullable=False, server_default="0"),
        sa.Column("lapses_at", sa.Double),
        _text("ended_as"),
    ):
        op.add_column("registrations", column)
    op.create_index("ix_registrations_lapses_at", "registrations", ["lapses_at"])

    # Someone who is added at the door may have no address.
    with_address = sa.text("status = 'active' AND email_key != ''")
    op.drop_index("registrations_once_per_address", "registrations")
    op.create_index(
        "registrations_once_per_address",
        "registrations",
        ["event_id", "email_key"],
        unique=True,
        sqlite_where=with_address,
        postgresql_where=with_address,
    )


def _back_office() -> None:
    op.add_column("uploads", sa.Column("event_id", sa.Text))
    op.create_table(
        "volunteers", sa.Column("email_key", sa.Text, primary_key=True), _event_id(primary_key=True)
    )
    op.create_table(
        "messages",
        sa.Column("id", sa.Text, primary_key=True),
        _event_id(index=True),
        sa.Column("audience", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("recipients", sa.Integer, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("made_by", sa.Text),
    )
    op.create_table(
        "branding",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )


def _text(name: str, default: str = "") -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=False, server_default=default)


def _event_id(*, index: bool = False, primary_key: bool = False) -> sa.Column[str]:
    event = sa.ForeignKey("events.id", ondelete="CASCADE")
    return sa.Column(
        "event_id", sa.Text, event, nullable=False, index=index, primary_key=primary_key
    )
