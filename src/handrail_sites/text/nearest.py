"""What to suggest when nothing has every word of a query."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from handrail_sites.text.conditions import Condition, all_of, any_of
from handrail_sites.text.glossary import Glossary, Word, as_typed

SUGGESTIONS = 3
# These three bound the work, however long the query and however many texts have its words.
_MOST_WORDS = 8
_MOST_SPELLINGS = 3
_MOST_CANDIDATES = 25

Id = TypeVar("Id", bound=Hashable)
# The first so many that meet a condition, in the site's order, out of all or out of some.
Lookup = Callable[[Condition, int, frozenset[Id] | None], Sequence[Id]]


class Nearest(NamedTuple, Generic[Id]):
    ids: list[Id]
    unmatched: list[str]  # as they were typed


def nearest(
    query: str, glossary: Glossary, lookup: Lookup[Id], spellings: Callable[[str], Iterable[str]]
) -> Nearest[Id]:
    """For a query that found nothing. `spellings` gives the texts' words that may be near one."""
    words = glossary.words(query)[:_MOST_WORDS]
    found: dict[Condition, Sequence[Id]] = {}
    unmatched = []
    for word in words:
        # A query's only word is already known to find nothing.
        ids = lookup(word.condition, SUGGESTIONS, None) if len(words) > 1 else []
        if ids:
            found[word.condition] = ids
            continue
        unmatched.append(as_typed(word, query))
        near = _near_spellings(word, glossary, spellings)
        if near:
            corrected = any_of(map(glossary.exactly, near))
            found[corrected] = lookup(corrected, SUGGESTIONS, None)
    live = {condition: ids for condition, ids in found.items() if ids}
    half = (len(words) + 1) // 2
    return Nearest(_with_most_words(live, lookup, at_least=half), unmatched)


def _with_most_words(
    found: Mapping[Condition, Sequence[Id]], lookup: Lookup[Id], at_least: int
) -> list[Id]:
    if len(found) < at_least:
        return []
    if len(found) <= 1:
        return [id for ids in found.values() for id in ids[:SUGGESTIONS]]
    with_all = lookup(all_of(found), SUGGESTIONS, None)
    if len(with_all) == SUGGESTIONS:
        return list(with_all)
    found = {
        condition: lookup(condition, _MOST_CANDIDATES, None) if len(ids) == SUGGESTIONS else ids
        for condition, ids in found.items()
    }
    rarest_first = sorted(found.values(), key=len)
    candidates = list(dict.fromkeys(id for ids in (with_all, *rarest_first) for id in ids))
    having: list[Collection[Id]] = []
    for condition, ids in found.items():
        if len(ids) == _MOST_CANDIDATES:  # the list was cut short
            ids = lookup(condition, len(candidates), frozenset(candidates))
        having.append(set(ids))
    counts = {id: sum(id in ids for ids in having) for id in candidates}
    # The sort is stable, so of equals the one with the rarer word comes first.
    candidates.sort(key=lambda id: -counts[id])
    return [id for id in candidates[:SUGGESTIONS] if counts[id] >= at_least]


def _near_spellings(
    word: Word, glossary: Glossary, spellings: Callable[[str], Iterable[str]]
) -> list[str]:
    """One slip away, or two in a long word. In a short one, a slip makes another word."""
    text = word.text
    is_english = text.isascii()
    if not text.isalpha() or len(text) < (4 if is_english else 3):
        return []
    # Loaded at first need, since it takes 6 MB.
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    choices = [*glossary.spellings, *(spellings(text) if is_english else ())]
    slips = 2 if len(text) >= 8 else 1
    close = process.extract(text, choices, scorer=OSA.distance, score_cutoff=slips, limit=None)
    ranked = sorted({(distance, spelling) for spelling, distance, _ in close if distance})
    return [spelling for _, spelling in ranked[:_MOST_SPELLINGS]]
