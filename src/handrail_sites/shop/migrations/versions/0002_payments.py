"""Whether an order is paid for. Those that were placed before are."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("shop_orders", sa.Column("paid", sa.Integer, nullable=False, server_default="1"))
