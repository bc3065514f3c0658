"""The tutorial, followed to the letter but for the install, which the package's test covers."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.manual import ROOT, blocks, run, started, write_files

PAGE = "docs/tutorial.md"


@pytest.fixture
def folder(tmp_path):
    write_files(blocks(PAGE), tmp_path)
    return tmp_path


def test_the_site_does_what_the_tutorial_says(folder, tab):
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \|", (ROOT / PAGE).read_text(), re.MULTILINE)
    search, wish, order = ((tool, json.loads(input)) for tool, input in rows)
    with started(blocks(PAGE, "5.")[0].code, folder) as url:
        body = tab.open(url).page.locator("body")
        expect(body).to_contain_text("Agent console")
        assert tab.call(*search)["data"]["books"] == [{"id": 2, "title": "Moby-Dick", "price": 9}]
        assert tab.call(*wish)["uiUpdated"]
        expect(body).to_contain_text("Moby-Dick, €9 ★")
        assert tab.call(*order)["code"] == "CONFIRMATION_REQUIRED"
        expect(body).to_contain_text("Your orders: 0")
        assert tab.decide("confirm")["data"] == {"orderId": 1}
        expect(body).to_contain_text("Your orders: 1")
        tab.page.get_by_role("button", name="Order Middlemarch").click()
        expect(tab.dialog).to_contain_text("€12")


@pytest.mark.soak
def test_its_tests_pass_once_the_catalog_is_approved(folder):
    first, approve, second = blocks(PAGE, "6.")[-1].code.splitlines()
    # The plugins that this project's own tests need would only slow it down.
    bare = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert "1 failed, 2 passed" in run(first, folder, check=False, **bare).stdout
    run(approve, folder)
    assert "3 passed" in run(second, folder, **bare).stdout
