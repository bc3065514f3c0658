import pytest

from support.shop import sign_in
from support.sites import Live


@pytest.fixture
def shop(tmp_path):
    """Its calls wait five minutes, so only the test ends a wait."""
    with Live(tmp_path / "shop.db", wait=300) as site:
        yield site
        assert site.problems() == []


@pytest.fixture
def buyer(shop, tab):
    """A tab that is signed in, with a clock that the test can move on."""
    tab.page.clock.install()
    return sign_in(shop, tab)
