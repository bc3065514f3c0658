"""The order in which mail goes, who has it in hand, and why it did not go."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("priority", sa.Integer, nullable=False, server_default="2"))
    op.add_column("outbox", sa.Column("claimed_until", sa.Double))
    op.add_column("outbox", sa.Column("reason", sa.Text, nullable=False, server_default=""))
    op.add_column("outbox", sa.Column("requeued_at", sa.Double))
    op.execute(
        "UPDATE outbox SET priority = CASE kind WHEN 'sign_in' THEN 0 ELSE 1 END "
        "WHERE kind IN ('sign_in', 'offer', 'confirmation', 'cancellation')"
    )
    op.create_index("ix_outbox_claimed_until", "outbox", ["claimed_until"])
    op.create_index("outbox_in_turn", "outbox", ["status", "priority", "due_at"])
