"""The React example, with the runtime installed by path, on an API at another origin."""

import contextlib
import json
import shutil
import tarfile
from unittest import mock

import pytest
from playwright.sync_api import expect

from support.manual import ROOT, run, started
from support.ports import free_port
from support.sites import eventually

EXAMPLE = ROOT / "examples/react_tasks"
EVERYWHERE = {"list_tasks", "add_task", "clear_finished"}


def copy_with_packages(folder):
    """As `npm install` would leave it, but for Handrail, from the packages that we have."""
    left_by_a_run = shutil.ignore_patterns("*.db", "node_modules", "dist")
    shutil.copytree(EXAMPLE, folder, ignore=left_by_a_run, dirs_exist_ok=True)
    (folder / "node_modules").mkdir()
    for name in (".bin", "@types", "react", "react-dom", "typescript", "vite"):
        (folder / "node_modules" / name).symlink_to(ROOT / "node_modules" / name)
    return run("python -m handrail.static", folder).stdout.strip()


@contextlib.contextmanager
def api_for(port, folder):
    origins = {"HANDRAIL_ALLOWED_ORIGINS": f"http://localhost:{port}"}
    with started("uvicorn tasks.main:app --port 8000", folder, **origins) as url:
        yield url


@contextlib.contextmanager
def vite(command, port, folder, **environment):
    """On the port that the API has been told to allow."""
    line = f"node_modules/.bin/vite {command} --strictPort --port 8000"
    with contextlib.ExitStack() as running:
        with mock.patch("support.manual.free_port", return_value=port):
            url = running.enter_context(started(line, folder, **environment))
        yield url


@pytest.fixture(scope="module")
def developed(tmp_path_factory):
    """Under StrictMode, with a link to a folder that has no React above it, as site-packages."""
    folder, port = tmp_path_factory.mktemp("developed"), free_port()
    installed = tmp_path_factory.mktemp("site-packages") / "static"
    shutil.copytree(copy_with_packages(folder), installed)
    (folder / "node_modules/handrail").symlink_to(installed)
    with api_for(port, folder) as api, vite("dev", port, folder, VITE_API_URL=api) as url:
        yield url


def press(tab, name):
    tab.page.get_by_role("button", name=name, exact=True).click()


def offers(tab, names):
    eventually(lambda: set(tab.tools()) == names)


def listed(tab):
    """At this moment, with no waiting."""
    return tab.page.locator("li").evaluate_all("all => all.map(li => li.firstChild.data)")


def sign_in(tab, url):
    press(tab.open(url), "Start a trial")
    offers(tab, EVERYWHERE | {"finish_task"})


def add_finished(tab, title):
    task = tab.call("add_task", {"title": title})
    assert tab.call("finish_task", {"task_id": task["data"]["id"]})["uiUpdated"]


def does_the_errand(tab, url):
    sign_in(tab, url)
    added = tab.call("add_task", {"title": "<b>Sow</b> beans"})
    assert (added["uiUpdated"], listed(tab)) == (True, ["<b>Sow</b> beans"])
    assert tab.call("finish_task", {"task_id": added["data"]["id"]})["uiUpdated"]
    assert listed(tab) == []

    clearing = tab.start_call("clear_finished")
    expect(tab.dialog).to_contain_text("<b>Sow</b> beans")
    assert tab.page.url == f"{url}/finished"
    assert set(tab.tools()) == EVERYWHERE
    expect(tab.page.get_by_role("button", name="Not now")).to_be_focused()
    press(tab, "Delete")
    done = tab.finish_call(clearing)
    assert (done["data"], done["uiUpdated"], listed(tab)) == ({"deleted": 1}, True, [])
    expect(tab.dialog).to_have_count(0)
    expect(tab.page.get_by_role("status")).to_have_text("The finished tasks are deleted.")

    assert tab.call("add_task", {"title": "Water"})["uiUpdated"]
    assert (listed(tab), "finish_task" in tab.tools()) == (["Water"], True)
    press(tab, "Sign out")
    offers(tab, set())


def test_an_agent_does_the_errand_on_the_development_server(developed, tab):
    does_the_errand(tab, developed)
    assert tab.posted().count("tools/add_task") == 2


def test_a_call_returns_only_once_react_has_rendered_its_outcome(developed, tab):
    sign_in(tab, developed)
    tab.page.get_by_role("link", name="Finished").click()
    offers(tab, EVERYWHERE)
    # React schedules its rendering through a message port.
    tab.page.evaluate(
        """() => {
            const post = MessagePort.prototype.postMessage;
            MessagePort.prototype.postMessage = function (message) {
                setTimeout(() => post.call(this, message), 300);
            };
        }"""
    )
    assert tab.call("add_task", {"title": "Water"})["uiUpdated"]
    assert (listed(tab), "finish_task" in tab.tools()) == (["Water"], True)


def test_the_packed_runtime_passes_strict_typescript_and_works_when_built(tmp_path, tab):
    port = free_port()
    run(f"npm pack --silent {copy_with_packages(tmp_path)}", tmp_path)
    with tarfile.open(next(tmp_path.glob("handrail-*.tgz"))) as archive:
        archive.extractall(tmp_path / "node_modules", filter="data")
    (tmp_path / "node_modules/package").rename(tmp_path / "node_modules/handrail")
    with api_for(port, tmp_path) as api:
        run("npm run build", tmp_path, VITE_API_URL=api)
        with vite("preview", port, tmp_path) as url:
            does_the_errand(tab, url)
    accent = "getComputedStyle(document.body).getPropertyValue('--handrail-accent')"
    assert tab.page.evaluate(f"CSS.supports('color', {accent})")


def test_the_persons_own_button_opens_the_summary_and_escape_declines(developed, tab):
    sign_in(tab, developed)
    add_finished(tab, "Weed")
    tab.page.get_by_role("link", name="Finished").click()
    press(tab, "Delete all")
    expect(tab.dialog).to_contain_text("Weed")
    assert tab.accessibility_problems() == []
    with tab.page.expect_response("**/confirmations") as answered:
        tab.page.keyboard.press("Escape")
    assert answered.value.json()["result"]["reason"] == "DECLINED_BY_USER"
    expect(tab.page.locator("dialog")).to_have_count(0)
    assert (listed(tab), tab.posted()[-2]) == (["Weed"], "forms/clear_finished")


def test_a_token_that_the_api_does_not_know_signs_the_person_out(developed, tab):
    tab.open(developed).page.evaluate("localStorage.setItem('token', 'stale')")
    with tab.page.expect_response("**/manifest?*") as answered:
        tab.page.reload()
    expect(tab.page.get_by_role("button", name="Start a trial")).to_be_visible()
    assert (answered.value.status, tab.tools()) == (401, {})


def test_the_example_asks_for_the_versions_that_it_is_tested_with():
    ours, its = (json.loads((folder / "package.json").read_text()) for folder in (ROOT, EXAMPLE))
    wanted = its["dependencies"] | its["devDependencies"]
    assert wanted.items() <= ours["devDependencies"].items()
