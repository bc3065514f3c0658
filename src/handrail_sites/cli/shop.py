"""`handrail shop set`."""

from typing import Annotated

import typer

from handrail_sites.cli.data import DEMO_DB, Db, open_database
from handrail_sites.cli.errors import CommandError

commands = typer.Typer(help="Manage the demo shop.", no_args_is_help=True)

# Ten of the dearest product, with shipping, still fit in a 32-bit column.
_LARGEST = 100_000_000


@commands.command("set")
def set_product(
    product_id: Annotated[int, typer.Argument(help="The product, such as 123.")],
    price: Annotated[int | None, typer.Option(min=0, max=_LARGEST, help="In whole NT$.")] = None,
    stock: Annotated[int | None, typer.Option(min=0, max=_LARGEST, help="Items left.")] = None,
    db: Db = DEMO_DB,
) -> None:
    """Change a demo product's price or stock, also while the shop is serving."""
    from handrail.ledgers.sqlalchemy import record_command
    from handrail_sites.shop import products
    from handrail_sites.shop.display import money
    from handrail_sites.shop.tables import MIGRATIONS

    if price is None and stock is None:
        raise CommandError("Say what to change: --price, --stock or both.")
    with open_database(db) as database, database.transaction() as connection:
        if MIGRATIONS.current(connection) is None:
            raise CommandError("This database has no shop. `handrail demo` makes one.")
        product = products.change(connection, product_id, price=price, stock=stock)
        if product is None:
            known = ", ".join(str(each.id) for each in products.everything(connection))
            raise CommandError(f"There is no product {product_id}. The products are {known}.")
        record_command(connection, "shop_set", str(product.id))
    print(f"{product.id} {product.name}: {money(product.price)}, {product.stock} in stock.")
