"""Removing entries that record no change, by the rule in `ledgers.thinning`."""

from collections import Counter

from sqlalchemy import ColumnElement, Connection, delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from handrail.core.ports import UNCHANGED
from handrail.ledgers import thinning
from handrail.ledgers.sqlalchemy.ledger import SqlLedger
from handrail.ledgers.sqlalchemy.tables import audit, intents, receipts
from handrail.ledgers.writing import cutoffs

_ENTRY = audit.c
_NO_CHANGE = (
    _ENTRY.step.in_(("prepare", "decline"))
    | (_ENTRY.step.in_(("write", "commit")) & (_ENTRY.code != "SUCCESS"))
    | ((_ENTRY.step == "write") & (_ENTRY.reason == UNCHANGED))
)


def thin_trail(db: Connection, now: float, anonymous: str, batch: int) -> int:
    """One step, which says how many rows it touched. Anonymous persons begin with `anonymous`."""
    newest = db.scalar(select(func.max(_ENTRY.id))) or 0
    idle = _NO_CHANGE & _ENTRY.person.startswith(anonymous)
    return _thin_old(db, idle, newest, now, batch) + _thin_repeats(db, idle, newest, batch)


def _thin_old(
    db: Connection, idle: ColumnElement[bool], newest: int, now: float, batch: int
) -> int:
    start = thinning.bookmark(0, now)
    done = int((SqlLedger(db).receipt(start.person, start.id) or start).result)
    _, day_ago = cutoffs(now)
    unseen = select(_ENTRY.id, _ENTRY.at).where(
        _ENTRY.id > done, _ENTRY.id <= newest - thinning.RECENT
    )
    following = unseen.order_by(_ENTRY.id).limit(batch).subquery()
    last = db.scalar(select(func.max(following.c.id)).where(following.c.at < day_ago))
    if last is None:
        return 0
    mark = thinning.bookmark(last, now)
    keep = insert(receipts).values(mark._asdict())
    db.execute(
        keep.on_conflict_do_update(index_elements=["person", "id"], set_={"result": mark.result})
    )
    old = idle & (_ENTRY.id > done) & (_ENTRY.id <= last) & ~_prepared_one_that_is("spent")
    return 1 + _remove(db, old, batch)


def _thin_repeats(db: Connection, idle: ColumnElement[bool], newest: int, batch: int) -> int:
    # Counted here, since for a GROUP BY SQLite would read the whole index of persons.
    latest = select(_ENTRY.person).where(idle, _ENTRY.id > newest - thinning.WINDOW)
    counts = Counter(db.scalars(latest))
    removed = 0
    for person, count in counts.items():
        if count > thinning.EACH and removed < batch:
            theirs = idle & (_ENTRY.person == person)
            backwards = select(_ENTRY.id).where(theirs).order_by(_ENTRY.id.desc())
            first_kept = db.scalar(backwards.offset(thinning.EACH - 1).limit(1)) or 0
            surplus = theirs & (_ENTRY.id < first_kept) & ~_prepared_one_that_is("spent", "open")
            removed += _remove(db, surplus, batch - removed)
    return removed


def _prepared_one_that_is(*statuses: str) -> ColumnElement[bool]:
    its = exists().where(intents.c.id == _ENTRY.confirmation, intents.c.status.in_(statuses))
    return (_ENTRY.step == "prepare") & its


def _remove(db: Connection, condition: ColumnElement[bool], most: int) -> int:
    # Rows in use are skipped, so cleaning never waits for a visitor.
    oldest = select(_ENTRY.id).where(condition).order_by(_ENTRY.id).limit(most)
    some = oldest.with_for_update(skip_locked=True)
    return db.execute(delete(audit).where(_ENTRY.id.in_(some.correlate(None)))).rowcount
