"""The index on SQLite: FTS5, with rows numbered by the hour in which their event starts.

So matches come out soonest first, the past is skipped unread, and only rows near the ends of a
search's window have to be looked up to be counted.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count
from typing import Any

from sqlalchemy import Connection, text

from handrail.ledgers.sqlalchemy import Query
from handrail.sites.events.event import Event
from handrail.sites.events.search.filters import Matches, Span, Window
from handrail.sites.events.search.tokens import Need, document_of, facet

_HOUR = 3600
_DAY = 24 * _HOUR
_WIDEST_OFFSET = 16 * _HOUR  # no zone has been further from UTC
_ROWS_AN_HOUR = 1 << 24
_MOST_MIDNIGHTS = 100
_BULK = 1000
_EVERYTHING = Need((facet(),))

_DROP_TOKENS = Query(text("DELETE FROM search_tokens WHERE rowid = :number"))
_LAST_NUMBER = Query(text("SELECT max(number) FROM search_entries WHERE number < :below"))
_NUMBER = Query(text("SELECT number FROM search_entries WHERE id = :id"))
_DROP = Query(text("DELETE FROM search_entries WHERE number = :number"))
_ADD = Query(
    text(
        "INSERT INTO search_entries (number, id, starts_at, ends_at, first_day, last_day)"
        " VALUES (:number, :id, :starts_at, :ends_at, :first_day, :last_day)"
    )
)
_ADD_TOKENS = Query(text("INSERT INTO search_tokens (rowid, tokens) VALUES (:number, :tokens)"))
_SIZE = Query(text("SELECT count(*) FROM search_entries"))
_MERGE = Query(text("INSERT INTO search_tokens (search_tokens) VALUES ('optimize')"))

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


def write(db: Connection, public: Sequence[Event], drafts: Sequence[str]) -> None:
    # FTS5 writes a new segment whenever a number is lower than the last, so they go in order.
    known = (_NUMBER.value(db, id=id) for id in (*drafts, *(event.id for event in public)))
    old = [{"number": number} for number in sorted(n for n in known if n is not None)]
    _DROP_TOKENS.run_many(db, old)
    _DROP.run_many(db, old)

    entries = list(_numbered(db, public))
    for start in range(0, len(entries), _BULK):
        rows = [
            {"number": number, "id": event.id, "tokens": _tokens(event, span), **span._asdict()}
            for number, event, span in entries[start : start + _BULK]
        ]
        _ADD.run_many(db, rows)
        _ADD_TOKENS.run_many(db, rows)
    # Merging rewrites the whole index, so it waits for an import that is a good part of it.
    if len(entries) >= _BULK and len(entries) * 4 >= _SIZE.value(db):
        _MERGE.run(db)


def read(db: Connection, needs: Sequence[Need], window: Window, offset: int, limit: int) -> Matches:
    match = " AND ".join(map(_expression, needs or [_EVERYTHING]))
    opens, closes = window.first_day * _DAY, (window.last_day + 1) * _DAY
    # A match either starts after this midnight, or is running at it.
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
    ids = _soonest(db, running)
    total = len(ids) + _COUNT.value(db, **later)
    end = min(total, offset + limit)
    if end > max(offset, len(ids)):
        ids += _soonest(db, later, enough=end - len(ids))
    return Matches(total, ids[offset:end])


def _soonest(db: Connection, parameters: dict[str, Any], enough: int | None = None) -> list[str]:
    rows: list[tuple[int, str]] = []
    with closing(db.connection.cursor()) as cursor:
        cursor.execute(_LIST, parameters)
        while row := cursor.fetchone():
            # Rows are in no order within their hour, so the last hour is read to its end.
            if enough and len(rows) >= enough and row[0] // _HOUR > rows[-1][0] // _HOUR:
                break
            rows.append(row)
    return [id for _, id in sorted(rows)]


def _expression(need: Need) -> str:
    phrase = f'"{" ".join(need.tokens)}"{"*" if need.is_prefix else ""}'
    return f'({phrase} OR "{need.otherwise}")' if need.otherwise else phrase


def _numbered(db: Connection, events: Sequence[Event]) -> Iterator[tuple[int, Event, Span]]:
    free: dict[int, Iterator[int]] = {}
    for span, event in sorted(((Span.of(e), e) for e in events), key=lambda pair: pair[0]):
        first = _first_number(span.starts_at)
        if first not in free:
            last = _LAST_NUMBER.value(db, below=first + _ROWS_AN_HOUR)
            free[first] = count(first if last is None else max(first, last + 1))
        yield next(free[first]), event, span


def _tokens(event: Event, span: Span) -> str:
    """The event's own tokens, and one for each UTC midnight at which it is running."""
    midnights = range(span.starts_at // _DAY + 1, span.ends_at // _DAY + 1)
    is_long = len(midnights) > _MOST_MIDNIGHTS
    running = [".long"] if is_long else [f".m{_signless(day)}" for day in midnights]
    return " ".join([document_of(event).tokens, *running])


def _first_number(seconds: int) -> int:
    return seconds // _HOUR * _ROWS_AN_HOUR


def _signless(day: int) -> int:
    return day % 2**32
