import pytest

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.tables import MIGRATIONS


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    database = Database(tmp_path_factory.mktemp("importing") / "site.db")
    database.migrate(MIGRATIONS)
    yield database
    database.close()


@pytest.fixture
def db(migrated):
    with migrated.transaction() as connection:
        yield connection
        connection.rollback()
