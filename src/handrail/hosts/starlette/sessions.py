"""Sessions that cost no storage: a signed cookie, and a row only for one that was ended early.

The cookie holds two random IDs and the time of the last visit, and nothing of the site's state.
"""

import secrets
import time
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.dialects.postgresql import insert

from handrail.core import refusals
from handrail.core.call import Call
from handrail.core.ports import Visitor
from handrail.core.signing import Signer
from handrail.hosts.throttle import place_of
from handrail.ledgers.sqlalchemy import Query
from handrail.ledgers.sqlalchemy.tables import ended_sessions
from handrail.web.tokens import seal

_ENDED = Query(select(ended_sessions.c.id).where(ended_sessions.c.id == bindparam("id")))
_END = Query(insert(ended_sessions).on_conflict_do_nothing())
# A session's ID starts as the one before it in the same browser did.
_BROWSER_LENGTH = 12


class Session(NamedTuple):
    id: str
    person: str
    csrf: str
    seen_at: float


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass(slots=True)
class CookieVisitor(Visitor):
    successor: str | None = None  # the person of the session that is to replace this one
    address: str = ""
    upload: Upload | None = None
    verified: bool = False

    def verify(self, db: Any) -> None:
        if _ENDED.value(db, id=self.session):
            raise refusals.session_expired()
        self.verified = True


def renew_session(call: Call, *, keep_person: bool) -> str:
    """End the session in this write and start another, as signing in or out must.

    Returns the new session's person.
    """
    visitor = call._visitor
    assert isinstance(visitor, CookieVisitor), "only the Starlette host keeps its own sessions"
    _END.run(call.db, id=visitor.session, ended_at=call.now.timestamp())
    visitor.successor = visitor.person if keep_person else _new_id()
    return visitor.successor


def network_of(call: Call) -> str:
    """A pseudonym of where the request came from, for limits that a new session must not reset."""
    return call._pipeline.signer.digest("network", place_of(getattr(call._visitor, "address", "")))


class Sessions:
    def __init__(self, signer: Signer, purpose: str, ttl: float) -> None:
        self._signer = signer
        self._purpose = purpose
        self._ttl = ttl
        self._decode = lru_cache(maxsize=4096)(self._verify)

    def start(self, cookie: str, person: str | None = None) -> Session:
        """A new session for the browser that sent this cookie."""
        before = self._decode(cookie[:200])
        id = browser_of(before.id if before else _new_id()) + _new_id()
        return Session(id, person or _new_id(), self._token(id), seen_at=0)

    def resume(self, cookie: str) -> Session | None:
        """The cookie's session, unless it is broken, forged or has been idle too long."""
        session = self._decode(cookie[:200])
        return session if session and time.time() - session.seen_at <= self._ttl else None

    def recognises(self, cookie: str) -> bool:
        return self._decode(cookie[:200]) is not None

    def renewal(self, session: Session) -> str | None:
        """A fresh cookie, unless the browser's is as good as fresh."""
        now = time.time()
        if now - session.seen_at < min(60, self._ttl / 100):
            return None
        return self._signer.sign(self._purpose, f"{session.id} {session.person} {now:.3f}")

    def _verify(self, cookie: str) -> Session | None:
        text = self._signer.unsign(self._purpose, cookie)
        if text is None:
            return None
        id, person, seen_at = text.split()
        return Session(id, person, self._token(id), float(seen_at))

    def _token(self, id: str) -> str:
        return seal(self._signer, self._signer.digest("csrf", id), browser_of(id))


def browser_of(session: str) -> str:
    return session[:_BROWSER_LENGTH]


def _new_id() -> str:
    return secrets.token_hex(12)
