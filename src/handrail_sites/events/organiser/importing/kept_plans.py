"""The last plan of each long upload, in a file that goes when the upload does.

On SQLite the summary and the import hold the write lock, so they cannot wait for a plan, and may
be on another worker than the preview. The file therefore lies beside the database. On PostgreSQL
they can wait, so each worker keeps its own.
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
from handrail_sites.events.tables import uploads


def find(engine: Engine, task: Task) -> ImportPreview | None:
    try:
        preview: ImportPreview = pickle.loads(_path(engine, task).read_bytes())
    except FileNotFoundError:
        return None
    return preview


def keep(engine: Engine, task: Task, preview: ImportPreview) -> None:
    path = _path(engine, task)
    for earlier in path.parent.glob(f"{task.file.id}.*.plan"):
        earlier.unlink(missing_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, prefix=f"{task.file.id}.", delete=False) as file:
        pickle.dump(preview, file)
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave half a plan under its name
    os.replace(file.name, path)


def remove_unneeded(database: Database) -> None:
    paths = list(_folder(database.engine).glob("*"))
    if not paths:
        return
    with database.transaction(writes=False) as db:
        kept = set(db.scalars(select(uploads.c.id)))
    for path in paths:
        if path.name.partition(".")[0] not in kept:
            path.unlink(missing_ok=True)


def _path(engine: Engine, task: Task) -> Path:
    # Another release may pickle a plan otherwise.
    digest = sha256(repr((version("handrail"), task)).encode()).hexdigest()[:32]
    return _folder(engine) / f"{task.file.id}.{digest}.plan"


def _folder(engine: Engine) -> Path:
    if engine.name == "sqlite":
        return Path(f"{engine.url.database}-plans")
    return Path(_own_folder().name)


@cache
def _own_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="handrail-plans-")
