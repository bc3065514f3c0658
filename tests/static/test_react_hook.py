"""The React hook, with the options that the manual gives it."""

import re
from pathlib import Path

import pytest

from support.manual import ROOT, blocks, run
from support.single_page import TEA, Api
from support.sites import eventually


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hook")
    (snippet,) = blocks("docs/single-page-apps.md", "React")
    options = re.findall(r"^  (?:isLoading|onUnauthorized):.*", snippet.code, re.MULTILINE)
    source = Path(__file__).with_name("suspending_app.js").read_text()
    (folder / "app.js").write_text(source.replace("/* from the manual */", "\n".join(options)))
    (folder / "node_modules").mkdir()
    (folder / "node_modules/handrail").symlink_to(ROOT / "src/handrail/static")
    for name in ("react", "react-dom"):
        (folder / "node_modules" / name).symlink_to(ROOT / "node_modules" / name)
    run(f"{ROOT}/node_modules/.bin/rolldown app.js --format iife --file bundle.js", folder)
    return folder / "bundle.js"


@pytest.fixture
def app(tmp_path, tab, bundle):
    with Api(tmp_path).running() as api:
        tab.page.clock.install()
        tab.open(api.url).page.evaluate("localStorage.token = 'ada-1'")
        tab.page.add_script_tag(path=bundle)
        eventually(tab.tools)
        yield tab


@pytest.mark.parametrize("tool", ["find", "pin"])
def test_an_outcome_is_on_screen_only_once_the_placeholder_has_gone(app, tool):
    if tool == "pin":
        app.start_call("find", TEA)
        app.page.wait_for_function("window.told && delete window.told")
    call = app.start_call(tool, TEA)
    seen = call.evaluate_handle(
        "call => ({result: call.result.then(() => [document.querySelector('main').innerText])})"
    )
    app.page.wait_for_function("window.told")
    app.page.clock.run_for(200)
    app.page.evaluate("arrive('Tea')")
    assert (app.finish_call(call)["uiUpdated"], app.finish_call(seen)) == (True, ["Tea"])


def test_a_placeholder_that_never_goes_does_not_hang_the_call(app):
    call = app.start_call("find", TEA)
    app.page.wait_for_function("window.told")
    app.page.clock.fast_forward(8_000)
    result = app.finish_call(call)
    assert (result["ok"], result["uiUpdated"]) == (True, False)


@pytest.mark.parametrize("asking", ["the catalog", "a tool"])
def test_the_token_of_someone_who_signed_in_in_another_tab_is_kept(app, asking):
    if asking == "a tool":
        app.page.evaluate("localStorage.token = 'bob-1'")
    else:
        # The catalog is fetched again after this write, and by then the token is another's.
        def sign_in_meanwhile(route):
            response = route.fetch()
            app.page.evaluate("localStorage.token = 'bob-1'")
            route.fulfill(response=response)

        app.page.route("**/tools/pin?*", sign_in_meanwhile)
    with app.page.expect_event("load"):
        app.start_call("pin", TEA)
    assert app.page.evaluate("localStorage.token") == "bob-1"


def test_a_token_that_the_server_refuses_is_erased(app):
    app.page.evaluate("localStorage.token = 'bad'")
    assert app.call("look")["reason"] == "SIGN_IN_REQUIRED"
    assert app.page.evaluate("localStorage.token") is None
