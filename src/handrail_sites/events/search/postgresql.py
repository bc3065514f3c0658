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
from handrail_sites.events.search.entries import BATCH, IndexEntry, batches
from handrail_sites.events.search.filters import Criteria, Matches
from handrail_sites.events.search.tokens import is_phrase, token_of
from handrail_sites.text.conditions import Condition, all_of, any_of, terms_in, written
from handrail_sites.text.matching import Term, terms_of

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


def write(db: Connection, entries: Sequence[IndexEntry], drafts: Sequence[str]) -> None:
    if drafts:
        _DROP.run(db, ids=list(drafts))
    # Two imports cannot deadlock here: each has locked its events already.
    for batch in batches(entries):
        _PUT.run(db, batch=_encode(batch))
    if len(entries) >= BATCH:
        merge(db)


def merge(db: Connection) -> None:
    # Searches read through all the entries that GIN has put off sorting in.
    db.execute(text("SELECT gin_clean_pending_list('search_entries_by_token')"))


def read(db: Connection, criteria: Criteria, offset: int, limit: int) -> Matches:
    conditions, values = _conditions(criteria)
    paging = {"offset": min(offset, _MOST_ROWS), "limit": min(limit, _MOST_ROWS)}
    total, ids = _counting(conditions, bool(criteria.needs)).one(db, **values, **paging)
    return Matches(total, ids)


def first(db: Connection, criteria: Criteria, limit: int) -> list[str]:
    """The soonest matches, without the cost of counting them all."""
    conditions, values = _conditions(criteria)
    return [row.id for row in _listing(conditions).all(db, **values, limit=limit)]


def _encode(entries: Sequence[IndexEntry]) -> str:
    rows = [
        {"id": entry.id, **entry.span._asdict(), "tokens": entry.tokens, "runs": entry.runs}
        for entry in entries
    ]
    return json.dumps(rows, ensure_ascii=False)


def _conditions(criteria: Criteria) -> tuple[str, dict[str, object]]:
    """SQL that holds no text of the query, and the values for it."""
    needs, window, among, query = criteria
    values: dict[str, object] = window._asdict()

    def bound(value: object) -> str:
        name = f"value{len(values)}"
        values[name] = value
        return f":{name}"

    def in_tokens(need: Condition) -> str:
        return f"tokens @@ CAST({bound(written(need, _expression, '&', '|'))} AS tsquery)"

    def in_text(term: Term) -> str:
        if not is_phrase(term):
            return in_tokens(term)
        # Not strpos, which spends most of its time counting the characters before the match.
        return f"split_part(runs, {bound(term.text)}, 1) <> runs"

    conditions = ["ends_at > :now AND last_day >= :first_day AND first_day <= :last_day"]
    if needs:
        conditions.append(in_tokens(all_of(needs)))
    if among is not None:
        conditions.append(f"id = ANY({bound(list(among))})")
    unsure = [need for need in needs if any(map(is_phrase, terms_in(need)))]
    if unsure:
        check = all_of(unsure)
        typed = terms_of(query)
        if len(typed) == 1 and is_phrase(typed[0]) and not isinstance(check, Term):
            # A text with the whole run has each word of it, and one look is quicker than several.
            check = any_of([typed[0], check])
        conditions.append(written(check, in_text))
    return " AND ".join(conditions), values


def _expression(term: Term) -> str:
    if term.kind == "run":
        return "(" + " & ".join(f"'{character}'" for character in term.text) + ")"
    return f"'{token_of(term.text)}'" + (":*" if term.kind == "prefix" else "")


@lru_cache(maxsize=128)
def _listing(conditions: str) -> Query:
    found = f"SELECT id FROM search_entries WHERE {conditions}"
    return Query(text(f"{found} ORDER BY starts_at, id LIMIT :limit"), replan=True)


@lru_cache(maxsize=128)
def _counting(conditions: str, reads_rows: bool) -> Query:
    # Time alone is in an index, which is quicker to read twice than to copy.
    kept = "MATERIALIZED" if reads_rows else "NOT MATERIALIZED"
    # One statement, so that the total and the list see the same events.
    return Query(
        text(f"""
            WITH found AS {kept} (
                SELECT id, starts_at FROM search_entries WHERE {conditions}
            )
            SELECT (SELECT count(*) FROM found) AS total, ARRAY(
                SELECT id FROM found ORDER BY starts_at, id LIMIT :limit OFFSET :offset
            ) AS ids
        """),
        replan=reads_rows,  # a rare word is best found by its token, and a common one by time
    )
