"""The official clients reach Events, and the person finishes in a browser of their own."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp.types import ElicitResult
from playwright.sync_api import expect

from support.events import ATTENDEE, PREPARE
from support.faults import Server
from support.official_clients import (
    CURRENT,
    PHONE,
    PREVIOUS,
    confirm,
    confirm_button,
    open_summary,
    python_client,
    typescript_client,
)
from support.sites import INTRO, Live

CLIENTS = [python_client, typescript_client]


@pytest.fixture
def events(tmp_path):
    with Live(tmp_path / "live.db", wait=0.1) as site:
        yield site
        assert site.problems() == []


def ask_for_a_seat(assistant):
    wanted = {"location": "taipei", "price": "free", "level": "beginner"}
    [event] = assistant.call("search_events", wanted)["data"]["events"]
    result = assistant.call(PREPARE, {"event_id": event["id"]} | ATTENDEE)
    assert result["code"] == "CONFIRMATION_REQUIRED"
    return result["data"]


def seats(assistant):
    return assistant.call("get_event_details", {"event_id": INTRO})["data"]["remainingCapacity"]


@pytest.mark.parametrize("protocol", [CURRENT, PREVIOUS])
@pytest.mark.parametrize("client", CLIENTS)
def test_a_client_prepares_a_phone_confirms_and_the_client_learns_of_it(
    events, new_tab, client, protocol
):
    with client(f"{events.url}/mcp", protocol) as assistant:
        link = ask_for_a_seat(assistant)
        phone = open_summary(new_tab(**PHONE), link["continueUrl"])
        for words in "assistant", *ATTENDEE.values():
            expect(phone.page.locator(".handrail-summary")).to_contain_text(words)
        expect(confirm_button(phone)).to_be_in_viewport(ratio=1)
        assert (seats(assistant), assistant.status(PREPARE, link)) == (8, "pending")

        confirm(phone)
        assert (seats(assistant), assistant.status(PREPARE, link)) == (7, "success")
    expect(phone.open(f"{events.url}/registrations").page.locator("main")).to_contain_text("WebMCP")


@pytest.mark.parametrize("client", CLIENTS)
def test_a_client_takes_a_refusal_and_a_decline_as_results(events, new_tab, client):
    with client(f"{events.url}/mcp") as assistant:
        refused = assistant.call(PREPARE, {"event_id": "evt-unknown"} | ATTENDEE)
        assert refused["reason"] == "EVENT_NOT_FOUND"
        link = ask_for_a_seat(assistant)
        phone = open_summary(new_tab(**PHONE), link["continueUrl"])
        with phone.page.expect_navigation():
            phone.page.locator("button[value=decline]").tap()
        assert (seats(assistant), assistant.status(PREPARE, link)) == (8, "cancelled")


def test_a_waiting_call_ends_when_the_person_confirms(tmp_path, new_tab):
    with (
        Live(tmp_path / "live.db", wait=50) as site,
        python_client(f"{site.url}/mcp") as assistant,
        ThreadPoolExecutor() as pool,
    ):
        link = ask_for_a_seat(assistant)
        waiting = pool.submit(assistant.status, PREPARE, link)
        phone = open_summary(new_tab(**PHONE), link["continueUrl"])
        assert not waiting.done()
        confirm(phone)
        assert waiting.result() == "success"


def test_a_client_that_declares_url_elicitation_is_offered_the_link_that_way(events, new_tab):
    offered = []

    async def accept(context, request):
        offered.append(request.url)
        return ElicitResult(action="accept")

    with python_client(f"{events.url}/mcp", elicitation_callback=accept) as assistant:
        link = ask_for_a_seat(assistant)
        assert offered == [link["continueUrl"]]
        assert seats(assistant) == 8
        confirm(open_summary(new_tab(**PHONE), link["continueUrl"]))
        assert (seats(assistant), assistant.status(PREPARE, link)) == (7, "success")


def test_two_browsers_that_confirm_one_link_at_once_take_one_seat(database_url, new_tab):
    with Live(database_url) as site, python_client(f"{site.url}/mcp") as assistant:
        link = ask_for_a_seat(assistant)
        phones = [open_summary(new_tab(**PHONE), link["continueUrl"]) for _ in range(2)]
        presses = []
        for phone in phones:
            phone.page.route("**/confirmations", lambda press: presses.append(press))
            with phone.page.expect_request("**/confirmations"):
                confirm_button(phone).tap(no_wait_after=True)
        while len(presses) < 2:
            phones[0].page.wait_for_timeout(10)
        for press in presses:
            press.continue_()
        for phone in phones:
            expect(confirm_button(phone)).to_have_count(0)
            phone.page.wait_for_load_state()

        # Events would refuse the address a second time too, so see that it was the link that did.
        pages = [phone.page.inner_text("main") for phone in phones]
        assert sum("confirmed or declined already" in page for page in pages) == 1, pages
        assert (seats(assistant), assistant.status(PREPARE, link)) == (7, "success")
        assert site.problems() == []


@pytest.mark.soak_if(client=python_client)
@pytest.mark.soak_if(database_url="postgresql")
@pytest.mark.parametrize("client", CLIENTS)
def test_a_link_and_a_clients_connection_outlive_a_killed_server(database_url, new_tab, client):
    with Server(database_url, "demo") as site, client(f"{site.url}/mcp", PREVIOUS) as assistant:
        link = ask_for_a_seat(assistant)
        site.kill()
        site.start()
        confirm(open_summary(new_tab(**PHONE), link["continueUrl"]))
        assert (seats(assistant), assistant.status(PREPARE, link)) == (7, "success")
        assert site.problems() == []
        private = [link["continueUrl"].rpartition("/")[2], link["continuation"], *ATTENDEE.values()]
        assert [text for text in private if text in site.log] == []


@pytest.mark.soak_if(client=typescript_client)
@pytest.mark.soak_if(database_url="sqlite")
@pytest.mark.parametrize("client", CLIENTS)
def test_a_call_that_waits_on_one_instance_learns_of_a_confirmation_on_another(
    database_url, new_tab, client
):
    with (
        Server(database_url, "demo", HANDRAIL_WAIT="50") as first,
        Server(database_url, "demo") as second,
        client(f"{first.url}/mcp") as assistant,
        ThreadPoolExecutor() as pool,
    ):
        link = ask_for_a_seat(assistant)
        waiting = pool.submit(assistant.status, PREPARE, link)
        elsewhere = link["continueUrl"].replace(first.url, second.url)
        assert elsewhere != link["continueUrl"]
        confirm(open_summary(new_tab(**PHONE), elsewhere))
        assert (waiting.result(), seats(assistant)) == ("success", 7)
        assert first.problems() == []
