import pytest

from support.hosts.running import site_engine


@pytest.fixture
def url(tmp_path):
    """A SQLite database with the site's own tables and people."""
    engine = site_engine(f"sqlite:///{tmp_path / 'site.db'}")
    engine.dispose()
    return engine.url
