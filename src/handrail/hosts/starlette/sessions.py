"""Sessions that cost no storage: a signed cookie, and a row only for one that was ended early.

The cookie holds two random IDs and the time of the last visit, and nothing of the site's state.
"""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

from sqlalchemy import bindparam, select
from sqlalchemy.dialects.postgresql import insert

from handrail.core import refusals
from handrail.core.call import Call
from handrail.core.ports import Visitor
from handrail.core.signing import Signer
from handrail.core.turns import Turn
from handrail.hosts.throttle import place_of
from handrail.ledgers.sqlalchemy import Query
from handrail.ledgers.sqlalchemy.tables import ended_sessions
from handrail.web.messages import Cookie
from handrail.web.tokens import seal

# The longest that browsers allow. The cookie outlives its session, which is then known as expired.
LASTING = 400 * 86_400

_ENDED = Query(select(ended_sessions.c.id).where(ended_sessions.c.id == bindparam("id")))
_END = Query(insert(ended_sessions).on_conflict_do_nothing())
# A session's ID starts as the one before it in the same browser did.
_BROWSER_LENGTH = 12


class Session(NamedTuple):
    id: str
    person: str
    csrf: str
    seen_at: float

    @property
    def is_new(self) -> bool:
        return not self.seen_at


@dataclass(slots=True)
class CookieVisitor(Visitor):
    successor: str | None = None  # the person of the session that is to replace this one
    address: str = ""
    verified: bool = False

    @staticmethod
    def of(session: Session, language: str, address: str) -> "CookieVisitor":
        id, person, csrf, _ = session
        return CookieVisitor(id, person, csrf, language, browser=_browser_of(id), address=address)

    def verify(self, db: Any) -> None:
        if _ENDED.value(db, id=self.session):
            raise refusals.session_expired()
        self.verified = True


def renew_session(call: Call, *, keep_person: bool) -> str:
    """End the session in this write and start another, as signing in or out must.

    Returns the new session's person.
    """
    visitor = Turn.of(call).visitor
    assert isinstance(visitor, CookieVisitor), "only the Starlette host keeps its own sessions"
    _END.run(call.db, id=visitor.session, ended_at=call.now.timestamp())
    visitor.successor = visitor.person if keep_person else _new_id()
    return visitor.successor


def network_of(call: Call) -> str:
    """A pseudonym of where the request came from, for limits that a new session must not reset."""
    turn = Turn.of(call)
    address = turn.visitor.address if isinstance(turn.visitor, CookieVisitor) else ""
    return turn.signer.digest("network", place_of(address))


class Sessions:
    """Those of the site that lives under the path `base`."""

    def __init__(self, signer: Signer, base: str, ttl: float) -> None:
        self._purpose = "handrail" + base.replace("/", "_")
        # A base may hold what a cookie's name may not, and the first release wrote that as it was.
        self.cookie_name = quote(self._purpose, safe="!#$%&'*+^`|:")
        self.path = base or "/"
        self._signer = signer
        self._ttl = ttl
        self._decode = lru_cache(maxsize=4096)(self._verify)

    def start(self, cookies: Mapping[str, str], person: str | None = None) -> Session:
        """A new session for the browser that sent these cookies."""
        before = self._in(cookies)
        id = _browser_of(before.id if before else _new_id()) + _new_id()
        return Session(id, person or _new_id(), self._token(id), seen_at=0)

    def resume(self, cookies: Mapping[str, str]) -> Session | None:
        """The cookie's session, unless it is broken, forged or has been idle too long."""
        session = self._in(cookies)
        return session if session and time.time() - session.seen_at <= self._ttl else None

    def recognises(self, cookies: Mapping[str, str]) -> bool:
        return self._in(cookies) is not None

    def renewal(self, session: Session) -> tuple[Cookie, ...]:
        """A fresh cookie, unless the browser's is as good as fresh."""
        now = time.time()
        if now - session.seen_at < min(60, self._ttl / 100):
            return ()
        signed = self._signer.sign(self._purpose, f"{session.id} {session.person} {now:.3f}")
        return (Cookie(self.cookie_name, signed, self.path, LASTING),)

    def _in(self, cookies: Mapping[str, str]) -> Session | None:
        cookie = cookies.get(self.cookie_name) or cookies.get(self._purpose, "")
        return self._decode(cookie[:200])

    def _verify(self, cookie: str) -> Session | None:
        text = self._signer.unsign(self._purpose, cookie)
        if text is None:
            return None
        id, person, seen_at = text.split()
        return Session(id, person, self._token(id), float(seen_at))

    def _token(self, id: str) -> str:
        return seal(self._signer, self._signer.digest("csrf", id), _browser_of(id))


def _browser_of(session: str) -> str:
    return session[:_BROWSER_LENGTH]


def _new_id() -> str:
    return secrets.token_hex(12)
