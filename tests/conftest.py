import asyncio
import gc

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from handrail_lab.chromium import find_chromium
from support.browsing import Tab
from support.chromium import FLAGS, prefer_headless_shell
from support.postgres import Cluster
from support.sites import InProcess, Live, furnish

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=20_000)
prefer_headless_shell()
# The imports leave millions of objects, and by default the collector would keep sweeping them.
gc.set_threshold(50_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for mark in item.iter_markers("soak_if"):
            case = item.callspec.params if hasattr(item, "callspec") else {}
            if mark.kwargs.items() <= case.items():
                item.add_marker("soak")
    # The longest file starts first, so that no worker is left alone with it at the end.
    items.sort(key=lambda item: item.path.name != "test_package.py")


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def postgres():
    with Cluster(durable=False) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def demo_template(postgres):
    """The name of a PostgreSQL database that holds the demo."""
    url = postgres.new_database()
    furnish(url, demo=True)
    return url.rpartition("/")[2]


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """A new, empty database of each kind. For `demo` it may be furnished already."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'site.db'}"
    postgres = request.getfixturevalue("postgres")
    if "demo" in request.fixturenames:
        return postgres.new_database(f"TEMPLATE {request.getfixturevalue('demo_template')}")
    return postgres.new_database()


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


@pytest.fixture(scope="session")
def chromium_and_loop():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        loop = asyncio.get_running_loop()
        yield chromium, loop
        asyncio._set_running_loop(loop)


@pytest.fixture(scope="module")
def browser(chromium_and_loop):
    """One Chromium serves all modules.

    Playwright leaves its loop marked as running, which would stop the next module from running
    its own. So the mark is set only while a module has the browser.
    """
    chromium, loop = chromium_and_loop
    asyncio._set_running_loop(loop)
    yield chromium
    asyncio._set_running_loop(None)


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
