"""Steps that many tests of the shop begin with."""

import json

from playwright.sync_api import expect

from support.sites import eventually

HEADPHONES = {"productId": 123}
CONFIRM, DECISIONS = "confirm_checkout", "**/confirmations"
ORDER = {"status": "success", "simulated": True, "orderId": "DEMO-001", "total": 1740}
FIRST, REPEATED = ORDER | {"alreadyExecuted": False}, ORDER | {"alreadyExecuted": True}
# Orders, and the headphones' stock.
UNTOUCHED, ONE_SOLD = (0, 20), (1, 19)


def customer(site, account="buyer", **headers):
    """A test client that has signed in."""
    person = site.person("/shop", **headers)
    assert person.submit("sign_in", {"account": account})["ok"]
    return person.open("/shop")


def sign_in(site, tab, account="buyer"):
    tab.open(f"{site.url}/shop").page.click(f"[name=account][value={account}]")
    expect(tab.page.locator("[data-handrail-action=sign_out]")).to_be_visible()
    tab.page.wait_for_load_state()
    return tab


def preview(agent, quantity=1):
    """Through a client or a tab. Returns the input for `confirm_checkout`."""
    result = agent.call("prepare_checkout", HEADPHONES | {"quantity": quantity})
    return {"previewId": result["data"]["previewId"]}


def await_decision(tab, chosen):
    """Start `confirm_checkout`, and return the call once the server has answered it."""
    with tab.page.expect_response(f"**/tools/{CONFIRM}?*"):
        call = tab.start_call(CONFIRM, chosen)
    expect(tab.dialog).to_be_visible()
    return call


def books(site):
    stock = site.rows("SELECT stock FROM shop_products WHERE id = 123")[0][0]
    return site.count("shop_orders"), stock


def change_headphones(site, column, value):
    site.rows(f"UPDATE shop_products SET {column} = :value WHERE id = 123", value=value)


def assurances(site, action=CONFIRM):
    rows = site.rows(
        "SELECT assurance FROM handrail_audit "
        "WHERE action = :action AND step = 'commit' AND code = 'SUCCESS' ORDER BY id",
        action=action,
    )
    return [row[0] for row in rows]


def ceremonies(person):
    """What the client's last reply asks of an authenticator."""
    return json.loads(person.response.text)["passkey"]


class HeldReplies:
    """The server gets each request at once; the page hears back when the test says so."""

    def __init__(self, tab, pattern, times):
        self._page, self._held, self._left = tab.page, [], times
        # Playwright's own `times` would send on whatever is still held when it runs out.
        tab.page.route(pattern, self._hold)

    def _hold(self, route):
        self._left -= 1
        if self._left < 0:
            route.continue_()
        else:
            self._held.append((route, route.fetch()))

    def wait_for(self, count):
        # Playwright runs route handlers only while it is being called.
        eventually(lambda: self._page.evaluate("1") and len(self._held) >= count)

    def deliver(self, index=0):
        self.wait_for(index + 1)
        route, response = self._held[index]
        route.fulfill(response=response)

    def lose(self, index=0):
        self.wait_for(index + 1)
        self._held[index][0].abort()
