"""The shop's tables. Money is whole NT$, and times are seconds since 1970."""

from pathlib import Path

from sqlalchemy import CheckConstraint, Column, Double, ForeignKey, Integer, MetaData, Table, Text

from handrail.ledgers.sqlalchemy import Migrations

MIGRATIONS = Migrations("shop", Path(__file__).parent / "migrations" / "versions")

metadata = MetaData()

products = Table(
    "shop_products",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("english", Text, nullable=False),
    Column("chinese", Text, nullable=False),
    Column("picture", Text, nullable=False),
    Column("price", Integer, nullable=False),
    Column("stock", Integer, nullable=False),
    CheckConstraint("stock >= 0", name="shop_never_oversold"),
)

customers = Table(
    "shop_customers",
    metadata,
    Column("person", Text, primary_key=True),
    Column("account", Text, nullable=False),
    Column("created_at", Double, nullable=False),
)

favorites = Table(
    "shop_favorites",
    metadata,
    Column("person", Text, ForeignKey("shop_customers.person"), primary_key=True),
    Column("product_id", Integer, ForeignKey("shop_products.id"), primary_key=True),
    Column("added_at", Double, nullable=False),
)

previews = Table(
    "shop_previews",
    metadata,
    Column("id", Text, primary_key=True),
    Column("person", Text, ForeignKey("shop_customers.person"), nullable=False, index=True),
    Column("product_id", Integer, ForeignKey("shop_products.id"), nullable=False),
    Column("quantity", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("superseded", Integer, nullable=False),
)

orders = Table(
    "shop_orders",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("person", Text, ForeignKey("shop_customers.person"), nullable=False, index=True),
    Column("preview_id", Text, ForeignKey("shop_previews.id"), nullable=False, unique=True),
    Column("product_id", Integer, ForeignKey("shop_products.id"), nullable=False),
    Column("quantity", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("placed_at", Double, nullable=False),
    Column("confirmation", Text, nullable=False),
    Column("paid", Integer, nullable=False, server_default="1"),
)
