"""Passkey approval with Chromium's virtual authenticator."""

from urllib.parse import parse_qsl, urlencode

import pytest
from playwright.sync_api import expect

from support.events import outcome
from support.kiosk import Kiosk
from support.shop import (
    DECISIONS,
    FIRST,
    ONE_SOLD,
    UNTOUCHED,
    assurances,
    await_decision,
    books,
    change_headphones,
    preview,
)

REQUIRED = ("FORBIDDEN", "PASSKEY_REQUIRED")


class Device:
    def __init__(self, tab, transport="internal"):
        self._send = tab.page.context.new_cdp_session(tab.page).send
        self._send("WebAuthn.enable")
        options = {"protocol": "ctap2", "transport": transport, "hasUserVerification": True}
        options |= {"hasResidentKey": True, "isUserVerified": True}
        self._id = self._send("WebAuthn.addVirtualAuthenticator", {"options": options})

    def recognises_its_owner(self, does):
        self._send("WebAuthn.setUserVerified", self._id | {"isUserVerified": does})

    def is_left_untouched(self):
        self._send("WebAuthn.setAutomaticPresenceSimulation", self._id | {"enabled": False})


@pytest.fixture
def device(buyer):
    """The buyer's device, with passkey approval turned on."""
    device = Device(buyer)
    buyer.page.get_by_role("button", name="Approve orders with a passkey").click()
    assert buyer.decide("confirm")["ok"]
    expect(buyer.dialog).to_have_count(0)
    expect(buyer.page.locator(".account")).to_contain_text("Orders need your passkey")
    return device


def test_a_scripted_click_does_not_approve_and_the_passkey_then_does(shop, buyer, device):
    call = await_decision(buyer, preview(buyer))
    expect(buyer.dialog).to_contain_text("You will be asked for your passkey.")
    device.recognises_its_owner(False)
    with buyer.page.expect_response(DECISIONS) as answered:
        buyer.page.evaluate("document.querySelector('dialog [value=confirm]').click()")
    assert (answered.value.status, outcome(answered.value.json()["result"])) == (403, REQUIRED)
    expect(buyer.dialog).to_contain_text("this needs approval with your passkey")
    assert books(shop) == UNTOUCHED

    device.recognises_its_owner(True)
    buyer.decide("confirm")
    assert buyer.finish_call(call)["data"] == FIRST
    expect(buyer.page.locator("[data-handrail-activity] li").first).to_contain_text(
        "Approved with a passkey"
    )
    assert (books(shop), assurances(shop)) == (ONE_SOLD, ["passkey"])


def test_an_assertion_made_for_another_summary_does_not_approve(shop, buyer, device):
    await_decision(buyer, preview(buyer))
    change_headphones(shop, "price", 2000)
    # That commit is rolled back, so the assertion's sign count is still unused.
    assert buyer.decide("confirm")["reason"] == "SUMMARY_CHANGED"
    earlier = {"passkey": dict(parse_qsl(buyer.posts[-1].post_data))["passkey"]}
    expect(buyer.dialog).to_contain_text("NT$2,060")

    def with_earlier_assertion(route):
        route.continue_(post_data=urlencode(dict(parse_qsl(route.request.post_data)) | earlier))

    buyer.page.route(DECISIONS, with_earlier_assertion, times=1)
    assert (outcome(buyer.decide("confirm")), books(shop)) == (REQUIRED, UNTOUCHED)
    expect(buyer.dialog).to_contain_text("this needs approval with your passkey")
    assert buyer.decide("confirm")["data"]["total"] == 2060


def test_an_unanswered_prompt_blocks_neither_the_call_nor_declining(shop, buyer, device):
    chosen = preview(buyer)
    await_decision(buyer, chosen)
    device.is_left_untouched()
    buyer.dialog.locator("[value=confirm]").click()
    resumed = await_decision(buyer, chosen)
    buyer.decide("decline")
    assert (buyer.finish_call(resumed)["reason"], books(shop)) == ("DECLINED_BY_USER", UNTOUCHED)


def test_turning_it_off_needs_the_passkey_and_then_a_click_is_enough(shop, buyer, device):
    buyer.page.get_by_role("button", name="Turn off passkeys").click()
    device.recognises_its_owner(False)
    assert (outcome(buyer.decide("confirm")), shop.count("handrail_passkeys")) == (REQUIRED, 1)
    expect(buyer.dialog).to_contain_text("this needs approval with your passkey")
    device.recognises_its_owner(True)
    assert buyer.decide("confirm")["data"] == {"passkeys": 0}
    expect(buyer.dialog).to_have_count(0)
    device.recognises_its_owner(False)
    await_decision(buyer, preview(buyer))
    assert (buyer.decide("confirm")["data"], assurances(shop)) == (FIRST, ["page"])


def test_without_javascript_a_confirmation_is_refused_and_says_why(shop, buyer, device, new_tab):
    preview(buyer)
    state = buyer.page.context.storage_state()
    plain = new_tab(java_script_enabled=False, storage_state=state).open(f"{shop.url}/shop").page
    plain.click("#review")
    with plain.expect_response(DECISIONS) as answered:
        plain.click("[value=confirm]")
    expect(plain.locator("main")).to_contain_text("this needs approval with your passkey")
    assert (answered.value.status, books(shop)) == (403, UNTOUCHED)


def test_a_passkey_needs_none_of_webauthns_json_methods(shop, buyer):
    Device(buyer)
    buyer.page.evaluate(
        """() => {
            PublicKeyCredential.prototype.toJSON = () => { throw new TypeError("Illegal"); };
            delete PublicKeyCredential.parseRequestOptionsFromJSON;
            delete PublicKeyCredential.parseCreationOptionsFromJSON;
        }"""
    )
    buyer.page.get_by_role("button", name="Approve orders with a passkey").click()
    assert buyer.decide("confirm")["ok"]
    expect(buyer.dialog).to_have_count(0)
    await_decision(buyer, preview(buyer))
    assert (buyer.decide("confirm")["data"], assurances(shop)) == (FIRST, ["passkey"])


def test_a_prompt_that_fails_says_why_and_never_blames_javascript(shop, buyer, device):
    await_decision(buyer, preview(buyer))
    for prompt, why in (
        ("throw new DOMException('', 'NotAllowedError')", "the prompt was closed"),
        ("throw new DOMException('', 'SecurityError')", "this browser cannot use"),
        ("return {get response() { throw new TypeError(); }}", "no valid one came"),
        ("return null", "the prompt was closed"),
    ):
        buyer.page.evaluate(f"() => {{ navigator.credentials.get = async () => {{ {prompt} }} }}")
        assert outcome(buyer.decide("confirm")) == REQUIRED
        expect(buyer.dialog).to_contain_text(why)
        assert "JavaScript" not in buyer.dialog.inner_text()
    assert books(shop) == UNTOUCHED


def test_a_summary_that_is_a_page_asks_for_the_passkey_too(tmp_path, tab):
    with Kiosk(tmp_path / "kiosk.db").running() as kiosk:
        Device(tab)
        tab.open(kiosk.url).page.click("#add")
        tab.page.wait_for_url("**/summaries/*")
        tab.page.click("[value=confirm]")
        expect(tab.page.get_by_role("status")).to_have_text("Your passkey is added.")
