import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from handrail_lab.chromium import LAUNCH_ARGS, find_chromium
from support.browsing import Tab
from support.postgres import Cluster
from support.sites import InProcess, Live

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def postgres():
    with Cluster(durable=False) as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """A new, empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'site.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def demo(database_url):
    """The demo in this process, on each kind of database. Its invariants are checked after."""
    with InProcess(database_url) as site:
        yield site
        assert site.problems() == []


@pytest.fixture
def live(tmp_path):
    """The demo on a port, on SQLite."""
    with Live(tmp_path / "live.db") as site:
        yield site
        assert site.problems() == []


@pytest.fixture
def live_by_route(tmp_path):
    """The same, with each page offering only its own tools."""
    with Live(tmp_path / "live.db", catalog="route") as site:
        yield site
        assert site.problems() == []


# Not for the session: Playwright's loop would stop other modules from running their own.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=LAUNCH_ARGS)


@pytest.fixture
def new_tab(browser):
    """Opens a tab in a new profile. Keywords are Playwright's options for a context."""
    tabs = []

    def open_tab(**options):
        context = browser.new_context(**{"locale": "en-US"} | options)
        context.set_default_timeout(20_000)
        tabs.append(Tab(context.new_page()))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
