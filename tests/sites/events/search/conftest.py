import pytest
from sqlalchemy import create_engine

from handrail_sites.events.tables import MIGRATIONS


@pytest.fixture
def engine(database_url):
    engine = create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as db:
        MIGRATIONS.apply(db)
    yield engine
    engine.dispose()


@pytest.fixture
def db(engine):
    with engine.begin() as connection:
        yield connection
