"""The index on SQLite: FTS5, with rows numbered by the hour in which their event starts.

So matches come out soonest first, the past is skipped unread, and only rows near the ends of a
search's window have to be looked up to be counted.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import count
from typing import Any

from sqlalchemy import Connection, text

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.search.entries import BATCH, IndexEntry, batches
from handrail_sites.events.search.filters import Criteria, Matches, Window
from handrail_sites.events.search.tokens import facet, is_phrase, pairs_of, token_of
from handrail_sites.text.conditions import Condition, all_of, written
from handrail_sites.text.matching import Term

_HOUR = 3600
_DAY = 24 * _HOUR
_WIDEST_OFFSET = 16 * _HOUR  # no zone has been further from UTC
_ROWS_AN_HOUR = 1 << 24
_MOST_MIDNIGHTS = 100
_MOST_COMPLETIONS = 4
_FEW = 100  # entries: reading all of so few is quicker than skipping their past
_USUAL_BUFFER = 8 << 20  # bytes of tokens that FTS5 gathers before it writes a segment
_IMPORT_BUFFER = 64 << 20
_LARGE_IMPORT = 5 * BATCH
_EVERYTHING = Term(facet(), "word")

_DROP_TOKENS = Query(text("DELETE FROM search_tokens WHERE rowid = :number"))
_LAST_NUMBER = Query(text("SELECT max(number) FROM search_entries WHERE number < :below"))
_NUMBERS = Query(
    text("""
        SELECT number FROM search_entries
        WHERE id IN (SELECT value FROM json_each(:ids)) ORDER BY number
    """)
)
_DROP = Query(text("DELETE FROM search_entries WHERE number = :number"))
_ADD = Query(
    text(
        "INSERT INTO search_entries (number, id, starts_at, ends_at, first_day, last_day)"
        " VALUES (:number, :id, :starts_at, :ends_at, :first_day, :last_day)"
    )
)
_ADD_TOKENS = Query(text("INSERT INTO search_tokens (rowid, tokens) VALUES (:number, :tokens)"))
_SIZE = text("SELECT count(*) FROM search_entries")
_SET_BUFFER = text("INSERT INTO search_tokens (search_tokens, rank) VALUES ('hashsize', :size)")

_HAS_MORE = Query(text("SELECT 1 FROM search_entries LIMIT 1 OFFSET :than"))
_NEXT_WORD = Query(text("SELECT term FROM search_words WHERE term >= :start LIMIT 1"))
_IN_WINDOW = "ends_at > :now AND last_day >= :first_day AND first_day <= :last_day"
_MATCHING = "search_tokens MATCH :match AND search_tokens.rowid BETWEEN :low AND :high"
_COUNT = Query(
    text(f"""
        SELECT count(*) FROM search_tokens WHERE {_MATCHING} AND (
            search_tokens.rowid BETWEEN :surely_low AND :surely_high
            OR EXISTS (
                SELECT 1 FROM search_entries WHERE number = search_tokens.rowid AND {_IN_WINDOW}
            )
        )
    """)
)
_LIST = f"""
    SELECT starts_at, id FROM search_tokens CROSS JOIN search_entries
    ON number = search_tokens.rowid WHERE {_MATCHING} AND {_IN_WINDOW} ORDER BY search_tokens.rowid
"""
_ALL = Query(
    text(f"""
        SELECT id FROM search_tokens CROSS JOIN search_entries ON number = search_tokens.rowid
        WHERE search_tokens MATCH :match AND {_IN_WINDOW} ORDER BY starts_at, id
    """)
)
_CHOSEN = Query(
    text(f"""
        SELECT number, id FROM search_entries
        WHERE id IN (SELECT value FROM json_each(:ids)) AND {_IN_WINDOW} ORDER BY starts_at, id
    """)
)
# The plus makes it one pass over the matches. Without it, FTS5 starts again for each number.
_MATCHING_NUMBERS = Query(
    text(f"""
        SELECT rowid AS number FROM search_tokens
        WHERE {_MATCHING} AND +rowid IN (SELECT value FROM json_each(:numbers))
    """)
)


def write(db: Connection, entries: Sequence[IndexEntry], drafts: Sequence[str]) -> None:
    # FTS5 writes a new segment whenever a number is lower than the last, so they go in order.
    ids = [*drafts, *(entry.id for entry in entries)]
    old = [{"number": number} for (number,) in _NUMBERS.all(db, ids=json.dumps(ids))]
    _DROP_TOKENS.run_many(db, old)
    _DROP.run_many(db, old)

    is_large = len(entries) >= _LARGE_IMPORT
    if is_large:
        db.execute(_SET_BUFFER, {"size": _IMPORT_BUFFER})
    for batch in batches(list(_numbered(db, entries))):
        rows = ({"number": number, "id": each.id, **each.span._asdict()} for number, each in batch)
        _ADD.run_many(db, rows)
        _ADD_TOKENS.run_many(db, ({"number": n, "tokens": _tokens(each)} for n, each in batch))
    if is_large:
        db.execute(_SET_BUFFER, {"size": _USUAL_BUFFER})
    # Merging rewrites the whole index, so it waits for an import that is a good part of it.
    if len(entries) >= BATCH and len(entries) * 4 >= db.scalar(_SIZE):
        merge(db)


def merge(db: Connection) -> None:
    db.execute(text("INSERT INTO search_tokens (search_tokens) VALUES ('optimize')"))


def read(db: Connection, criteria: Criteria, offset: int, limit: int) -> Matches:
    ids = _all_if_few(db, criteria)
    if ids is not None:
        return Matches(len(ids), ids[offset : offset + limit])
    running, later = _ranges(_match(db, criteria.needs), criteria.window)
    ids = _soonest(db, running)
    total = len(ids) + _COUNT.value(db, **later)
    end = min(total, offset + limit)
    if end > max(offset, len(ids)):
        ids += _soonest(db, later, enough=end - len(ids))
    return Matches(total, ids[offset:end])


def first(db: Connection, criteria: Criteria, limit: int) -> list[str]:
    """The soonest matches, without the cost of counting them all."""
    ids = _all_if_few(db, criteria)
    if ids is not None:
        return ids[:limit]
    running, later = _ranges(_match(db, criteria.needs), criteria.window)
    ids = _soonest(db, running, enough=limit)
    if len(ids) < limit:
        ids += _soonest(db, later, enough=limit - len(ids))
    return ids[:limit]


def _all_if_few(db: Connection, criteria: Criteria) -> list[str] | None:
    """Every match, if there are only a few events to choose from."""
    if criteria.among is not None:
        return _among(db, criteria)
    if _HAS_MORE.value(db, than=_FEW):
        return None
    match = _plain_match(tuple(criteria.needs))
    return [id for (id,) in _ALL.all(db, match=match, **criteria.window._asdict())]


def _ranges(match: str, window: Window) -> tuple[dict[str, Any], dict[str, Any]]:
    """A match is either running at one midnight, or starts after it. Parameters for each."""
    opens, closes = window.first_day * _DAY, (window.last_day + 1) * _DAY
    midnight = max(window.now, opens - _WIDEST_OFFSET) // _DAY
    later = {
        **window._asdict(),
        "match": match,
        "low": _first_number(midnight * _DAY),
        "high": _first_number(closes + _WIDEST_OFFSET),
        "surely_low": _first_number(max(window.now, opens + _WIDEST_OFFSET) + _HOUR),
        "surely_high": _first_number(closes - _WIDEST_OFFSET) - 1,
    }
    running = later | {
        "match": f'{match} AND (".m{_signless(midnight)}" OR ".long")',
        "low": -(2**63),
        "high": _first_number(midnight * _DAY) - 1,
    }
    return running, later


def _among(db: Connection, criteria: Criteria) -> list[str]:
    needs, window, among, _ = criteria
    chosen = dict(_CHOSEN.all(db, ids=json.dumps(list(among or ())), **window._asdict()))
    if not (chosen and needs):
        return list(chosen.values())
    rows = _MATCHING_NUMBERS.all(
        db,
        match=_match(db, needs),
        low=min(chosen),
        high=max(chosen),
        numbers=json.dumps(list(chosen)),
    )
    matching = {row.number for row in rows}
    return [id for number, id in chosen.items() if number in matching]


def _soonest(db: Connection, parameters: dict[str, Any], enough: int | None = None) -> list[str]:
    rows: list[tuple[int, str]] = []
    with closing(db.connection.cursor()) as cursor:
        cursor.execute(_LIST, parameters)
        for row in iter(cursor.fetchone, None):
            # Rows are in no order within their hour, so the last hour is read to its end.
            if enough and len(rows) >= enough and row[0] // _HOUR > rows[-1][0] // _HOUR:
                break
            rows.append(row)
    return [id for _, id in sorted(rows)]


def _match(db: Connection, needs: Sequence[Condition]) -> str:
    def completed(term: Term) -> str:
        if term.kind != "prefix":
            return _expression(term)
        return f"({' OR '.join(_completions(db, token_of(term.text)))})"

    return written(all_of(needs or [_EVERYTHING]), completed)


@lru_cache(maxsize=128)
def _plain_match(needs: tuple[Condition, ...]) -> str:
    return written(all_of(needs or [_EVERYTHING]), _expression)


def _expression(term: Term) -> str:
    if term.kind == "run":
        return f'"{pairs_of(term.text) if is_phrase(term) else term.text}"'
    return f'"{token_of(term.text)}"' + ("*" if term.kind == "prefix" else "")


def _completions(db: Connection, prefix: str) -> list[str]:
    """The words that begin so, if few: FTS5's own prefix search reads all the past as well."""
    words = [prefix]
    while len(words) <= _MOST_COMPLETIONS:
        word = _NEXT_WORD.value(db, start=words[-1] + "!")  # "!" sorts before every letter
        if not (word and word.startswith(prefix)):
            return [f'"{word}"' for word in words]
        words.append(word)
    return [f'"{prefix}"*']


def _numbered(db: Connection, entries: Sequence[IndexEntry]) -> Iterator[tuple[int, IndexEntry]]:
    free: dict[int, Iterator[int]] = {}
    for entry in entries:
        lowest = _first_number(entry.span.starts_at)
        if lowest not in free:
            last = _LAST_NUMBER.value(db, below=lowest + _ROWS_AN_HOUR)
            free[lowest] = count(lowest if last is None else max(lowest, last + 1))
        yield next(free[lowest]), entry


def _tokens(entry: IndexEntry) -> str:
    """The event's own tokens, and one for each UTC midnight at which it is running."""
    midnights = range(entry.span.starts_at // _DAY + 1, entry.span.ends_at // _DAY + 1)
    is_long = len(midnights) > _MOST_MIDNIGHTS
    running = [".long"] if is_long else [f".m{_signless(day)}" for day in midnights]
    return " ".join([entry.pairs, entry.tokens, *running])


def _first_number(seconds: int) -> int:
    return seconds // _HOUR * _ROWS_AN_HOUR


def _signless(day: int) -> int:
    return day % 2**32
