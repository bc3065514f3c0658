"""The last plan of each long upload, in a file that goes when the upload does.

On SQLite the summary and the import hold the write lock, so they cannot wait for a plan, and may
be on another worker than the preview. The file therefore lies beside the database. On PostgreSQL
they can wait, so each worker keeps its own.

A plan is a pickle, and others may be able to write where it lies. So its first line is the site's
signature of the rest and of the task, and a file without the right one counts as no plan.
"""

import os
import pickle
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from sqlalchemy import Engine, select

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.organiser.importing.previews import ImportPreview, Task
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import uploads


def find(call: EventsCall, task: Task) -> ImportPreview | None:
    try:
        signature, _, pickled = _path(call, task).read_bytes().partition(b"\n")
    except FileNotFoundError:
        return None
    if call.unsign("plan", signature.decode("ascii", "ignore")) != _digest(task, pickled):
        return None
    preview: ImportPreview = pickle.loads(pickled)
    return preview


def keep(call: EventsCall, task: Task, preview: ImportPreview) -> None:
    path, pickled = _path(call, task), pickle.dumps(preview)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, prefix=f"{task.file.id}.", delete=False) as file:
        file.write(f"{call.sign('plan', _digest(task, pickled))}\n".encode())
        file.write(pickled)
    os.replace(file.name, path)


def remove_unneeded(database: Database) -> None:
    if database.engine.name != "sqlite" and not _own_folder.cache_info().currsize:
        return  # or every worker would make a folder, and a killed one leave it behind
    paths = list(_folder(database.engine).glob("*"))
    if not paths:
        return
    with database.transaction(writes=False) as db:
        kept = set(db.scalars(select(uploads.c.id)))
    for path in paths:
        if path.name.partition(".")[0] not in kept:
            path.unlink(missing_ok=True)


def _digest(task: Task, pickled: bytes) -> str:
    # Another release may pickle a plan otherwise.
    return sha256(repr((version("handrail"), task, sha256(pickled).digest())).encode()).hexdigest()


def _path(call: EventsCall, task: Task) -> Path:
    return _folder(call.db.engine) / f"{task.file.id}.plan"


def _folder(engine: Engine) -> Path:
    if engine.name == "sqlite":
        return Path(f"{engine.url.database}-plans")
    return Path(_own_folder().name)


@cache
def _own_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="handrail-plans-")
