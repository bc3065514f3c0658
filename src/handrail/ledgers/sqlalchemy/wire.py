"""A PostgreSQL connection that sends statements together, and past psycopg's cursors.

A round trip costs more than a small statement does. So one whose answer nobody needs is put off,
and travels in libpq's pipeline with the next. Whatever else uses the connection goes through
`wait`, which first sends what was put off, so the server sees everything in its order.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import count, islice
from typing import Any, NamedTuple, TypeVar

from psycopg import OperationalError, abc, errors, pq
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq.abc import PGresult

from handrail.ledgers.sqlalchemy.deadlines import READ, WRITE, Steps, Watched
from handrail.ledgers.sqlalchemy.statements import Statement

T = TypeVar("T")
_Dumped = tuple[Any, Any, Any]  # a statement's values as bytes, their types, and their formats

_MAX_PREPARED = 200
_MAX_TOGETHER = 500
_BEGIN_READING = Statement(b"BEGIN READ ONLY")
# The server has lost a prepared statement, or a migration has changed its columns.
_STALE = (errors.InvalidSqlStatementName, errors.FeatureNotSupported)
_FAILED, _END = pq.ExecStatus.FATAL_ERROR, pq.ExecStatus.PIPELINE_SYNC
_IDLE = pq.TransactionStatus.IDLE


class BareCursor(NamedTuple):
    """As much of a cursor as `Query` uses."""

    result: PGresult
    values: abc.Transformer

    @property
    def rowcount(self) -> int:
        return self.result.command_tuples or 0

    @property
    def description(self) -> list[tuple[str]]:
        return [((self.result.fname(at) or b"").decode(),) for at in range(self.result.nfields)]

    def fetchall(self) -> list[Any]:
        rows = self.result.ntuples
        if not rows:
            return []
        self.values.set_pgresult(self.result)
        return self.values.load_rows(0, rows, tuple)


class Wire(Watched):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # Statements that are known to wait for a lock, by `Statement.key`. They fail unsent.
        self.avoided: Collection[str] = ()
        self.blocked_on = ""  # the key of the last one that did not get its lock
        self._put_off: list[Statement] = []
        self._lost: Exception | None = None
        self._is_ending = False
        self._names: dict[object, bytes] = {}
        self._numbers = count()
        self._values: abc.Transformer | None = None

    def begin(self, *statements: Statement) -> None:
        """Those that open a transaction, which are sent with its first."""
        self._put_off, self._lost, self.blocked_on = list(statements), None, ""

    def put_off(self, statement: Statement) -> None:
        """If it fails, so does the statement that it travels with, and then `commit_after`."""
        if not self._put_off and self.pgconn.transaction_status == _IDLE and not self.autocommit:
            # A handler's SQL has ended the transaction, and what follows must not commit itself.
            self._put_off.append(_BEGIN_READING)
        self._put_off.append(statement)

    def ask(self, statement: Statement) -> BareCursor:
        if self.avoided and statement.key() in self.avoided:
            self.blocked_on = statement.key()
            raise errors.LockNotAvailable("others are waiting for this lock already")
        self.put_off(statement)
        return BareCursor(self._send(awaited=1), self._transformer())

    def ask_each(self, statements: Iterable[Statement]) -> None:
        remaining = iter(statements)
        while some := list(islice(remaining, _MAX_TOGETHER)):
            for statement in some:
                self.put_off(statement)
            self._send(awaited=len(some))

    def commit_after(self, check: Statement) -> None:
        """The server skips the commit if anything before it fails."""
        if self._lost:
            raise self._lost
        self.put_off(check)
        # Not by `ask`: one commit that waits for a lock is no reason to avoid them all.
        self.put_off(Statement(b"COMMIT"))
        self._send(awaited=1)

    def let_go(self) -> None:
        """Roll back whatever is open. The answer is read when the connection is next used."""
        self._put_off = []
        if not (self.closed or self._is_ending) and self.pgconn.transaction_status != _IDLE:
            try:
                self.pgconn.send_query(b"ROLLBACK")
                self._is_ending = True
            except OperationalError:
                self.pgconn.finish()

    def is_alive(self) -> bool:
        """So that no request fails after the server's restart. Unlike a ping, it sends nothing."""
        try:
            # The first read takes the server's farewell, and the second finds the socket closed.
            self.pgconn.consume_input()
            self.pgconn.consume_input()
        except OperationalError:
            return False
        return True

    def wait(self, gen: Steps[T], *args: Any, **timing: Any) -> T:
        if self._put_off:
            self._send(awaited=0)
        elif self._is_ending:
            self.drive(self._ending())
        return super().wait(gen, *args, **timing)

    def _transformer(self) -> abc.Transformer:
        if self._values is None:
            self._values = Transformer(self)
        return self._values

    def _send(self, awaited: int) -> PGresult:
        """Send all that was put off, and give the last result. The caller awaits the last few."""
        batch, self._put_off = self._put_off, []
        first_awaited = len(batch) - awaited
        dumped: list[_Dumped] = []
        try:
            for statement in batch:
                dumped.append(self._dump(statement.values))
        except Exception as error:
            # As with a cursor, a value that cannot be sent harms only its own statement.
            if len(dumped) < first_awaited:
                self._lost = error
            self._put_off = batch[: min(len(dumped), first_awaited)]
            raise
        if self._is_ending:
            self.drive(self._ending())
        try:
            sent = self._write(batch, dumped)
            results = self.drive(self._results())
        except BaseException:
            self.pgconn.finish()  # it is in the middle of a pipeline
            raise
        for (at, prepares), result in zip(sent, results, strict=True):
            if result.status == _FAILED:
                raise self._failure(result, batch[at], was_put_off=at < first_awaited)
            if prepares:
                self._names[prepares[0]] = prepares[1]
        return results[-1]

    def _dump(self, given: Sequence[Any]) -> _Dumped:
        if not given:
            return None, None, None
        values = self._transformer()
        data = values.dump_sequence(given, [PyFormat.AUTO] * len(given))
        return data, values.types, values.formats

    def _write(self, batch: list[Statement], dumped: list[_Dumped]) -> list[tuple[int, Any]]:
        """For each result to come, its statement's place, and the key and name that it prepares."""
        pgconn, names = self.pgconn, self._names
        new: dict[object, bytes] = {}
        sent: list[tuple[int, Any]] = []
        pgconn.enter_pipeline_mode()
        for at, (statement, (data, types, formats)) in enumerate(zip(batch, dumped, strict=True)):
            key = (statement.sql, types)
            name = names.get(key) or new.get(key)
            # A pooler's next transaction may be on a connection that never saw the name.
            if not (name or statement.replan or self.is_pooled or len(names) >= _MAX_PREPARED):
                name = new[key] = b"handrail_%d" % next(self._numbers)
                pgconn.send_prepare(name, statement.sql, types)
                sent.append((at, (key, name)))
            if name:
                pgconn.send_query_prepared(name, data, formats)
            else:
                pgconn.send_query_params(statement.sql, data, types, formats)
            sent.append((at, None))
        pgconn.pipeline_sync()
        return sent

    def _results(self) -> Steps[list[PGresult]]:
        pgconn = self.pgconn
        while pgconn.flush():
            if (yield READ | WRITE) & READ:
                pgconn.consume_input()
        results: list[PGresult] = []
        while True:
            while pgconn.is_busy():
                yield READ
                pgconn.consume_input()
            result = pgconn.get_result()
            if result is None:
                if self.closed:
                    raise OperationalError("the connection is lost")
            elif result.status == _END:
                pgconn.exit_pipeline_mode()
                return results
            else:
                results.append(result)

    def _ending(self) -> Steps[None]:
        self._is_ending = False
        while True:
            while self.pgconn.is_busy():
                yield READ
                self.pgconn.consume_input()
            if self.pgconn.get_result() is None:
                return

    def _failure(self, result: PGresult, statement: Statement, was_put_off: bool) -> Exception:
        error = errors.error_from_result(result)
        if isinstance(error, errors.LockNotAvailable):
            self.blocked_on = statement.key()
        if isinstance(error, _STALE):
            self._names.clear()
        if was_put_off:
            self._lost = error
        return error
