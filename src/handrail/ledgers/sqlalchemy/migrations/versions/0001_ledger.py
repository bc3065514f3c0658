"""The audit trail, receipts, intents, passkeys, ended sessions and the secret."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _texts(names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names.split()]


def upgrade() -> None:
    op.create_table(
        "handrail_audit",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        *_texts("person action step via code reason target title confirmation assurance"),
    )
    op.create_index("handrail_audit_by_person", "handrail_audit", ["person", "id"])
    op.create_table(
        "handrail_receipts",
        *_texts("person id kind fingerprint result landing"),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("person", "id"),
    )
    op.create_index("handrail_receipts_by_age", "handrail_receipts", ["kind", "created_at"])
    op.create_table(
        "handrail_intents",
        *_texts("id person session action payload asked resolved digest language target title"),
        sa.Column("expires_at", sa.Double, nullable=False),
        *_texts("status outcome"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("handrail_intents_by_person", "handrail_intents", ["person"])
    op.create_index("handrail_intents_by_age", "handrail_intents", ["status", "expires_at"])
    op.create_table(
        "handrail_passkeys",
        *_texts("id person public_key"),
        sa.Column("sign_count", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", "person"),
    )
    op.create_index("handrail_passkeys_by_person", "handrail_passkeys", ["person"])
    op.create_table(
        "handrail_ended_sessions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("ended_at", sa.Double, nullable=False),
    )
    op.create_table(
        "handrail_secrets", sa.Column("name", sa.Text, primary_key=True), *_texts("value")
    )
