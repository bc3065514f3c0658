"""The search index. `search.index` can make all of it again from `events`."""

from alembic import op

revision = "0002"
down_revision = "0001"

SQLITE = [
    """
    CREATE TABLE search_entries (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        starts_at INTEGER NOT NULL,
        ends_at INTEGER NOT NULL,
        first_day INTEGER NOT NULL,
        last_day INTEGER NOT NULL
    )
    """,
    """
    CREATE VIRTUAL TABLE search_tokens
    USING fts5(tokens, tokenize = "ascii tokenchars '.'", columnsize = 0)
    """,
    "CREATE VIRTUAL TABLE search_words USING fts5vocab(search_tokens, instance)",
    # Fewer and larger segments halve the time of an import.
    "INSERT INTO search_tokens (search_tokens, rank) VALUES ('hashsize', 8388608)",
    "INSERT INTO search_tokens (search_tokens, rank) VALUES ('automerge', 8)",
]
POSTGRESQL = [
    """
    CREATE TABLE search_entries (
        id text COLLATE "C" PRIMARY KEY,
        starts_at bigint NOT NULL,
        ends_at bigint NOT NULL,
        first_day integer NOT NULL,
        last_day integer NOT NULL,
        tokens tsvector NOT NULL,
        runs text NOT NULL
    )
    """,
    "CREATE INDEX search_entries_by_token ON search_entries USING gin (tokens)",
    """
    CREATE INDEX search_entries_by_end ON search_entries (ends_at)
    INCLUDE (first_day, last_day, starts_at, id)
    """,
]


def upgrade() -> None:
    for statement in SQLITE if op.get_bind().dialect.name == "sqlite" else POSTGRESQL:
        op.execute(statement)
