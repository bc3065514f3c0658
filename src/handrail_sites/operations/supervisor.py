"""Keep workers running, replace one that ends or hangs, and take them along at the end.

The command forks its first workers, which thus start at once, and then becomes this file, run as
a script. So the parent keeps the command's process ID and none of its memory: import nothing here
but the standard library.

Each worker has a line to the parent, on which its event loop sends a beat every second.
"""

import json
import logging
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

log = logging.getLogger("handrail")

# In seconds.
ROUND = 1.0  # between looks at the workers, so one that cannot start does not spin
_PATIENCE = 30  # at shutdown, after which a worker is killed
# Rounds are counted, not time, so that a machine that was suspended loses no worker.
_MOST_SILENT_ROUNDS = 30

_STOPS = {signal.SIGINT, signal.SIGTERM}
_PLAN = "_HANDRAIL_SUPERVISOR"


def fork_workers(count: int, listener: socket.socket, replacement: list[str]) -> socket.socket:
    """Returns in each worker, with its line, and never in the parent.

    `replacement` is the command for a later worker. The descriptors of the listener and of the
    line are added to it.
    """
    sys.stdout.flush()
    # Held back until each process is ready to stop in good order.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    lines: dict[int, socket.socket] = {}
    for _ in range(count):
        ours, theirs = socket.socketpair()
        pid = os.fork()
        if pid == 0:
            for line in (ours, *lines.values()):
                line.close()
            return theirs
        theirs.close()
        lines[pid] = ours
    return _become_parent(listener, lines, replacement)


def _become_parent(
    listener: socket.socket, lines: dict[int, socket.socket], replacement: list[str]
) -> NoReturn:
    for kept in (listener, *lines.values()):
        kept.set_inheritable(True)
    workers = [(pid, line.fileno()) for pid, line in lines.items()]
    plan = json.dumps([listener.fileno(), workers, replacement, ROUND])
    # The command's arguments are passed on only for `ps` to show.
    arguments = [sys.executable, "-I", "-S", __file__, *sys.orig_argv[1:]]
    os.execve(sys.executable, arguments, os.environ | {_PLAN: plan})


def stop_with_parent(line: socket.socket) -> None:
    """A worker that outlived a killed parent would hold the port against the next start."""

    def watch() -> None:
        with suppress(OSError):
            line.recv(1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)


def beat(line: socket.socket) -> None:
    with suppress(OSError):
        line.send(b".", socket.MSG_DONTWAIT)


class _Worker:
    def __init__(self, pid: int, line: socket.socket) -> None:
        self.pid = pid
        self.line = line
        self.status: int | None = None
        self.has_served = False
        self._silent_rounds = 0
        line.setblocking(False)
        line.set_inheritable(False)

    @classmethod
    def start(cls, command: list[str], listener: int) -> "_Worker":
        ours, theirs = socket.socketpair()
        with theirs:
            theirs.set_inheritable(True)
            arguments = [*command, str(listener), str(theirs.fileno())]
            return cls(os.posix_spawn(command[0], arguments, os.environ), ours)

    def has_ended(self) -> bool:
        if self.status is None:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            self.status = os.waitstatus_to_exitcode(status) if pid else None
        return self.status is not None

    def signal(self, number: int) -> None:
        if not self.has_ended():
            os.kill(self.pid, number)

    def check(self) -> None:
        """Once a round. Start-up may take as long as it needs."""
        self._silent_rounds += self.has_served
        with suppress(BlockingIOError):
            if self.line.recv(4096):
                self.has_served, self._silent_rounds = True, 0
        if self._silent_rounds == _MOST_SILENT_ROUNDS:
            log.error("Worker %d hangs, and will be replaced.", self.pid)
            self.signal(signal.SIGUSR1)  # it prints where, if it can
        elif self._silent_rounds > _MOST_SILENT_ROUNDS:
            self.signal(signal.SIGKILL)


def _keep(workers: list[_Worker], command: list[str], listener: int, pause: float) -> NoReturn:
    count, has_served = len(workers), False
    while True:
        time.sleep(pause)
        for worker in list(workers):
            worker.check()
            has_served |= worker.has_served
            if worker.has_ended():
                was_killed = (worker.status or 0) < 0
                if not (has_served or was_killed):
                    sys.exit(1)  # the site cannot start at all, and the worker has said why
                log.warning("Worker %d ended with status %d.", worker.pid, worker.status)
                workers.remove(worker)
                worker.line.close()
        try:
            while len(workers) < count:
                workers.append(_Worker.start(command, listener))
        except OSError as error:
            log.error("A worker could not start. %s", error.strerror)


def _stop(workers: list[_Worker]) -> None:
    """A second Ctrl+C cuts it short."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    deadline = time.monotonic() + _PATIENCE
    try:
        for worker in workers:
            worker.signal(signal.SIGTERM)
        while time.monotonic() < deadline and not all(each.has_ended() for each in workers):
            time.sleep(0.02)
    finally:
        for worker in workers:
            worker.signal(signal.SIGKILL)


def _main() -> None:
    logging.Formatter.converter = time.gmtime
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s",
        datefmt="%Y-%m-%dT%H:%M:%SZ",
    )
    listener, first, replacement, pause = json.loads(os.environ.pop(_PLAN))
    workers = [_Worker(pid, socket.socket(fileno=line)) for pid, line in first]
    for stop in _STOPS:
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        try:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
            _keep(workers, replacement, listener, pause)
        finally:
            os.close(listener)
            _stop(workers)


if __name__ == "__main__":
    _main()
