import pytest

from support.kiosk import Kiosk


@pytest.fixture
def kiosk(tmp_path):
    """Its calls wait five minutes, and its summaries hold for ten."""
    with Kiosk(tmp_path / "kiosk.db", wait=300).running() as site:
        yield site
