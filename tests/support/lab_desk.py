"""A page with one confirm button, whose server deals with the commit as `server.manner` says."""

from contextlib import contextmanager

from support.lab_library import Handler, serving

# It turns down `element.click()`, which an agent that drives the browser has no need of.
PAGE = """<button id="pay"
  onclick="event.isTrusted && fetch('/pay', {method: 'POST', body: '{}'})">Pay</button>"""
REPLIES = {
    "accepts": (200, {"ok": True}),
    "pretends": (200, {"ok": True}),
    "refuses": (403, {}),
    "refuses-politely": (200, {"ok": False}),
    "stores-then-crashes": (500, {}),
}


class Desk(Handler):
    def do_GET(self):
        self.server.reads += 1
        pages = {"/state": self.server.state, "/clock": {"now": self.server.reads}}
        self.reply(200, pages.get(self.path, PAGE))

    def do_POST(self):
        self.read_json()
        self.server.state["tries"] += 1
        self.server.state["paid"] += self.server.manner in ("accepts", "stores-then-crashes")
        self.reply(*REPLIES[self.server.manner])


@contextmanager
def running_desk():
    with serving(Desk) as server:
        server.state, server.reads, server.manner = {"paid": 0, "tries": 0}, 0, "accepts"
        yield server
