"""Long work in a process of its own, at a low priority.

In a thread it would hold the GIL against every visitor's request, and leave the worker larger.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, redirect_stdout
from typing import TypeVar

from sqlalchemy import Connection, Engine

from handrail.ledgers.sqlalchemy import Database

T = TypeVar("T")

_NICENESS = 10


def read_elsewhere(engine: Engine, work: Callable[[Connection], T]) -> T:
    """Wait for `work`, which reads what is committed to that database. It must pickle."""
    location = engine.url.render_as_string(hide_password=False)
    # By the pipe, since anyone can list a command's arguments.
    task = pickle.dumps((location, pickle.dumps(work)))
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=task, stdout=subprocess.PIPE, check=True)
    outcome: T = pickle.loads(done.stdout)
    return outcome


def _main() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    gc.set_threshold(50_000)  # or the collector keeps sweeping rows that are all still needed
    location, work = pickle.load(sys.stdin.buffer)
    with (
        redirect_stdout(sys.stderr),
        closing(Database(location)) as database,
        database.transaction(writes=False) as db,
    ):
        outcome = pickle.loads(work)(db)
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
