"""What the pipeline needs from a host and a database, and the records that it keeps there."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

T = TypeVar("T")

Via = Literal["tool", "page", "remote", "command"]
Step = Literal["read", "write", "prepare", "commit", "decline", "effect"]
EffectStatus = Literal["running", "succeeded", "refused", "unknown"]
LinkEnding = Literal["used", "cancelled"]

# The reason in the entry of a write that succeeded, and whose handler said that it changed nothing.
UNCHANGED = "UNCHANGED"


@dataclass(slots=True)
class Visitor:
    """Who is calling, as the host's own session says. Input never has a say in it."""

    session: str
    person: str  # a stable ID; for a visitor who is not signed in, one made from the session
    csrf: str
    language: str = "en"
    signed_in: bool = True
    user: Any = None
    browser: str = ""  # where a host has one, an ID that outlasts signing in and out
    alias: str = ""  # what the site calls the person, if that is not a lasting name

    def names(self) -> list[tuple[str, str]]:
        """Each person and session under which an intent of this visitor's may be stored."""
        return [(self.person, self.session)]

    def verify(self, db: Any) -> None:
        """Raise a refusal if the session is no longer good. Runs inside the transaction."""

    def recall(self, person: str) -> None:
        """Become who this browser was while signed in as `person`, where a host can tell."""


class Entry(NamedTuple):
    """One line of the audit trail. It holds no input, so no names or addresses."""

    at: float
    person: str
    action: str
    step: str
    via: str
    code: str = "SUCCESS"
    reason: str = ""
    target: str = ""
    title: str = ""
    confirmation: str = ""
    assurance: str = ""  # for a commit: "page" or "passkey"


class Receipt(NamedTuple):
    """The first answer to an idempotency key or an intent."""

    person: str
    id: str
    kind: str  # "key" or "intent"
    fingerprint: str
    result: str  # JSON
    landing: str
    created_at: float


class Intent(NamedTuple):
    """A prepared action. `id` is a hash of the one-time token, which is never stored."""

    id: str
    person: str
    session: str
    action: str
    payload: str  # JSON: the resolved input, page's state and wording. Erased once it is settled.
    asked: str  # digests: of the input as given,
    resolved: str  # of the input as resolved,
    digest: str  # and of the summary
    language: str
    target: str
    title: str
    expires_at: float
    status: str = "open"  # then "spent" or "closed"
    outcome: str = ""  # JSON: the result with which it was closed


class Effect(NamedTuple):
    """What a commit left to be done outside the database. `id` is its spent intent's."""

    id: str
    action: str
    input_digest: str  # these two tell a call that would repeat it
    state_digest: str
    payload: str  # JSON: the input, and what the commit half left. Erased once it has ended.
    status: str  # an `EffectStatus`
    tries: int
    started_at: float
    due_at: float  # when the next try may start, or else when it ended


class Try(NamedTuple):
    """An effect as it was when a try began, with the intent that says whose it is."""

    effect: Effect
    intent: Intent


class Link(NamedTuple):
    """A change that an assistant asked for. `id` is a hash of its token, which is never stored."""

    id: str
    action: str
    person: str  # who alone may open it, or "" for anyone
    caller: str  # a digest of that person or else of the address, for the limits
    payload: str  # JSON: the input. Erased once it is no longer pending.
    expires_at: float
    status: str = "pending"  # then a `LinkEnding`, or "expired"
    confirmation: str = ""  # the one that used it


class Passkey(NamedTuple):
    id: str  # base64url, like the key
    person: str
    public_key: str
    sign_count: int
    created_at: float


class Links(Protocol):
    """A site with no remote endpoint may not have their table yet, and never asks."""

    def get(self, id: str) -> Link | None: ...

    def add(self, link: Link) -> None: ...

    def settle(self, id: str, status: LinkEnding, now: float, confirmation: str = "") -> bool:
        """Settle a link and erase its input, if it is pending and in time. Say whether it was."""

    def count_pending(self, caller: str | None = None) -> int: ...

    def sweep(self, now: float) -> int:
        """Erase the input of expired links, remove day-old ones, and say how many rows that was."""

    def forget(self, person: str) -> None: ...


class Ledger(Protocol):
    """Intents, receipts and the audit trail, inside the site's own open transaction."""

    @property
    def db(self) -> Any:
        """What handlers see as `call.db`."""

    @property
    def links(self) -> Links: ...

    def savepoint(self) -> AbstractContextManager[object]:
        """Undo what the block did if it raises."""

    def lock(self, person: str) -> None:
        """Make this person's other writes wait until the transaction ends."""

    def changed(self) -> None:
        """Hear that a function has ended whose changes are to be kept."""

    def receipt(self, person: str, id: str) -> Receipt | None: ...

    def add_receipt(self, receipt: Receipt) -> None: ...

    def amend_receipt(self, receipt: Receipt) -> None:
        """Store its result and landing in place of those that it had."""

    def intent(self, id: str) -> Intent | None: ...

    def add_intent(self, intent: Intent) -> None: ...

    def settle(self, id: str, status: Literal["spent", "closed"], outcome: str = "") -> bool:
        """Settle an intent and erase its payload, if it is open. Say whether it was."""

    def effect(self, id: str) -> Effect | None: ...

    def add_effect(self, effect: Effect) -> None: ...

    def swap_effect(self, old: Effect, new: Effect) -> bool:
        """Replace it, if it is running and no try has begun since `old`. Say whether it was so."""

    def running_effects(self, actions: Collection[str], limit: int) -> list[Effect]:
        """Those that fall due first."""

    def unsettled_effects(self, person: str, action: str) -> list[Effect]:
        """Those that are running, or whose outcome is unknown."""

    def record(self, entry: Entry) -> None: ...

    def entries(self, person: str, limit: int) -> list[Entry]:
        """The person's latest entries, newest first."""

    def passkeys(self, person: str) -> list[Passkey]: ...

    def put_passkey(self, passkey: Passkey) -> None:
        """Add it, or update its sign count if this person has it."""

    def remove_passkeys(self, person: str) -> None: ...

    def forget(self, person: str) -> None:
        """Delete open intents, key receipts and passkeys; blank titles and stored results."""


class Job(NamedTuple, Generic[T]):
    """Work for one transaction. Whoever runs it commits before answering, or rolls back.

    A job that does not write is always rolled back. A failing database is reported by raising
    `refusals.store_unavailable()`.
    """

    work: Callable[[Ledger], T]
    writes: bool
    slow: bool = False  # too long to run on an event loop
