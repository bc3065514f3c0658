"""Turn events and searches into tokens that either database takes as they are.

A token holds no space and no ASCII but small letters, digits and dots, so nothing that a person
types can be read as an operator. Those that begin with a dot are ours, and never a word.
"""

from functools import cache, lru_cache
from hashlib import blake2b
from itertools import product
from pathlib import Path
from typing import NamedTuple

from handrail_sites.events import descriptions
from handrail_sites.events.event import Event
from handrail_sites.events.search.filters import Filters
from handrail_sites.events.vocabulary import LEVELS, LOCATIONS, PRICES, Names, squeeze
from handrail_sites.text import Glossary, fold
from handrail_sites.text.conditions import Condition
from handrail_sites.text.matching import Term, contents_of

_FACET = ".f"


class EventTokens(NamedTuple):
    tokens: str  # words, their stems, single Chinese characters and facets, with spaces between
    runs: str  # the stretches of Chinese, with spaces between


def text_of(event: Event) -> str:
    """What the organiser wrote for the public."""
    summary = descriptions.as_text(event.summary, event.summary_format)
    return "\n".join([event.title, summary, event.venue, event.host, *event.topics])


def tokens_of(event: Event) -> EventTokens:
    names, facets = _labels(event.location, event.price, event.level)
    runs, words = contents_of(f"{text_of(event)}\n{names}")
    return EventTokens(" ".join([*set(runs), *map(token_of, words), facets]), runs)


def needs_of(filters: Filters) -> list[Condition]:
    """All that a match must have. A search for everything needs nothing."""
    needs = [word.condition for word in glossary().words(filters.query or "")]
    if filters.location or filters.price or filters.level:
        needs.append(Term(facet(filters.location, filters.price, filters.level), "word"))
    return needs


def facet(location: str | None = None, price: str | None = None, level: str | None = None) -> str:
    """One token for a whole choice of filters: one short list to read instead of three long."""
    choice = f"{price or ''} {level or ''} {fold(location or '')}"
    return _FACET + blake2b(choice.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def token_of(word: str) -> str:
    return word if word.isalnum() or word.startswith(_FACET) else ".w" + word.encode().hex()


def is_phrase(term: Term) -> bool:
    """Whether it is Chinese that no one token holds."""
    return term.kind == "run" and len(term.text) > 1


def pairs_of(runs: str) -> str:
    """Each character with the next: 工作坊 is 工作 作坊. Lone characters keep two runs apart."""
    # Slices of a buffer, because a string for each pair would be a third of an import's time.
    codes = memoryview(runs.encode("utf-32-le")).cast("I")
    pairs = memoryview(bytearray(" ".encode("utf-32-le") * 3 * (len(runs) - 1))).cast("I")
    pairs[0::3], pairs[1::3] = codes[:-1], codes[1:]
    return pairs.tobytes().decode("utf-32-le")


@cache
def glossary() -> Glossary:
    """With the names of places, prices and levels."""
    terms: dict[str, Term] = {}
    for field, table in (("location", LOCATIONS), ("price", PRICES), ("level", LEVELS)):
        for key, names in table.items():
            # These count only when typed whole. As text, 市 would find every event in a city.
            named = Term(facet(**{field: key}), "word")
            terms |= dict.fromkeys(map(squeeze, names.others), named)
            terms[fold(names.zh)] = Term(fold(names.zh), "run")
    return Glossary(Path(__file__).with_name("glossary.toml"), terms)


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
