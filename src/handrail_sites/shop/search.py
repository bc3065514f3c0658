"""Searching products by name and price. There are few, so each is read."""

from collections.abc import Sequence
from functools import cache, lru_cache

from pydantic import Field

from handrail import Input, Output, Shown
from handrail_sites.shop.products import Listing, Product, everything, listing
from handrail_sites.shop.site import FOLDER, ShopCall, site
from handrail_sites.text import Glossary, Nearest, nearest
from handrail_sites.text.conditions import Condition, all_of, holds
from handrail_sites.text.matching import contents_of

_contents_of = lru_cache(maxsize=256)(contents_of)


class ProductSearch(Input):
    query: str = Field(
        "", max_length=100, description="Words from the product's name, in English or Chinese."
    )
    max_price: float | None = Field(
        None, alias="maxPrice", ge=0, description="The highest price for one item, in NT$."
    )


class FoundProducts(Output):
    total: int
    products: list[Listing]
    # Only when nothing matches.
    nearest: list[Listing] | None = Field(None, exclude_if=lambda listed: listed is None)
    unmatched: list[str] | None = Field(None, exclude_if=lambda words: words is None)


@site.read(label="Search products")
def search_products(call: ShopCall, wanted: ProductSearch) -> Shown[FoundProducts, list[Product]]:
    """Find products by name or price, and show them on the page. With no input it lists them all.
    Prices are in New Taiwan dollars. It needs no sign-in and changes nothing. If total is 0,
    unmatched has the words that found nothing and nearest has suggestions, which are not matches:
    ask the person before acting on one."""
    affordable = [
        product
        for product in everything(call.db)
        if wanted.max_price is None or product.price <= wanted.max_price
    ]
    conditions = [word.condition for word in _glossary().words(wanted.query)]
    matching = _meeting(all_of(conditions), affordable)
    found = FoundProducts(total=len(matching), products=[listing(each) for each in matching])
    if matching:
        return Shown(found, matching)
    suggested, found.unmatched = _suggest(wanted.query, affordable)
    found.nearest = [listing(each) for each in suggested]
    return Shown(found, suggested)


def _suggest(query: str, products: Sequence[Product]) -> Nearest[Product]:
    def lookup(condition: Condition, limit: int, among: frozenset[Product] | None) -> list[Product]:
        return _meeting(condition, sorted(among or products))[:limit]

    spellings = {word for product in products for word in _contents_of(product.name).words}
    return nearest(query, _glossary(), lookup, lambda _: spellings)


def _meeting(condition: Condition, products: Sequence[Product]) -> list[Product]:
    return [product for product in products if holds(condition, _contents_of(product.name))]


@cache
def _glossary() -> Glossary:
    return Glossary(FOLDER / "glossary.toml")
