import pytest

from support.mail import MailServer
from support.sites import InProcess


@pytest.fixture
def site(tmp_path):
    """The demo on SQLite alone, for rules in which the database has no say."""
    with InProcess(tmp_path / "site.db") as site:
        yield site
        assert site.problems() == []


@pytest.fixture
def smtp():
    with MailServer() as server:
        yield server
