"""The English words that public events have used, from which a mistyped one is guessed.

Words are never removed: each is only ever tried in the index, and never shown.
"""

import re
from collections.abc import Iterable

from sqlalchemy import Connection, text

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.event import Event
from handrail_sites.events.search.tokens import text_of
from handrail_sites.events.vocabulary import LEVELS, LOCATIONS, PRICES
from handrail_sites.text import fold

_WORD = re.compile(r"(?<![a-z])[a-z]{4,24}(?![a-z])")
_NAMES = [names.en.lower() for table in (LOCATIONS, PRICES, LEVELS) for names in table.values()]

_ADD = Query(
    text("""
        INSERT INTO search_spellings (word, beginning, ending) VALUES (:word, :beginning, :ending)
        ON CONFLICT DO NOTHING
    """)
)
_ALIKE = Query(
    text("""
    SELECT word FROM search_spellings
    WHERE (beginning IN (:beginning, :swapped) OR ending = :ending)
    AND length(word) BETWEEN :length - 2 AND :length + 2
""")
)


def used_by(events: Iterable[Event]) -> list[str]:
    # Folding is the cost, and events share most of their words.
    written = {piece for event in events for piece in text_of(event).split()}
    # In one order, so that two imports cannot deadlock when they add them.
    return sorted({word for piece in written for word in _WORD.findall(fold(piece))})


def add(db: Connection, words: Iterable[str]) -> None:
    _ADD.run_many(db, ({"word": word, **_ends(word)} for word in words))


def alike(db: Connection, word: str) -> list[str]:
    """A slip spares one end of a word, unless it swaps the middle of a short one ("rsut")."""
    sought = {**_ends(word), "swapped": word[0] + word[2], "length": len(word)}
    return [*_NAMES, *(row.word for row in _ALIKE.all(db, **sought))]


def _ends(word: str) -> dict[str, str]:
    return {"beginning": word[:2], "ending": word[-2:]}
