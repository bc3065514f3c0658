"""The ledger, written in a SQLAlchemy connection's open transaction."""

from collections.abc import Collection
from typing import Any, Literal

from sqlalchemy import Connection, Select, Table, bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from handrail.core.ports import Effect, Entry, Intent, Passkey, Receipt
from handrail.ledgers.sqlalchemy.links import SqlLinks
from handrail.ledgers.sqlalchemy.query import Query
from handrail.ledgers.sqlalchemy.tables import audit, effects, intents, passkeys, receipts


def _select(table: Table, fields: tuple[str, ...], *keys: str) -> Select[Any]:
    columns = (table.c[name] for name in fields)
    return select(*columns).where(*(table.c[key] == bindparam(key) for key in keys))


_LOCK = Query(select(func.pg_advisory_xact_lock(func.hashtextextended(bindparam("name"), 0))))
_RECEIPT = Query(_select(receipts, Receipt._fields, "person", "id"))
_ADD_RECEIPT = Query(insert(receipts))
_INTENT = Query(_select(intents, Intent._fields, "id"))
_ADD_INTENT = Query(insert(intents))
_SETTLE = Query(
    update(intents)
    .where(intents.c.id == bindparam("id"), intents.c.status == "open")
    .values(status=bindparam("status"), outcome=bindparam("outcome"), payload="")
)
_EFFECTS = select(effects)
_RECORD = Query(insert(audit).inline().values({name: bindparam(name) for name in Entry._fields}))
_ENTRIES = Query(
    _select(audit, Entry._fields, "person").order_by(audit.c.id.desc()).limit(bindparam("limit"))
)
_PASSKEYS = Query(_select(passkeys, Passkey._fields, "person").order_by(passkeys.c.created_at))
_PUT_PASSKEY = Query(
    insert(passkeys).on_conflict_do_update(
        index_elements=["id", "person"], set_={"sign_count": insert(passkeys).excluded.sign_count}
    )
)


def lock(db: Connection, name: str) -> None:
    """Hold a named lock until the transaction ends. SQLite's one writer already holds them all."""
    if db.dialect.name == "postgresql":
        _LOCK.run(db, name=f"handrail:{name}")


class SqlLedger:
    """The records. `HeldLedger` adds what a job needs to run a handler."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.db: Any = connection

    @property
    def links(self) -> SqlLinks:
        return SqlLinks(self._connection)

    def lock(self, person: str) -> None:
        lock(self._connection, f"person:{person}")

    def changed(self) -> None:
        """A connection holds nothing back."""

    def receipt(self, person: str, id: str) -> Receipt | None:
        row = _RECEIPT.one(self._connection, person=person, id=id)
        return None if row is None else Receipt(*row)

    def add_receipt(self, receipt: Receipt) -> None:
        self._add(_ADD_RECEIPT, receipt._asdict())

    def amend_receipt(self, receipt: Receipt) -> None:
        stored = update(receipts).filter_by(person=receipt.person, id=receipt.id)
        self._connection.execute(stored.values(result=receipt.result, landing=receipt.landing))

    def intent(self, id: str) -> Intent | None:
        row = _INTENT.one(self._connection, id=id)
        return None if row is None else Intent(*row)

    def add_intent(self, intent: Intent) -> None:
        self._add(_ADD_INTENT, intent._asdict())

    def settle(self, id: str, status: Literal["spent", "closed"], outcome: str = "") -> bool:
        return _SETTLE.run(self._connection, id=id, status=status, outcome=outcome) == 1

    def effect(self, id: str) -> Effect | None:
        row = self._connection.execute(_EFFECTS.filter_by(id=id)).first()
        return None if row is None else Effect(*row)

    def add_effect(self, effect: Effect) -> None:
        self._connection.execute(insert(effects), effect._asdict())

    def swap_effect(self, old: Effect, new: Effect) -> bool:
        unchanged = update(effects).filter_by(id=old.id, status="running", tries=old.tries)
        return self._connection.execute(unchanged.values(new._asdict())).rowcount == 1

    def running_effects(self, actions: Collection[str], limit: int) -> list[Effect]:
        running = _EFFECTS.filter_by(status="running").where(effects.c.action.in_(actions))
        rows = self._connection.execute(running.order_by(effects.c.due_at).limit(limit))
        return [Effect(*row) for row in rows]

    def unsettled_effects(self, person: str, action: str) -> list[Effect]:
        unsettled = _EFFECTS.where(
            effects.c.status.in_(("running", "unknown")),
            effects.c.id.in_(select(intents.c.id).filter_by(person=person, action=action)),
        )
        return [Effect(*row) for row in self._connection.execute(unsettled)]

    def record(self, entry: Entry) -> None:
        self._add(_RECORD, entry._asdict())

    def entries(self, person: str, limit: int) -> list[Entry]:
        return [Entry(*row) for row in _ENTRIES.all(self._connection, person=person, limit=limit)]

    def passkeys(self, person: str) -> list[Passkey]:
        return [Passkey(*row) for row in _PASSKEYS.all(self._connection, person=person)]

    def put_passkey(self, passkey: Passkey) -> None:
        _PUT_PASSKEY.run(self._connection, **passkey._asdict())

    def remove_passkeys(self, person: str) -> None:
        self._connection.execute(delete(passkeys).filter_by(person=person))

    def forget(self, person: str) -> None:
        self.remove_passkeys(person)
        for statement in (
            delete(intents).filter_by(status="open"),
            delete(receipts).filter_by(kind="key"),
            update(intents).values(title="", outcome=""),
            update(receipts).values(result="", landing=""),
            update(audit).values(title=""),
        ):
            self._connection.execute(statement.filter_by(person=person))

    def _add(self, insert: Query, row: dict[str, Any]) -> None:
        insert.run(self._connection, **row)
