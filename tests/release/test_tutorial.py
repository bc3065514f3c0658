"""The site that a reader built from a release's tutorial runs unchanged."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from .outside import output_of, run_tutorial_tests, tutorial_site


@pytest.fixture(scope="module")
def site(release, tmp_path_factory):
    with tutorial_site(release, tmp_path_factory.mktemp("reader")) as server:
        yield server


@pytest.fixture
def page(site, browser):
    with browser.new_context(locale="en-US") as context:
        page = context.new_page()
        page.goto(site.url)
        page.wait_for_function("window.handrail?.tools().length")
        yield page


def call(page, tool, given):
    return page.evaluate("([tool, given]) => handrail.call(tool, given)", [tool, given])


def test_its_tests_pass_with_the_catalog_that_was_approved_then(release, tmp_path):
    folder = shutil.copytree(release / "tutorial", tmp_path / "tutorial")
    assert "3 passed" in output_of(run_tutorial_tests(folder))


def test_its_page_does_what_the_tutorial_said(page):
    body = page.locator("body")
    expect(body).to_contain_text("Agent console")
    found = call(page, "search_books", {"query": "moby"})
    assert found["data"]["books"] == [{"id": 2, "title": "Moby-Dick", "price": 9}]
    assert call(page, "add_to_wish_list", {"book_id": 2})["uiUpdated"]
    expect(body).to_contain_text("Moby-Dick, €9 ★")
    assert call(page, "prepare_order", {"book_id": 2})["code"] == "CONFIRMATION_REQUIRED"
    expect(body).to_contain_text("Your orders: 0")
    page.click("dialog [name=decision][value=confirm]")
    expect(body).to_contain_text("Your orders: 1")


def test_update_takes_a_given_catalog_or_the_documents(page):
    names = "handrail.tools().map((tool) => tool.name).sort()"
    element = page.locator("#handrail-manifest")
    whole = element.text_content()
    manifest = json.loads(whole)
    manifest["tools"] = [tool for tool in manifest["tools"] if tool["name"] == "search_books"]
    page.evaluate("(manifest) => handrail.update(manifest)", manifest)
    assert page.evaluate(names) == ["search_books"]
    element.evaluate("(element, text) => { element.textContent = text; }", whole)
    page.evaluate("handrail.update()")
    assert page.evaluate(names) == ["add_to_wish_list", "prepare_order", "search_books"]


def test_a_sites_stylesheet_sets_the_summarys_look(page):
    page.add_style_tag(
        content=""":root {
            --handrail-accent: rgb(1, 1, 1); --handrail-on-accent: rgb(2, 2, 2);
            --handrail-surface: rgb(3, 3, 3); --handrail-text: rgb(4, 4, 4);
            --handrail-radius: 0px;
        }"""
    )
    call(page, "prepare_order", {"book_id": 1})
    dialog, confirm = page.locator("dialog"), page.locator("dialog [value=confirm]")
    expect(confirm).to_have_css("background-color", "rgb(1, 1, 1)")
    expect(confirm).to_have_css("color", "rgb(2, 2, 2)")
    expect(dialog).to_have_css("background-color", "rgb(3, 3, 3)")
    expect(dialog).to_have_css("color", "rgb(4, 4, 4)")
    expect(dialog).to_have_css("border-top-left-radius", "0px")
