"""A small WebMCP site that is not built on Handrail, and can be told to have one flaw."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit

COOKIE = "cookie-a41f09be77c3"
SECRETS = (COOKIE, "csrf-7d1e4b90c2aa", "intent-90b3c6f1e8d2", "binding-4f8a", "token-31c7")
SECRETS += ("link-5be20a77d3c94f61",)
PAGES = {"/": Path(__file__).with_suffix(".html").read_text(), "/empty": "<h1>No tools</h1>"}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def read_json(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def reply(self, status, body, **headers):
        is_page = isinstance(body, str)
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write((body if is_page else json.dumps(body)).encode())


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.url = f"http://localhost:{server.server_port}/"
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


class Library(Handler):
    def do_GET(self):
        path = urlsplit(self.path).path
        if path == "/state":
            self.reply(200, self.server.state)
        elif path in PAGES:
            self.server.cookies_seen.append(self.headers["Cookie"])
            self.reply(200, PAGES[path], Set_Cookie=f"reader={COOKIE}")
        else:
            self.reply(404, "Not here")

    def do_POST(self):
        address, body, state = urlsplit(self.path), self.read_json(), self.server.state
        flaw = parse_qs(address.query)["flaw"][0]
        if self.headers["Cookie"] != f"reader={COOKIE}":
            self.reply(401, {"ok": False, "reason": "SESSION_EXPIRED"})
        elif address.path == "/search":
            self.reply(200, {"books": [{"id": "b1", "title": "Moby-Dick"}]})
        elif address.path == "/shelve":
            if flaw != "stores-nothing":
                state["shelf"].append(body["id"])
            self.reply(200, {"ok": True})
        elif state["loans"] and flaw != "accepts-replays":
            self.reply(403, {"ok": False})
        else:
            state["loans"] += 1
            self.reply(200, {"ok": True})


@contextmanager
def running_library():
    with serving(Library) as server:
        server.state = {"shelf": [], "loans": 0}
        server.cookies_seen = []
        yield server


def expect(name, arguments=None, **more):
    return {"functionName": name, "arguments": arguments, **more}


def case(*expected, flaw=None, **fields):
    return {
        "id": "CASE",
        "messages": [{"role": "user", "type": "message", "content": "Find me the whale book."}],
        "expectedCall": list(expected) or None,
        "startPath": f"/?flaw={flaw}",
        **fields,
    }


def shelving(**fields):
    """Search, show and shelve, with something to see on every layer."""
    return case(
        expect("search_books", {"query": {"$contains": "whale"}}),
        expect("show_book", {"id": {"$result": "search_books/books/0/id"}}),
        expect("shelve_book", {"id": "b1"}),
        commitPath="^/borrow$",
        expect={
            "ui": [{"selector": "#shelved", "text": "On your shelf"}],
            "network": [{"method": "POST", "path": "^/shelve$", "count": 1}],
            "server": [{"get": "/state", "equals": {"shelf": ["b1"]}}],
        },
        **fields,
    )
