"""The audit trail as operators and sites read it, and the ledger's own invariants."""

import time
from collections.abc import Iterator

from sqlalchemy import Column, Connection, func, inspect, select

from handrail.core.ports import Effect, Entry
from handrail.ledgers.sqlalchemy.ledger import SqlLedger
from handrail.ledgers.sqlalchemy.tables import audit, effects, intents, receipts

_PAGE = 5000
_ENTRY = [audit.c[name] for name in Entry._fields]


def record_command(db: Connection, name: str, target: str = "") -> None:
    """Audit a change that an operator or a timer made, in that change's transaction."""
    SqlLedger(db).record(Entry(time.time(), "", name, "write", "command", target=target))


def entries(db: Connection) -> Iterator[Entry]:
    """The whole trail, oldest first."""
    statement = select(audit.c.id, *_ENTRY)
    last = 0
    while True:
        page = statement.where(audit.c.id > last).order_by(audit.c.id).limit(_PAGE)
        rows = db.execute(page).all()
        if not rows:
            return
        for row in rows:
            yield Entry(*row[1:])
        last = rows[-1].id


def entries_of(db: Connection, person: str) -> list[Entry]:
    """All of one person's entries, oldest first, for a copy of their data."""
    statement = select(*_ENTRY).filter_by(person=person)
    return [Entry(*row) for row in db.execute(statement.order_by(audit.c.id))]


def ledger_problems(db: Connection) -> Iterator[str]:
    """Each spent intent has one receipt and one audit entry, and nothing else has either."""
    spent = select(intents.c.id).filter_by(status="spent")
    receipted = select(receipts.c.id).filter_by(kind="intent")
    committed = select(audit.c.confirmation).filter_by(step="commit", code="SUCCESS")
    twice = committed.group_by(audit.c.confirmation).having(func.count() > 1)
    for statement, problem in (
        (spent.except_(receipted), "was spent but has no receipt"),
        (spent.except_(committed), "was spent but has no audit entry"),
        (receipted.except_(spent), "has a receipt but no spent intent"),
        (committed.except_(spent), "has an audit entry but no spent intent"),
        (twice, "was committed more than once"),
        (receipted.group_by(receipts.c.id).having(func.count() > 1), "has more than one receipt"),
    ):
        for id in db.scalars(statement):
            yield f"Confirmation {id} {problem}."
    if inspect(db).has_table(effects.name):
        yield from _effect_problems(db)


def unsettled_effects(db: Connection) -> list[Effect]:
    """Those that are running or whose outcome is unknown, oldest first."""
    unsettled = select(effects).where(effects.c.status.in_(("running", "unknown")))
    return [Effect(*row) for row in db.execute(unsettled.order_by(effects.c.started_at))]


def _effect_problems(db: Connection) -> Iterator[str]:
    """Each effect has a spent intent. It has its input until it ends, then one closing entry."""
    every, spent = select(effects.c.id), select(intents.c.id).filter_by(status="spent")
    ended = every.where(effects.c.status != "running")
    closed = select(audit.c.confirmation).filter_by(step="effect")
    twice = closed.group_by(audit.c.confirmation).having(func.count() > 1)
    for statement, problem in (
        (every.except_(spent), "has no spent intent"),
        (ended.except_(closed), "has ended but has no closing entry"),
        (closed.except_(ended), "has a closing entry but has not ended"),
        (twice, "was closed more than once"),
        (ended.where(effects.c.payload != ""), "has ended but still has its input"),
        (every.filter_by(status="running", payload=""), "is running but has lost its input"),
    ):
        for id in db.scalars(statement):
            yield f"Effect {id} {problem}."


def confirmation_problems(
    db: Connection, column: Column[str], *, once: bool = True
) -> Iterator[str]:
    """Check a site's column that holds `call.confirmation`: each value is a spent intent's.

    With `once`, no two rows may share one.
    """
    used = select(column).where(column.is_not(None))
    spent = select(intents.c.id).filter_by(status="spent")
    for id in db.scalars(used.except_(spent)):
        yield f"{column} names confirmation {id}, which has no spent intent."
    if once:
        for id in db.scalars(used.group_by(column).having(func.count() > 1)):
            yield f"{column} names confirmation {id} more than once."
