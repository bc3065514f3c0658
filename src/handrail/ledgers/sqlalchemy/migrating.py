"""Bring tables up to date with Alembic, once however many processes start together."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, column, inspect, select, table

from handrail.core.errors import SetupError
from handrail.ledgers.sqlalchemy.ledger import lock

_ENVIRONMENT = Path(__file__).parent / "migrations"


class Migrations(NamedTuple):
    """A folder of Alembic revisions, each named `<revision>_<words>.py` and sorting in order.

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
        known = sorted(path.name.partition("_")[0] for path in self.folder.glob("[!_]*.py"))
        current = self.current(db)
        if current is not None and current not in known:
            raise SetupError(
                f"The database's {self.name} tables are at revision {current}, which a newer "
                "release made. Upgrade Handrail, or restore a backup."
            )
        return current == known[-1]

    def apply(self, db: Connection) -> None:
        """Upgrade inside the caller's transaction."""
        lock(db, "migrations")
        if self.is_applied(db):
            return
        # Alembic is large, and most starts have no need of it.
        from alembic import command
        from alembic.config import Config

        attributes = {"connection": db, "version_table": f"{self.name}_version"}
        config = Config(attributes=attributes)
        config.set_main_option("path_separator", "newline")
        for option, path in ("script_location", _ENVIRONMENT), ("version_locations", self.folder):
            config.set_main_option(option, str(path).replace("%", "%%"))
        command.upgrade(config, "head")


LEDGER = Migrations("handrail", _ENVIRONMENT / "versions")
