"""Turn events and searches into tokens that either database takes as they are.

A token holds no space and no ASCII but small letters, digits and dots, so nothing that a person
types can be read as an operator. Those that begin with a dot are ours, and never a word.
"""

from functools import cache, lru_cache
from hashlib import blake2b
from itertools import product
from typing import Literal, NamedTuple

from handrail.sites.events.event import Event
from handrail.sites.events.search.filters import Filters
from handrail.sites.events.vocabulary import LEVELS, LOCATIONS, PRICES, Names, squeeze
from handrail.sites.text import fold
from handrail.sites.text.matching import Term, offer_of, terms_of


class Document(NamedTuple):
    tokens: str  # words, single Chinese characters and facets, with spaces between
    runs: str  # the stretches of Chinese, with spaces between


class Need(NamedTuple):
    """One thing that a match must have, unless it has the token `otherwise`."""

    text: str
    kind: Literal["token", "prefix", "run"] = "token"
    otherwise: str | None = None


def document_of(event: Event) -> Document:
    names, facets = _labels(event.location, event.price, event.level)
    runs, words = offer_of(f"{event.title}\n{event.summary}\n{event.venue}\n{names}")
    return Document(" ".join([*set(runs), *map(_word, words), facets]), runs)


def needs_of(filters: Filters) -> list[Need]:
    """All that a match must have. A search for everything needs nothing."""
    needs = []
    before = ["", ""]
    for term in terms_of(filters.query or ""):
        needs.append(_need(term, _named(*before, term.text)))
        before = [before[1], term.text]
    if filters.location or filters.price or filters.level:
        needs.append(Need(facet(filters.location, filters.price, filters.level)))
    return list(dict.fromkeys(needs))


def facet(location: str | None = None, price: str | None = None, level: str | None = None) -> str:
    """One token for a whole choice of filters: one short list to read instead of three long."""
    choice = f"{price or ''} {level or ''} {fold(location or '')}"
    return ".f" + blake2b(choice.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def pairs_of(runs: str) -> str:
    """Each character with the next: 工作坊 is 工作 作坊. Lone characters keep two runs apart."""
    # Slices of a buffer, because a string for each pair would be a third of an import's time.
    codes = memoryview(runs.encode("utf-32-le")).cast("I")
    pairs = memoryview(bytearray(" ".encode("utf-32-le") * 3 * (len(runs) - 1))).cast("I")
    pairs[0::3], pairs[1::3] = codes[:-1], codes[1:]
    return pairs.tobytes().decode("utf-32-le")


def _need(term: Term, otherwise: str | None) -> Need:
    if term.kind == "prefix":
        return Need(_word(term.text), "prefix", otherwise)
    if term.kind == "word":
        return Need(_word(term.text), "token", otherwise)
    return Need(term.text, "run" if len(term.text) > 1 else "token", otherwise)


def _word(word: str) -> str:
    return word if word.isalnum() else ".w" + word.encode().hex()


@lru_cache(maxsize=1024)
def _labels(location: str | None, price: str, level: str | None) -> tuple[str, str]:
    """The names by which these are found, and a token for each choice of filters that fits."""
    place = LOCATIONS.get(location, Names(location, "")) if location else None
    named = [place, PRICES[price], LEVELS[level] if level else None]
    choices = product({None, location}, {None, price}, {None, level})
    return (
        " ".join(f"{names.en} {names.zh}" for names in named if names),
        " ".join(facet(*choice) for choice in choices),
    )


def _named(*words: str) -> str | None:
    """The facet that the last word names, alone (新手) or with those before it (Taipei City)."""
    known = _other_names()
    endings = ("".join(words[start:]) for start in range(len(words)))
    return next((known[ending] for ending in endings if ending in known), None)


@cache
def _other_names() -> dict[str, str]:
    # These count only when typed whole. Indexed as text, 市 would find every event in a city.
    return {
        squeeze(name): facet(**{field: key})
        for field, table in (("location", LOCATIONS), ("price", PRICES), ("level", LEVELS))
        for key, names in table.items()
        for name in names.others
    }
