from importlib import import_module

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import create_engine


@pytest.fixture
def engine(database_url):
    """A database that holds the index's tables and no others."""
    engine = create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as db, Operations.context(MigrationContext.configure(db)):
        import_module("handrail.sites.events.migrations.versions.0002_search").upgrade()
    yield engine
    engine.dispose()


@pytest.fixture
def db(engine):
    with engine.begin() as connection:
        yield connection
