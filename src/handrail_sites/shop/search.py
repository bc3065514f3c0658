"""Searching products by name. There are few, so each is read."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from handrail_sites.shop.store.products import Product
from handrail_sites.text import Glossary, Nearest, nearest
from handrail_sites.text.conditions import Condition, all_of, holds
from handrail_sites.text.matching import offer_of

_offer_of = lru_cache(maxsize=256)(offer_of)


def find(query: str, products: Sequence[Product]) -> list[Product]:
    return _meeting(all_of(word.condition for word in _glossary().words(query)), products)


def suggest(query: str, products: Sequence[Product]) -> Nearest[Product]:
    def lookup(condition: Condition, limit: int, among: frozenset[Product] | None) -> list[Product]:
        return _meeting(condition, sorted(among or products))[:limit]

    spellings = {word for product in products for word in _offer_of(product.name).words}
    return nearest(query, _glossary(), lookup, lambda _: spellings)


def _meeting(condition: Condition, products: Sequence[Product]) -> list[Product]:
    return [product for product in products if holds(condition, _offer_of(product.name))]


@cache
def _glossary() -> Glossary:
    return Glossary(Path(__file__).with_name("glossary.toml"))
