"""Effects."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    texts = ("id", "action", "input_digest", "state_digest", "payload", "status")
    op.create_table(
        "handrail_effects",
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("handrail_effects_by_due", "handrail_effects", ["status", "due_at"])
