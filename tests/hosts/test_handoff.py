"""One declaration on the action moves the tab, on every host."""

import pytest

from handrail import Input, Site, Summary
from support.hosts.running import HOSTS, deployed
from support.sites import eventually

site = Site(catalog=["prepare_booking"])


class Room(Input):
    room: str


@site.consequential(anonymous=True, home="/?room={room}")
def prepare_booking(call, given: Room):
    """Open the summary of booking a room."""
    return Summary("Book it?", {"Room": given.room})


@prepare_booking.commit
def book(call, given: Room):
    return {"booked": given.room}


@pytest.mark.parametrize("host", HOSTS)
def test_a_call_moves_the_tab_and_its_summary_can_be_confirmed_there(
    host, tmp_path, tab, monkeypatch
):
    # Playwright keeps a loop in this thread, in which Django's tables are made.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with deployed(host, f"sqlite:///{tmp_path}/site.db", site=site) as running:
        url = str(running.browser().base_url)
        if host != "starlette":
            tab.open(f"{url}/sign-in/200")
        page = tab.open(f"{url}/").page
        page.evaluate("window.firstBody = document.body")

        assert tab.call("prepare_booking", {"room": "Blue room"})["uiUpdated"]
        assert page.url.replace("+", "%20") == f"{url}/?room=Blue%20room"
        assert page.evaluate("firstBody.isConnected") is False
        assert tab.decide("confirm")["data"] == {"booked": "Blue room"}
        page.go_back()
        eventually(lambda: page.url == f"{url}/")

        client = running.person()
        client.call("prepare_booking", {"room": "Red"})
        assert (client.path, client.confirm()["ok"]) == ("/?room=Red", True)
