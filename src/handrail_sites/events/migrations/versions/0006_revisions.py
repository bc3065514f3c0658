"""How often each event has changed, and when it last did."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("events", sa.Column("revision", sa.Integer, nullable=False, server_default="0"))
    op.add_column("events", sa.Column("modified_at", sa.BigInteger))
    # Nothing recorded the last change, but it was no later than this.
    op.execute(sa.text("UPDATE events SET modified_at = :now").bindparams(now=int(time.time())))
