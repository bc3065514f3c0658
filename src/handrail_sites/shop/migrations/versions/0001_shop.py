"""Products, customers, favourites, previews and orders."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    customer, product = "shop_customers.person", "shop_products.id"
    op.create_table(
        "shop_products",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("english", "chinese", "picture")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("price", "stock")),
        sa.CheckConstraint("stock >= 0", name="shop_never_oversold"),
    )
    op.create_table(
        "shop_customers",
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("account", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
    )
    op.create_table(
        "shop_favorites",
        sa.Column("person", sa.Text, sa.ForeignKey(customer), primary_key=True),
        sa.Column("product_id", sa.Integer, sa.ForeignKey(product), primary_key=True),
        sa.Column("added_at", sa.Double, nullable=False),
    )
    op.create_table(
        "shop_previews",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("person", sa.Text, sa.ForeignKey(customer), nullable=False, index=True),
        sa.Column("product_id", sa.Integer, sa.ForeignKey(product), nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("quantity", "total")),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.Column("superseded", sa.Integer, nullable=False),
    )
    op.create_table(
        "shop_orders",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("person", sa.Text, sa.ForeignKey(customer), nullable=False, index=True),
        sa.Column(
            "preview_id", sa.Text, sa.ForeignKey("shop_previews.id"), nullable=False, unique=True
        ),
        sa.Column("product_id", sa.Integer, sa.ForeignKey(product), nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("quantity", "total")),
        sa.Column("placed_at", sa.Double, nullable=False),
        sa.Column("confirmation", sa.Text, nullable=False),
    )
