"""The origins, other than the site's own, under which requests have arrived."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "other_origins",
        sa.Column("base_url", sa.Text, primary_key=True),
        sa.Column("origin", sa.Text, primary_key=True),
        sa.Column("seen_at", sa.Double, nullable=False),
    )
