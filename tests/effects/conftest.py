import pytest

from handrail.hosts.effects import driver
from support.hosts.running import site_engine


@pytest.fixture
def url(tmp_path):
    """A SQLite database with the site's own tables and people."""
    engine = site_engine(f"sqlite:///{tmp_path / 'site.db'}")
    engine.dispose()
    return engine.url


@pytest.fixture
def impatient(monkeypatch):
    """A request hardly waits for its first try, and the database is often asked what is due."""
    monkeypatch.setattr(driver, "_QUICK", 0.05)
    monkeypatch.setattr(driver, "_IDLE", 0)
