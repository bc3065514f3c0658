"""A lasting name for a Flask user, whose `get_id()` may change with their password.

The ledger goes by that name. Rows that were stored under `get_id()` are moved to it:
everybody's once, and a person's again at their next change, if an older server has added some.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from flask import current_app
from sqlalchemy import Connection, Engine, delete, inspect, select, union, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from handrail.core.ports import Entry, Passkey
from handrail.ledgers.sqlalchemy.session import SessionLedger
from handrail.ledgers.sqlalchemy.tables import audit, intents, passkeys, receipts, secrets

# Where `get_id()` is something else, it may be another user's key, so the two are kept apart.
_LASTING = "user/"
_RENAMED = "lasting names"  # a row of the site's own facts, beside its secret


def lasting_name(user: Any) -> str:
    """`get_id()` if that is the user's key, as it mostly is."""
    kind, key = _kind_and_key(user)
    return key if str(user.get_id()) == key else f"{_LASTING}{kind}/{key}"


def rename_everybody(engine: Engine) -> None:
    """Once for a database: those whose stored name still signs them in."""
    with engine.connect() as db:
        if db.scalar(select(secrets.c.value).filter_by(name=_RENAMED)):
            return
        names = db.scalars(union(select(audit.c.person), select(passkeys.c.person))).all()
    lasting = {}
    # The loader gets a request and a session of its own.
    with current_app.app_context(), current_app.test_request_context():
        for name in names:
            user = _user_called(name)
            if user is not None and str(user.get_id()) == name != lasting_name(user):
                lasting[name] = lasting_name(user)
    with engine.begin() as db:
        for old, new in lasting.items():
            _rename(db, old, new)
        db.execute(insert(secrets).on_conflict_do_nothing(), {"name": _RENAMED, "value": "done"})


class FlaskLedger(SessionLedger):
    """For a request of `user`'s, who is None if nobody is signed in."""

    def __init__(self, session: Session, user: Any) -> None:
        super().__init__(session)
        self._user = user

    def lock(self, person: str) -> None:
        super().lock(person)
        for name in self._earlier_names(person):
            _rename(self._connection, name, person)

    def entries(self, person: str, limit: int) -> list[Entry]:
        read = super().entries
        found = [entry for name in self._names(person) for entry in read(name, limit)]
        return found[:limit]

    def passkeys(self, person: str) -> list[Passkey]:
        read = super().passkeys
        return [passkey for name in self._names(person) for passkey in read(name)]

    def remove_passkeys(self, person: str) -> None:
        """A site names someone else as `call.person` would."""
        super().remove_passkeys(person)
        user = _user_called(person)
        if user is not None:
            super().remove_passkeys(lasting_name(user))

    def _names(self, person: str) -> Iterable[str]:
        return [person, *self._earlier_names(person)]

    def _earlier_names(self, person: str) -> list[str]:
        """Today's `get_id()`, and the bare key from before the site gave that a second part."""
        if self._user is None or not person.startswith(_LASTING):
            return []
        today, key = str(self._user.get_id()), _kind_and_key(self._user)[1]
        names = [] if today.startswith(_LASTING) or not self._has_rows(today) else [today]
        if key != today and self._has_rows(key) and _user_called(key) in (None, self._user):
            names.append(key)
        return names

    def _has_rows(self, name: str) -> bool:
        return bool(SessionLedger.entries(self, name, 1) or SessionLedger.passkeys(self, name))


def _kind_and_key(user: Any) -> tuple[str, str]:
    state = inspect(user, raiseerr=False)
    if state is not None and state.identity:
        return state.mapper.base_mapper.local_table.name, "/".join(map(str, state.identity))
    return type(user).__name__, str(getattr(user, "id", user.get_id()))


def _user_called(name: str) -> Any:
    if name.startswith(("anonymous:", _LASTING)) or not hasattr(current_app, "login_manager"):
        return None
    # A loader is written for its own IDs, and may fail on one of another shape.
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        return current_app.login_manager.user_callback(name)
    return None


def _rename(db: Connection, old: str, new: str) -> None:
    twice = receipts.c.id.in_(select(receipts.c.id).filter_by(person=new).correlate(None))
    db.execute(delete(receipts).filter_by(person=old).where(twice))
    for table in (audit, intents, passkeys, receipts):
        db.execute(update(table).filter_by(person=old).values(person=new))
