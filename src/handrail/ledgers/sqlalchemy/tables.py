"""The ledger's tables. Columns match the records in `core.ports`; times are seconds since 1970."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, MetaData, Table, Text

metadata = MetaData()


def _texts(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]


audit = Table(
    "handrail_audit",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("at", Double, nullable=False),
    *_texts("person", "action", "step", "via", "code", "reason", "target", "title"),
    *_texts("confirmation", "assurance"),
    Index("handrail_audit_by_person", "person", "id"),
)

receipts = Table(
    "handrail_receipts",
    metadata,
    Column("person", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    *_texts("kind", "fingerprint", "result", "landing"),
    Column("created_at", Double, nullable=False),
    Index("handrail_receipts_by_age", "kind", "created_at"),
)

intents = Table(
    "handrail_intents",
    metadata,
    Column("id", Text, primary_key=True),
    *_texts("person", "session", "action", "payload", "asked", "resolved", "digest"),
    *_texts("language", "target", "title"),
    Column("expires_at", Double, nullable=False),
    *_texts("status", "outcome"),
    Index("handrail_intents_by_person", "person"),
    Index("handrail_intents_by_age", "status", "expires_at"),
)

effects = Table(
    "handrail_effects",
    metadata,
    Column("id", Text, primary_key=True),
    *_texts("action", "input_digest", "state_digest", "payload", "status"),
    Column("tries", Integer, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("due_at", Double, nullable=False),
    Index("handrail_effects_by_due", "status", "due_at"),
)

links = Table(
    "handrail_links",
    metadata,
    Column("id", Text, primary_key=True),
    *_texts("action", "person", "caller", "payload", "status", "confirmation"),
    Column("expires_at", Double, nullable=False),
    Index("handrail_links_by_age", "status", "expires_at"),
)

passkeys = Table(
    "handrail_passkeys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("person", Text, primary_key=True),
    *_texts("public_key"),
    Column("sign_count", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
    Index("handrail_passkeys_by_person", "person"),
)

# These two serve the Starlette host, which brings its own sessions and secret.
ended_sessions = Table(
    "handrail_ended_sessions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("ended_at", Double, nullable=False),
)

secrets = Table(
    "handrail_secrets",
    metadata,
    Column("name", Text, primary_key=True),
    *_texts("value"),
)
