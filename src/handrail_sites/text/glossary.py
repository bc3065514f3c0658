"""A query as people say it: its words that carry meaning, and what would answer each."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from handrail_sites.text.conditions import Condition, all_of, any_of, holds
from handrail_sites.text.cutting import Cutter
from handrail_sites.text.folding import fold, fold_keeping_case
from handrail_sites.text.language import LANGUAGE, listed, stem
from handrail_sites.text.matching import Term, contents_of, terms_of

_LONGEST_PHRASE = 3
_CONTRACTION = re.compile(r"(?<=[a-z])['’](?:s|m|d|ll|re|ve)\b", re.IGNORECASE)
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")


class Word(NamedTuple):
    text: str  # folded
    condition: Condition


class Glossary:
    """One site's way of reading queries, from its `glossary.toml`.

    `names` are further words, folded and without spaces, each with a term that also answers it.
    """

    def __init__(self, path: Path, names: Mapping[str, Term] | None = None) -> None:
        data = tomllib.loads(path.read_text("utf-8"))
        self._names = names or {}
        self._asking = set(map(fold, [*LANGUAGE["asking"], *listed(data["asking"])]))
        self._filler = self._asking | set(map(fold, LANGUAGE["grammar"]))
        self._meanings: dict[str, list[Condition]] = {}
        self.spellings: set[str] = set(self._names)  # what a mistyped word may have meant
        for line in data["same"]:
            self._add(listed(line), finds=listed(line))
        for general, particular in data.get("wider", {}).items():
            self._add(listed(general), finds=listed(particular))
        known = self._filler | self.spellings | set(map(fold, LANGUAGE["whole"]))
        self._cutter = Cutter(known, self._filler, set(self._names))
        self.words = lru_cache(maxsize=512)(self._words)

    def matches(self, query: str, text: str) -> bool:
        contents = contents_of(text)
        return all(holds(word.condition, contents) for word in self.words(query))

    def exactly(self, spelling: str) -> Condition:
        """What answers a word that is known to be whole, so that it begins no longer one."""
        named = [self._names[spelling]] if spelling in self._names else []
        terms = terms_of(spelling)
        return any_of([_whole(terms), *self._meanings.get(_key(terms), ()), *named])

    def _words(self, query: str) -> tuple[Word, ...]:
        """All must be answered. A query that asks for everything has none."""
        terms = list(self._pieces(query))
        if not terms:
            return ()
        literals = [self._literal(terms, place) for place in range(len(terms))]
        stressed = _stressed(query)
        meant, filler = [], []
        for start, end in self._phrases(terms):
            text = _spaced(terms[start:end])
            meanings = self._meanings.get(_key(terms[start:end]), ())
            word = Word(text, any_of([all_of(literals[start:end]), *meanings]))
            if text in self._filler and text not in stressed:
                filler.append(word)
            else:
                meant.append(word)
        if meant or any(word.text in self._asking for word in filler):
            return tuple(dict.fromkeys(meant))
        return tuple(dict.fromkeys(filler))

    def _pieces(self, query: str) -> Iterator[Term]:
        for term in terms_of(_CONTRACTION.sub("", query)):
            if term.kind == "run":
                yield from (Term(piece, "run") for piece in self._cutter.cut(term.text))
            else:
                yield term

    def _phrases(self, terms: Sequence[Term]) -> Iterator[tuple[int, int]]:
        """Where each word starts and ends: "screen reader" and "looking for" are one each."""
        start = 0
        while start < len(terms):
            ends = range(min(start + _LONGEST_PHRASE, len(terms)), start + 1, -1)
            end = next((end for end in ends if self._is_phrase(terms[start:end])), start + 1)
            yield start, end
            start = end

    def _is_phrase(self, terms: Sequence[Term]) -> bool:
        return _spaced(terms) in self._filler or _key(terms) in self._meanings

    def _literal(self, terms: Sequence[Term], place: int) -> Condition:
        """The term itself, with any ending, or the name that it completes (Taipei City)."""
        term = terms[place]
        ways: list[Condition] = [term]
        if term.kind == "run":
            ways = [self._cutter.covered(term.text)]
        elif stem(term.text) != term.text:
            ways.append(Term(stem(term.text), "word"))
        for start in range(max(0, place + 1 - _LONGEST_PHRASE), place + 1):
            name = "".join(each.text for each in terms[start : place + 1])
            if name in self._names:
                ways.append(self._names[name])
        return any_of(ways)

    def _add(self, names: Iterable[str], finds: Iterable[str]) -> None:
        conditions = [_whole(terms_of(name)) for name in finds]
        for terms in map(terms_of, names):
            self._meanings.setdefault(_key(terms), []).extend(conditions)
            if len(terms) == 1:
                self.spellings.add(terms[0].text)


def as_typed(word: Word, query: str) -> str:
    """The word in the person's own characters."""
    folds = [fold(character) for character in query]
    start = "".join(folds).find(word.text)
    if start < 0:
        return word.text
    origins = [place for place, folded in enumerate(folds) for _ in folded]
    return query[origins[start] : origins[start + len(word.text) - 1] + 1]


def _whole(terms: Sequence[Term]) -> Condition:
    return all_of(term if term.kind == "run" else Term(stem(term.text), "word") for term in terms)


def _key(terms: Sequence[Term]) -> str:
    return "".join(stem(term.text) for term in terms)


def _spaced(terms: Sequence[Term]) -> str:
    return " ".join(term.text for term in terms)


def _stressed(query: str) -> set[str]:
    """Words in capitals are names, as in "AM radio", unless the whole query is in capitals."""
    words = _LATIN_WORD.findall(fold_keeping_case(query))
    capitals = [word.lower() for word in words if word.isupper()]
    return set() if len(capitals) == len(words) > 1 else set(capitals)
