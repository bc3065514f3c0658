"""Keep several worker processes running, and take them along when this one ends.

uvicorn's own supervisor leaves its workers behind when it is killed, and can spend a whole
health-check time-out on one that has just died.
"""

import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

log = logging.getLogger("handrail")

Work = Callable[[list[socket.socket]], None]

# In seconds.
_PAUSE = 1  # before a worker is replaced, so that one that cannot start does not spin
_PATIENCE = 30  # at shutdown, after which a worker is killed


def supervise(work: Work, listener: socket.socket, count: int) -> None:
    """Until `KeyboardInterrupt`. Each worker calls `work`, which must stop on SIGTERM."""
    spawn = multiprocessing.get_context("spawn")
    workers: list[BaseProcess] = []
    try:
        while True:
            while len(workers) < count:
                worker = spawn.Process(target=_work, args=(work, listener))
                worker.start()
                workers.append(worker)
            wait([worker.sentinel for worker in workers])
            time.sleep(_PAUSE)
            for ended in [each for each in workers if not each.is_alive()]:
                log.warning("Worker %d ended with status %d.", ended.pid, ended.exitcode)
                workers.remove(ended)
    finally:
        listener.close()
        _stop(workers)


def _stop(workers: list[BaseProcess]) -> None:
    deadline = time.monotonic() + _PATIENCE
    try:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


def _work(work: Work, listener: socket.socket) -> None:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        work([listener])


def _stop_with_parent() -> None:
    """A worker that outlived a killed parent would hold the port against the next start."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
