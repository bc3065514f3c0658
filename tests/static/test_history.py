"""A list whose address holds its search: where a read takes it, and Back and Forward after that."""

from urllib.parse import urlencode

import httpx
import pytest
from jinja2 import Template
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import FileResponse, HTMLResponse
from starlette.routing import Route

from handrail import Input, Settings, Site, Summary, Update, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client
from support.manual import ROOT, blocks
from support.ports import free_port
from support.sites import eventually, serving

LIBRARIES = {
    "htmx": "htmx.org/dist/htmx.min.js",
    "turbo": "@hotwired/turbo/dist/turbo.es2017-umd.js",
}
SHELF = []

site = Site(catalog=["search_by_home", "search_by_view", "list_all", "shelve", "prepare_delete"])


class Search(Input):
    q: str


class Book(Input):
    book_id: int


@site.read(home=lambda call, given: "/books?" + urlencode({"q": given.q.split()}, doseq=True))
def search_by_home(call, given: Search):
    """Search, and show the page of results."""


@site.read(home="/books")
def search_by_view(call, given: Search):
    """Search, and show the results in place."""


@search_by_view.view
def show_results(call, given, _):
    return Update({"results": f"{given.q} 1"}, params={"q": given.q, "page": None})


@site.read(home="/books")
def list_all(call):
    """Show every book."""


@site.write(home="/books")
def shelve(call):
    """Put a book on the shelf."""
    SHELF.append("book")


@site.consequential()
def prepare_delete(call, book: Book):
    """Prepare to delete a book."""
    return Summary("Delete it?", {"Book": book.book_id})


@prepare_delete.commit
def delete(call, book):
    SHELF.append("gap")
    return {"deleted": book.book_id}


def page(call, request):
    """The cookie says which library the site has."""
    ui, library, query = Widgets(call), request.cookies.get("library"), request.query_params
    scripts = ""
    if library:
        manual = blocks("docs/browsers.md", "Pages that navigate")
        (documented,) = (block.code for block in manual if f'"{library}:' in block.code)
        scripts = f'<script src="/{library}.js"></script><script>{documented}</script>'
    words = " ".join(query.getlist("q"))
    content = f"""<input name="q" value="{words}"><input name="note">
        <p data-handrail-region="results">{words or "all"} {query.get("page", 1)}</p>
        <p data-handrail-region="shelf">{len(SHELF)}</p>"""
    if request.url.path == "/bulk":
        (rows,) = blocks("docs/views.md", "A form inside")
        books = [{"id": 7, "title": "Emma"}, {"id": 8, "title": "Persuasion"}]
        content = Template(rows.code).render(ui=ui, prepare_delete=prepare_delete, books=books)
    html = f"""<!doctype html><html><head><title>Books</title><link rel="icon" href="data:,">
        {scripts}</head><body hx-boost:inherited="true"><h1>{request.url.path}</h1>{content}
        <a href="/edit">Edit</a> <a href="/books">Books</a>{ui.offer(*site.actions.values())}"""
    return HTMLResponse(html, headers={"content-security-policy": ""})


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    port, database = free_port(), Database(tmp_path_factory.mktemp("history") / "site.db")
    host = Host(site, database, settings=Settings(rate_limit=False))
    scripts = [
        Route(f"/{name}.js", FileResponse(ROOT / "node_modules" / path))
        for name, path in LIBRARIES.items()
    ]
    with serving(Starlette(routes=[*host.routes, *scripts, host.page("/{name}", page)]), port):
        yield f"http://localhost:{port}"
    database.close()


def open_with(library, tab, url):
    tab.page.context.add_cookies([{"name": "library", "value": library, "url": url}])
    # Like a component that empties itself for the snapshot, since Turbo is about to replace it.
    tab.page.add_init_script(
        """document.addEventListener("turbo:before-cache", () => {
            const heading = document.querySelector("h1");
            setTimeout(() => heading.isConnected && heading.remove(), 100);
        })"""
    )
    tab.open(url).page.evaluate("window.sameDocument = true")
    return tab.page


def results(tab):
    return tab.page.locator("[data-handrail-region=results]")


def shows(tab, words):
    expect(results(tab)).to_have_text(f"{words or 'all'} 1")
    assert tab.page.evaluate("location.search") == (words and f"?q={words}")


def follow(tab, link, path):
    tab.page.get_by_role("link", name=link).click()
    expect(tab.page.locator("h1")).to_have_text(path)


@pytest.mark.parametrize("tool", ["search_by_home", "search_by_view"])
@pytest.mark.parametrize("library", LIBRARIES)
def test_back_and_forward_show_each_entry_as_its_address_says(url, tab, library, tool):
    page = open_with(library, tab, f"{url}/books")
    page.fill("[name=note]", "half typed")
    assert tab.call(tool, {"q": "emma"})["uiUpdated"]
    page.go_back()
    shows(tab, "")
    expect(page.locator("[name=note]")).to_have_value("half typed")
    page.go_forward()
    shows(tab, "emma")

    follow(tab, "Edit", "/edit")
    page.go_back()
    shows(tab, "emma")
    expect(page.locator("h1")).to_have_text("/books")
    page.go_back()
    shows(tab, "")
    expect(page.locator("[name=q]")).to_have_value("")
    assert tab.call(tool, {"q": "anne"})["uiUpdated"]
    assert page.evaluate("window.sameDocument")


@pytest.mark.parametrize("tool", ["search_by_home", "search_by_view"])
@pytest.mark.parametrize("library", LIBRARIES)
def test_a_link_from_the_agents_results_leaves_them_under_their_own_address(
    url, tab, library, tool
):
    page = open_with(library, tab, f"{url}/books")
    tab.call(tool, {"q": "emma"})
    follow(tab, "Edit", "/edit")
    page.evaluate("history.go(-2)")
    expect(page.locator("h1")).to_have_text("/books")
    shows(tab, "")

    tab.call(tool, {"q": "anne"})
    page.get_by_role("link", name="Books").click()
    shows(tab, "")
    page.go_back()
    shows(tab, "anne")
    assert page.evaluate("window.sameDocument")


def test_htmx_does_not_restore_an_entry_beside_the_runtime(url, tab):
    page = open_with("htmx", tab, f"{url}/edit")
    follow(tab, "Books", "/books")
    page.fill("[name=note]", "half typed")
    tab.call("search_by_home", {"q": "emma"})
    page.evaluate("addEventListener('htmx:before:history:restore', () => window.byHtmx = true)")
    page.go_back()
    expect(page.locator("[name=note]")).to_have_value("half typed")
    assert not page.evaluate("window.byHtmx")


@pytest.mark.parametrize("tool", ["shelve", "prepare_delete"])
def test_turbo_shows_no_snapshot_from_before_a_change(url, tab, tool):
    page = open_with("turbo", tab, f"{url}/edit")
    follow(tab, "Books", "/books")
    tab.call(tool, {"book_id": 1} if tool == "prepare_delete" else {})
    if tool == "prepare_delete":
        tab.decide("confirm")
        expect(tab.dialog).to_have_count(0)
    page.go_back()
    expect(page.locator("h1")).to_have_text("/edit")
    assert page.inner_text("[data-handrail-region=shelf]") == str(len(SHELF))


MOVES = [
    ("/books?q=emma&page=2", "search_by_home", {"q": "emma"}, "/books?q=emma"),
    ("/books?q=emma", "list_all", {}, "/books"),
    ("/books?q=b&q=a", "search_by_home", {"q": "a b"}, "/books?q=b&q=a"),
    ("/books?q=b", "search_by_home", {"q": "a b"}, "/books?q=a&q=b"),
    ("/books?lang=en&q=emma", "search_by_view", {"q": "emma"}, "/books?lang=en&q=emma"),
    ("/books?lang=en", "shelve", {}, "/books?lang=en"),
]


def test_other_parameters_stay_unless_only_the_home_can_show_a_read(url, tab):
    for start, tool, given, end in MOVES:
        assert tab.open(url + start).call(tool, given)["uiUpdated"]
        assert tab.page.url == url + end
        assert results(tab).inner_text().endswith(" 1")


@pytest.mark.parametrize(("start", "tool", "given", "end"), MOVES)
def test_the_test_client_moves_as_the_browser_does(url, start, tool, given, end):
    with httpx.Client(base_url=url, trust_env=False) as http:
        client = Client(http)
        client.open(start)
        assert client.call(tool, given)["ok"]
    assert client.path == end


def test_back_from_a_home_returns_to_the_page_of_the_list_that_was_left(url, tab):
    tab.open(f"{url}/books?q=emma").call("list_all")
    tab.page.go_back()
    shows(tab, "emma")
    expect(tab.page.locator("[name=q]")).to_have_value("emma")


def test_a_read_that_cannot_leave_another_page_of_its_list_is_not_on_screen(url, tab):
    tab.open(f"{url}/books?q=emma&page=2").page.route("**/books?q=emma", lambda to: to.abort())
    assert tab.call("search_by_home", {"q": "emma"})["uiUpdated"] is False


def test_a_button_in_another_form_sends_the_handrail_form_that_it_names(url, tab):
    eventually(tab.open(f"{url}/bulk").tools)
    tab.page.get_by_role("button", name="Delete Persuasion").click()
    assert tab.decide("confirm")["data"] == {"deleted": 8}


def test_a_read_changes_the_history_once_when_its_entry_is_marked_already(url, tab):
    page = open_with("htmx", tab, f"{url}/books")
    tab.call("search_by_view", {"q": "emma"})
    page.evaluate(
        """() => {
            window.changes = [];
            navigation.addEventListener("navigate", (event) => changes.push(event.navigationType));
        }"""
    )
    assert tab.call("search_by_view", {"q": "anne"})["uiUpdated"]
    assert page.evaluate("changes") == ["push"]
    page.go_back()
    shows(tab, "emma")
