"""A site whose one action pays, and a payment provider on loopback.

`python -m support.paying HOST DATABASE PORT PROVIDER` serves that site on any host.
"""

import importlib
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from handrail import Input, Site, Summary


class Provider(ThreadingHTTPServer):
    """One key makes one charge. While it `stalls`, an order stops at the stage of its name."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.charges = {}  # orders by key
        self.calls = Counter()
        self.stalled = set()
        self.stalls = True
        self.released = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        provider, (_, stage, order) = self.server, self.path.split("/")
        if stage == "during":
            provider.calls[order] += 1
            provider.charges[self.headers["idempotency-key"]] = order
        if provider.stalls and stage == order:
            provider.stalled.add(order)
            provider.released.wait(120)
            return
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


class Order(Input):
    text: str


def paying_site(add_note, provider_url):
    """It tells the provider when it is "before" and "after" the charge, to be stopped there."""
    site = Site(catalog=["prepare_order"])
    http = httpx.Client(base_url=provider_url, timeout=120, verify=False, trust_env=False)

    @site.consequential()
    def prepare_order(call, order: Order):
        """Open the summary of an order."""
        return Summary("Order this?", {"Item": order.text})

    @prepare_order.commit
    def reserve(call, order: Order):
        add_note(call, f"reserved {order.text}")

    @prepare_order.effect
    def charge(call, order: Order):
        http.post(f"/before/{order.text}")
        http.post(f"/during/{order.text}", headers={"idempotency-key": call.confirmation})

    @prepare_order.on_success
    def mark_paid(call, order: Order, _):
        add_note(call, f"paid {order.text}")
        http.post(f"/after/{order.text}")

    return site


def _serve(host, database_url, port, provider_url):
    import uvicorn
    from werkzeug.serving import make_server

    from handrail.ledgers.sqlalchemy.engines import parse_location
    from support.hosts.tables import SessionStore

    module = importlib.import_module(f"support.hosts.on_{host.removesuffix('_async')}")
    store = module.CoreStore() if host == "starlette" else SessionStore()
    if host == "django":
        store = importlib.import_module("support.hosts.django_site").OrmStore()
    build = module.async_app if host.endswith("_async") else module.app
    with build(parse_location(database_url), paying_site(store.add, provider_url)) as app:
        if host in ("django", "flask"):
            make_server("127.0.0.1", int(port), app, threaded=True).serve_forever()
        else:
            uvicorn.run(app, port=int(port), log_level="warning", ws="none")


if __name__ == "__main__":
    _serve(*sys.argv[1:])
