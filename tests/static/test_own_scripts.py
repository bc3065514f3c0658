"""What a site's own scripts may rely on in a page that the server renders."""

import pytest
from playwright.sync_api import expect

from support.events import OTHER
from support.kiosk import BUY, TEA
from support.sites import INTRO

MANIFEST = "JSON.parse(document.getElementById('handrail-manifest').textContent)"


def buy(tab):
    call = tab.start_call(BUY, TEA)
    tab.decide("confirm")
    assert tab.finish_call(call)["ok"]


def serve_pages(tab, url, change):
    def rewritten(route):
        response = route.fetch()
        route.fulfill(response=response, body=change(response.text()))

    tab.page.route(f"{url}/", rewritten)


def without_tools(html):
    return html.replace('"tools":[', '"tools":[],"others":[')


@pytest.mark.parametrize(
    "shell", [without_tools, lambda html: html.replace('id="handrail-manifest"', "")]
)
def test_a_catalog_that_was_handed_in_outlasts_a_change_with_no_view(kiosk, tab, shell):
    manifest = tab.open(kiosk.url).page.evaluate(MANIFEST)
    serve_pages(tab, kiosk.url, shell)
    assert tab.open(kiosk.url).tools() == {}
    for _ in range(2):
        tab.page.evaluate("manifest => handrail.update(manifest)", manifest)
    buy(tab)
    expect(tab.page.get_by_text("Sold: 1")).to_be_visible()
    assert list(tab.tools()) == [BUY]


def test_the_pages_own_catalog_still_follows_the_server_when_it_is_handed_in(kiosk, tab):
    tab.open(kiosk.url).page.evaluate(f"handrail.update({MANIFEST})")
    serve_pages(tab, kiosk.url, without_tools)
    buy(tab)
    assert tab.tools() == {}


def test_an_event_follows_each_region_that_is_swapped_and_no_other(live, tab):
    tab.open(live.url).page.evaluate(
        """() => {
            window.swaps = [];
            document.addEventListener("handrail:region", ({target, detail}) =>
                swaps.push([detail.name, target.dataset.handrailRegion, target.textContent]));
        }"""
    )
    for event in (INTRO, INTRO, OTHER):
        tab.call("get_event_details", {"event_id": event})
    first, second = (swap for swap in tab.page.evaluate("swaps") if swap[0] == "details")
    assert first[1] == "details"
    assert "WebMCP" in first[2] and "Agent" in second[2]
