"""The index on PostgreSQL: one row for each event, with its tokens in a GIN index.

Tokens are cast to `tsvector` and `tsquery`, never parsed, so the server's locale plays no part.
A run of Chinese is found by its characters and then checked in the text: pairs would make an
import much slower here, and a tsvector keeps too few positions to check them in a long summary.
"""

import json
from collections.abc import Sequence
from functools import lru_cache

from sqlalchemy import Connection, text

from handrail.ledgers.sqlalchemy import Query
from handrail.sites.events.event import Event
from handrail.sites.events.search.batches import BATCH, encoded_batches
from handrail.sites.events.search.filters import Matches, Span, Window
from handrail.sites.events.search.tokens import Need, document_of

_MOST_ROWS = 2**62

_DROP = Query(text("DELETE FROM search_entries WHERE id = ANY(:ids)"))
_PUT = Query(
    text("""
        INSERT INTO search_entries (id, starts_at, ends_at, first_day, last_day, tokens, runs)
        SELECT id, starts_at, ends_at, first_day, last_day, CAST(tokens AS tsvector), runs
        FROM json_to_recordset(CAST(:batch AS json)) AS given (
            id text, starts_at bigint, ends_at bigint, first_day int, last_day int,
            tokens text, runs text
        )
        ON CONFLICT (id) DO UPDATE SET
            starts_at = excluded.starts_at, ends_at = excluded.ends_at,
            first_day = excluded.first_day, last_day = excluded.last_day,
            tokens = excluded.tokens, runs = excluded.runs
    """)
)
# Searches read through all the entries that GIN has put off sorting in.
_MERGE = Query(text("SELECT gin_clean_pending_list('search_entries_by_token')"))


def write(db: Connection, public: Sequence[Event], drafts: Sequence[str]) -> None:
    if drafts:
        _DROP.run(db, ids=list(drafts))
    # In one order, so that two imports of the same events cannot deadlock here.
    ordered = sorted(public, key=lambda event: event.id)
    for batch in encoded_batches(ordered, _encode):
        _PUT.run(db, batch=batch)
    if len(ordered) >= BATCH:
        _MERGE.run(db)


def read(
    db: Connection,
    needs: Sequence[Need],
    window: Window,
    among: frozenset[str] | None,
    offset: int,
    limit: int,
) -> Matches:
    runs = [need for need in needs if need.kind == "run"]
    total, ids = _search(bool(needs), len(runs), among is not None).one(
        db,
        **window._asdict(),
        match=" & ".join(map(_expression, needs)),
        among=list(among or ()),
        offset=min(offset, _MOST_ROWS),
        limit=min(limit, _MOST_ROWS),
        **{f"run{place}": need.text for place, need in enumerate(runs)},
        **{f"otherwise{place}": need.otherwise for place, need in enumerate(runs)},
    )
    return Matches(total, ids)


def _encode(events: Sequence[Event]) -> str:
    rows = [
        {"id": event.id, **Span.of(event)._asdict(), **document_of(event)._asdict()}
        for event in events
    ]
    return json.dumps(rows, ensure_ascii=False)


def _expression(need: Need) -> str:
    if need.kind == "run":
        tokens = " & ".join(f"'{character}'" for character in need.text)
    else:
        tokens = f"'{need.text}'" + (":*" if need.kind == "prefix" else "")
    return f"({tokens} | '{need.otherwise}')" if need.otherwise else tokens


@lru_cache(maxsize=64)
def _search(has_needs: bool, runs: int, has_among: bool) -> Query:
    conditions = ["ends_at > :now AND last_day >= :first_day AND first_day <= :last_day"]
    if has_needs:
        conditions.append("tokens @@ CAST(:match AS tsquery)")
    if has_among:
        conditions.append("id = ANY(:among)")
    conditions += [
        f"(strpos(runs, :run{place}) > 0 OR tokens @@ CAST(:otherwise{place} AS tsquery))"
        for place in range(runs)
    ]
    # One statement, so that the total and the list see the same events.
    return Query(
        text(f"""
            WITH found AS (
                SELECT id, starts_at FROM search_entries WHERE {" AND ".join(conditions)}
            )
            SELECT (SELECT count(*) FROM found) AS total, ARRAY(
                SELECT id FROM found ORDER BY starts_at, id LIMIT :limit OFFSET :offset
            ) AS ids
        """)
    )
