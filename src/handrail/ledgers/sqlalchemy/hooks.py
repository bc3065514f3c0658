"""A site's `before_commit` and `after_commit` hooks, called as they would be without Handrail.

Its code commits as it goes, and its hooks expect to see what is pending then. Handrail commits
later, once, and has savepoints and commits of its own, which SQLAlchemy would tell them of too.
So `before_commit` is called where the site commits, and `after_commit` is held back until that
change is really committed.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import event

from handrail.core.results import log

if TYPE_CHECKING:
    from sqlalchemy.orm import Session, SessionTransaction

# What hooks leave on a session for `after_commit`: by "vars" or "info", and then by name.
_Notes = dict[tuple[str, str], object]


class _Commit(NamedTuple):
    notes: _Notes
    savepoint: "SessionTransaction | None"

    def is_within(self, transaction: "SessionTransaction") -> bool:
        enclosing = self.savepoint
        while enclosing is not None and enclosing is not transaction:
            enclosing = enclosing.parent
        return enclosing is transaction or transaction.parent is None


class CommitHooks:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._dispatch: Any = session.dispatch
        self._before = self._dispatch.before_commit.for_modify(self._dispatch)
        self._after = self._dispatch.after_commit.for_modify(self._dispatch)
        self._commits: list[_Commit] = []  # those of the site's that the real one will make true
        self._is_ours = False

    @property
    def has_announced(self) -> bool:
        return bool(self._commits)

    @contextmanager
    def held(self) -> Iterator[None]:
        self._dispatch.before_commit = _Gate(self._before, self._on_before_commit)
        self._dispatch.after_commit = _Gate(self._after, self._on_after_commit)
        event.listen(self._session, "after_soft_rollback", self._on_rollback)
        try:
            yield
        finally:
            event.remove(self._session, "after_soft_rollback", self._on_rollback)
            self._dispatch.before_commit, self._dispatch.after_commit = self._before, self._after

    def announce(self) -> None:
        """The site has committed, or has finished a change that it leaves Handrail to commit."""
        earlier = self._notes()
        self._before(self._session)
        notes = self._notes().items()
        noted = {key: note for key, note in notes if earlier.get(key) is not note}
        self._session.flush()
        self._commits.append(_Commit(noted, self._session.get_nested_transaction()))

    def commit_quietly(self, commit: Callable[[], object]) -> None:
        """One of Handrail's own, of a savepoint or of the whole transaction."""
        self._is_ours = True
        try:
            commit()
        finally:
            self._is_ours = False

    def _on_rollback(self, _: "Session", undone: "SessionTransaction") -> None:
        """A savepoint, the site's or Handrail's, takes the commits announced in it with it."""
        self._commits = [commit for commit in self._commits if not commit.is_within(undone)]

    def _on_before_commit(self) -> None:
        if not self._is_ours:
            self.announce()

    def _on_after_commit(self) -> None:
        if self._session.in_nested_transaction():
            return
        commits, self._commits = [commit.notes for commit in self._commits], []
        for index, notes in enumerate(commits):
            later = commits[index + 1 :]
            # A hook that notes `session.new` afresh at each commit has to hear of each.
            if not later or any(notes.keys() & others.keys() for others in later):
                self._tell_of(notes)

    def _tell_of(self, notes: _Notes) -> None:
        for (place, name), note in notes.items():
            self._places()[place][name] = note
        try:
            self._after(self._session)
        except Exception:
            # The change is made, and its caller must not hear otherwise.
            log.exception("An after_commit hook failed")

    def _places(self) -> dict[str, dict[str, Any]]:
        return {"info": self._session.info, "vars": vars(self._session)}

    def _notes(self) -> _Notes:
        places = self._places().items()
        return {(place, name): note for place, notes in places for name, note in notes.items()}


class _Gate:
    """Stands in for an event's listeners, to which a handler can still add one."""

    def __init__(self, listeners: Any, on_event: Callable[[], None]) -> None:
        self._listeners = listeners
        self._on_event = on_event

    def __call__(self, _: "Session") -> None:
        self._on_event()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._listeners, name)
