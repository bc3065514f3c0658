"""Topics, and a search index that holds stems and spellings."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("events", sa.Column("topics", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "search_spellings",
        sa.Column("word", sa.Text, primary_key=True),
        sa.Column("beginning", sa.Text, nullable=False, index=True),
        sa.Column("ending", sa.Text, nullable=False, index=True),
        sqlite_with_rowid=False,
    )
    # A row here asks for the index to be made again. That takes today's code and so today's
    # tables, and must wait until every migration has run.
    op.create_table("search_stale", sa.Column("since", sa.Text, primary_key=True))
    op.execute("INSERT INTO search_stale SELECT '0004' WHERE EXISTS (SELECT 1 FROM events)")
