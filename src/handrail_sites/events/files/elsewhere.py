"""Long work in a process of its own, at a low priority.

In a thread it would hold the GIL against every visitor's request, and leave the worker larger.
The process only reads, so it may be ended at any moment. It ends when its worker does.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import closing, redirect_stdout, suppress
from typing import TypeVar

from sqlalchemy import Connection, Engine

from handrail.ledgers.sqlalchemy import Database

T = TypeVar("T")

_NICENESS = 10

_running: dict["subprocess.Popen[bytes]", Engine] = {}


class Unfinished(Exception):
    """The process failed, or was killed."""


def read_elsewhere(engine: Engine, work: Callable[[Connection], T]) -> T:
    """Wait for `work`, which reads what is committed to that database. It must pickle."""
    location = engine.url.render_as_string(hide_password=False)
    # By the pipe, since anyone can list a command's arguments.
    task = pickle.dumps((location, pickle.dumps(work)))
    command = [sys.executable, "-P", "-m", __name__]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin and process.stdout
    _running[process] = engine
    try:
        with suppress(BrokenPipeError), process:
            process.stdin.write(task)
            process.stdin.flush()
            answer = process.stdout.read()
            process.wait()  # before its input is closed, which it would take for our end
    finally:
        del _running[process]
    if process.wait() != 0:
        raise Unfinished(f"status {process.returncode}")
    outcome: T = pickle.loads(answer)
    return outcome


def stop_reading(engine: Engine) -> None:
    """At shutdown, which would otherwise wait for work that nobody wants any more."""
    for process, reads in _running.copy().items():
        if reads is engine:
            process.kill()


def _main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C reaches this process too
    if sys.platform != "win32":
        os.nice(_NICENESS)
    gc.set_threshold(50_000)  # or the collector keeps sweeping rows that are all still needed
    location, work = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_worker, daemon=True).start()
    with (
        redirect_stdout(sys.stderr),
        closing(Database(location)) as database,
        database.transaction(writes=False) as db,
    ):
        outcome = pickle.loads(work)(db)
    pickle.dump(outcome, sys.stdout.buffer)


def _end_with_worker() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    try:
        _main()
    except Exception as error:
        # As in the server's log, with no message: that may quote what someone wrote.
        traceback.print_tb(error.__traceback__)
        sys.exit(type(error).__name__)
