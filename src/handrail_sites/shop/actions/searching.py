"""Finding products, by words or by ID."""

from pydantic import Field

from handrail import Call, Input, Output, Refusal
from handrail_sites.shop import search
from handrail_sites.shop.site import site
from handrail_sites.shop.store import products
from handrail_sites.shop.store.products import Product


class Search(Input):
    query: str = Field(
        "", max_length=100, description="Words from the product's name, in English or Chinese."
    )
    max_price: float | None = Field(
        None, alias="maxPrice", ge=0, description="The highest price for one item, in NT$."
    )


class ProductChoice(Input):
    product_id: int = Field(alias="productId", ge=1, description="The product's productId.")


class Listing(Output):
    product_id: int
    name: str
    price: int
    in_stock: bool


class Found(Output):
    total: int
    products: list[Listing]
    # Only when nothing matches.
    nearest: list[Listing] | None = Field(None, exclude_if=lambda listed: listed is None)
    unmatched: list[str] | None = Field(None, exclude_if=lambda words: words is None)
    # For the page.
    matching: list[Product] = Field(exclude=True)
    suggested: list[Product] = Field([], exclude=True)


@site.read(label="Search products")
def search_products(call: Call, wanted: Search) -> Found:
    """Find products by name or price, and show them on the page. With no input it lists them all.
    Prices are in New Taiwan dollars. It needs no sign-in and changes nothing. If total is 0,
    unmatched has the words that found nothing and nearest has suggestions, which are not matches:
    ask the person before acting on one."""
    affordable = [
        product
        for product in products.everything(call.db)
        if wanted.max_price is None or product.price <= wanted.max_price
    ]
    matching = search.find(wanted.query, affordable)
    found = Found(total=len(matching), products=list(map(listing, matching)), matching=matching)
    if not matching:
        found.suggested, found.unmatched = search.suggest(wanted.query, affordable)
        found.nearest = list(map(listing, found.suggested))
    return found


def listing(product: Product) -> Listing:
    return Listing(
        product_id=product.id, name=product.name, price=product.price, in_stock=product.stock > 0
    )


def known_product(call: Call, product_id: int, *, lock: bool = False) -> Product:
    """The product, which the call is then about."""
    product = products.get(call.db, product_id, lock=lock)
    if product is None:
        raise Refusal(
            "NOT_FOUND",
            "PRODUCT_NOT_FOUND",
            "There is no such product.",
            "Use a productId that this shop gave you; do not guess one.",
        )
    call.about(product.id, product.name)
    return product
