"""The literal rule: the terms of a query, and what a text contains. `glossary` builds on it.

Every term of the query must occur. Chinese may occur anywhere. A word of three letters or more
must begin a word, or a part of one such as the "MCP" of "WebMCP"; a shorter one must be all of it.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from handrail_sites.text.folding import fold, fold_keeping_case
from handrail_sites.text.language import stem

SHORTEST_PREFIX = 3
LONGEST_WORD = 40  # letters beyond this are not compared
_MOST_JOINED = 4

# Scripts in which spaces do not mark words: Thai, kana, bopomofo, Chinese and Korean.
_UNSPACED = (
    "\u0e01-\u0e4e\u3005-\u3007\u3041-\u3096\u30a1-\u30fa\u30fc\u3105-\u312f"
    "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff"
)
_LETTER = rf"[^\W_{_UNSPACED}]"
# Names that would be other words without their punctuation: C++, C#, F# and .NET.
_MARKED = rf"(?<!{_LETTER})[a-z](?:\+\+|#)|\.net(?![a-z])"

_RUNS = re.compile(f"[{_UNSPACED}]+")
_COMPOUNDS = re.compile(rf"{_LETTER}+(?:[-.']{_LETTER}+)*")
_JOINERS = re.compile(r"[-.']")
_PART_BOUNDARIES = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)|(?<=\d)(?=\D)"
)
_MARKED_NAMES = re.compile(_MARKED)
_PUNCTUATION = re.compile(r"[^\w\s]|_")
_TERMS = re.compile(rf"([{_UNSPACED}]+)|({_MARKED})|({_LETTER}+)")


class Term(NamedTuple):
    text: str
    kind: Literal["run", "word", "prefix"]


class Contents(NamedTuple):
    runs: str  # the stretches of Chinese, with a space between them
    words: set[str]

    def has(self, term: Term) -> bool:
        if term.kind == "run":
            return term.text in self.runs
        if term.kind == "word":
            return term.text in self.words
        return any(word.startswith(term.text) for word in self.words)


def matches(query: str, text: str) -> bool:
    """Whether every word of the query occurs in the text. A blank query matches any text."""
    contents = contents_of(text)
    return all(contents.has(term) for term in terms_of(query))


def terms_of(query: str) -> list[Term]:
    """What must occur, in the order typed. Only a blank query has no terms."""
    folded = fold(query)
    terms = []
    for run, marked, word in _TERMS.findall(folded):
        if run:
            terms.append(Term(run, "run"))
        elif len(word) >= SHORTEST_PREFIX:
            terms.append(Term(word[:LONGEST_WORD], "prefix"))
        else:
            terms.append(Term(marked or word, "word"))
    if terms or not query.strip():
        return terms
    # With no word to go by, "%" or an emoji stands for itself, and "?!" for what no text contains.
    return [Term(symbol, "word") for symbol in sorted(_symbols(folded)) or ["?"]]


def contents_of(text: str) -> Contents:
    cased = fold_keeping_case(text)
    words = _symbols(cased).union(*map(_spellings, set(_COMPOUNDS.findall(cased))))
    folded = cased.casefold()
    if "++" in folded or "#" in folded or ".net" in folded:
        words.update(_MARKED_NAMES.findall(folded))
    return Contents(" ".join(_RUNS.findall(cased)), words)


def _spellings(compound: str) -> tuple[str, ...]:
    # Long ones are rare, and would make the cache large.
    return (_remembered if len(compound) <= LONGEST_WORD else _spell)(compound)


def _spell(compound: str) -> tuple[str, ...]:
    """Its words, their parts, parts joined, and their stems: "Node.js" is node, js and nodejs."""
    words = _JOINERS.split(compound)
    parts = [part for word in words for part in _PART_BOUNDARIES.split(word)]
    joined = ("".join(parts[start : start + _MOST_JOINED]) for start in range(len(parts)))
    # Longer pairs are found as prefixes. This is for the "S3" of "S3Bucket".
    short_pairs = (pair for pair in map("".join, pairwise(parts)) if len(pair) < SHORTEST_PREFIX)
    spellings = (*words, *parts, *joined, *short_pairs)
    folded = {spelling.casefold()[:LONGEST_WORD] for spelling in spellings}
    return tuple(folded.union(map(stem, folded)))


_remembered = lru_cache(maxsize=8192)(_spell)


def _symbols(text: str) -> set[str]:
    marks = set(_PUNCTUATION.findall(text))
    return {mark for mark in marks if mark in "%#&@_" or unicodedata.category(mark)[0] == "S"}
