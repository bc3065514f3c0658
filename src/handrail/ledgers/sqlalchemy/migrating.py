"""Bring tables up to date with Alembic, once however many processes start together.

Alembic is slow to import and most starts have no need of it, so it is imported where it is used.
"""

import ast
import threading
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, column, inspect, select, table

from handrail.core.errors import SetupError
from handrail.ledgers.sqlalchemy.ledger import lock

_ENVIRONMENT = Path(__file__).parent / "migrations"
# In some releases of Python, two threads that parse at once get a SystemError.
_PARSING = threading.Lock()


class Migrations(NamedTuple):
    """A folder of Alembic revisions that has one head.

    The current revision is kept in the table `<name>_version`, apart from any other history.
    """

    name: str
    folder: Path

    def current(self, db: Connection) -> str | None:
        """The revision that the database is at, or None if it has none of these tables."""
        if not inspect(db).has_table(f"{self.name}_version"):
            return None
        versions = table(f"{self.name}_version", column("version_num"))
        revision: str | None = db.scalar(select(versions))
        return revision

    def is_applied(self, db: Connection) -> bool:
        """A glance at the files settles the usual start. Anything else is for Alembic to say."""
        current = self.current(db)
        if _heads_at_a_glance(self.folder) == {current}:
            return True
        from alembic.script import ScriptDirectory

        history = ScriptDirectory(str(_ENVIRONMENT), version_locations=[str(self.folder)])
        heads = sorted(history.get_heads())
        if not heads:
            raise SetupError(f"There are no Alembic revisions in {self.folder}.")
        if len(heads) > 1:
            raise SetupError(
                f"The revisions in {self.folder} have several heads: {', '.join(heads)}. "
                "Join them with: alembic merge heads"
            )
        known = {script.revision for script in history.walk_revisions()}
        if current is not None and current not in known:
            raise SetupError(
                f"The database's {self.name} tables are at revision {current}, which a newer "
                "release made. Upgrade Handrail, or restore a backup."
            )
        return current == heads[0]

    def apply(self, db: Connection) -> None:
        """Upgrade inside the caller's transaction. The lock makes those who waited find it done."""
        lock(db, "migrations")
        if self.is_applied(db):
            return
        from alembic import command
        from alembic.config import Config

        attributes = {"connection": db, "version_table": f"{self.name}_version"}
        config = Config(attributes=attributes)
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_path_separator", "newline")  # its name before Alembic 1.16
        for option, path in ("script_location", _ENVIRONMENT), ("version_locations", self.folder):
            config.set_main_option(option, str(path).replace("%", "%%"))
        command.upgrade(config, "head")


LEDGER = Migrations("handrail", _ENVIRONMENT / "versions")


def _heads_at_a_glance(folder: Path) -> set[str]:
    """The revisions that no other follows, or none if a file does not spell its IDs out."""
    revisions: set[str] = set()
    followed: set[str | None] = set()
    for path in folder.glob("*.py"):
        if path.name == "__init__.py":
            continue
        try:
            assigned = _assignments(path)
            revisions.add(ast.literal_eval(assigned["revision"]))
            earlier = ast.literal_eval(assigned["down_revision"])
        except (KeyError, OSError, ValueError):
            return set()
        followed.update(earlier if isinstance(earlier, tuple | list) else [earlier])
    return revisions - followed


def _assignments(path: Path) -> dict[str, Any]:
    assigned: dict[str, Any] = {}
    with _PARSING:
        module = ast.parse(path.read_bytes(), path)
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                assigned[name] = value
    return assigned
