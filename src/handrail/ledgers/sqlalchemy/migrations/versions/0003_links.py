"""Assistants' links."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    texts = ("id", "action", "person", "caller", "payload", "status", "confirmation")
    op.create_table(
        "handrail_links",
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("handrail_links_by_age", "handrail_links", ["status", "expires_at"])
