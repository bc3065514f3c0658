"""What a ledger does to write safely on a connection that the site set up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from handrail.core.errors import SetupError

# A write's first statement. On SQLite it changes nothing but waits for the one write lock, which
# a transaction that has read already could not do. On PostgreSQL it bounds every wait for a lock.
START_WRITING = {
    "sqlite": "DELETE FROM handrail_intents WHERE 0",
    "postgresql": "SET LOCAL lock_timeout = 5000",
}


def require_supported(database: str) -> None:
    if database not in START_WRITING:
        raise SetupError(f"Use SQLite or PostgreSQL; {database} is not supported.")


def swallowed_error() -> RuntimeError:
    """An ORM then undoes the handler's work in silence, which must not be answered as a success."""
    return RuntimeError(
        "A handler caught a database error and went on. Let it raise, raise handrail.Refusal, "
        "or put the statement in a savepoint of its own."
    )


@contextmanager
def held_open(db: object, commit: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Existing code commits as it goes. In a handler, that must not end the transaction."""
    vars(db).update(commit=commit, rollback=_no_rollback)
    try:
        yield
    finally:
        del vars(db)["commit"], vars(db)["rollback"]


def _no_rollback() -> NoReturn:
    raise RuntimeError("A handler must not roll back. Raise handrail.Refusal, which does.")
