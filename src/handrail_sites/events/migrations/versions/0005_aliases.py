"""Other IDs by which files know an event."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    event = sa.ForeignKey("events.id", ondelete="CASCADE")
    op.create_table(
        "event_aliases",
        sa.Column("alias", sa.Text, primary_key=True),
        sa.Column("event_id", sa.Text, event, primary_key=True),
        sa.Index("event_aliases_by_event", "event_id"),
    )
