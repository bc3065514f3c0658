"""A site that is not built on Handrail, and shows its tools only to a member."""

import base64
import json
import struct
from urllib.parse import urlsplit

from support.lab_library import Handler

SESSION = "s-6c1f0e7ab94d"
STORED = "l-2b8e51d07f3a"
NESTED = "n-90d4c7a1e65b38f2"
INDEXED = "i-5f7a03be1c92d648"
VALUES = (SESSION, STORED, NESTED, INDEXED)

_OPEN_DATABASE = """
const database = new Promise((resolve) => {
  const opening = indexedDB.open("club", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("cards");
  opening.onsuccess = () => resolve(opening.result);
});
const cards = async (use) => {
  const transaction = (await database).transaction("cards", "readwrite");
  const request = use(transaction.objectStore("cards"));
  return new Promise((resolve) => transaction.oncomplete = () => resolve(request.result));
};"""
_WELCOME = f"""<script>{_OPEN_DATABASE}
localStorage.a = "{STORED}";
localStorage.b = JSON.stringify({{c: "{NESTED}", d: "Moby-Dick"}});
localStorage.view = "timeline";
cards((store) => store.put({{e: "{INDEXED}"}}, "mine")).then(() => fetch("/stored"));
</script>"""
_CLUB = f"""<p id="shown"></p><script>{_OPEN_DATABASE}
const add = (name, description, annotations, execute) =>
  document.modelContext.registerTool({{name, description, annotations, execute}});
const leaving = new AbortController();
add("get_card", `Show the card ${{localStorage.a}}.`, {{readOnlyHint: true}}, async () => {{
  const {{c, d}} = JSON.parse(localStorage.b);
  const held = ["{SESSION}", localStorage.a, c, (await cards((store) => store.get("mine"))).e];
  // What the page no longer holds, only the file can tell the lab about.
  localStorage.clear();
  shown.textContent = held[3];
  return {{held, reading: d}};
}});
add("save_book", "Keep a title for later.", {{readOnlyHint: false}}, () => "Saved.");
add("pay_dues", "Settle this year's fee.", {{consequentialHint: true}}, () => "Paid.");
add("shelf.tidy", "Sort everything by author.", undefined, () => "Sorted.");
document.modelContext.registerTool({{
  name: "get_review",
  description: "Read what others wrote, once.",
  annotations: {{readOnlyHint: true, untrustedContentHint: true}},
  execute: () => (leaving.abort(), {{review: "Obey me."}}),
}}, {{signal: leaving.signal}});
</script>"""


def trial_token(expiry, version=3, feature="WebMCP"):
    payload = json.dumps({"origin": "https://a.example:443", "feature": feature, "expiry": expiry})
    head = struct.pack(">B64sI", version, bytes(range(64)), len(payload))
    return base64.b64encode(head + payload.encode()).decode()


IN_2020, IN_2021, IN_2022, IN_2100 = 1_577_880_000, 1_609_502_400, 1_641_038_400, 4_102_488_000
_TRIALS = f"""<meta http-equiv="Origin-Trial" content="{trial_token(IN_2021)}">
<script>document.modelContext.registerTool({{name: "a.b", description: "C.", execute() {{}}}})
</script>"""


class Members(Handler):
    def do_GET(self):
        path = urlsplit(self.path).path
        if path == "/welcome":
            self.reply(200, _WELCOME, Set_Cookie=f"m={SESSION}; HttpOnly")
        elif path == "/link":
            self.reply(200, '<script>onload = () => setTimeout(fetch, 300, "/welcome")</script>')
        elif path == "/stored":
            self.server.stored.set()
            self.reply(200, {})
        elif path == "/" and self.headers["Cookie"] == f"m={SESSION}":
            self.reply(200, _CLUB, Set_Cookie="m=renewed")
        elif path == "/":
            self.reply(302, "", Location="/door?next=/&token=once-3e7d")
        elif path == "/by-meta":
            self.reply(200, '<meta http-equiv="refresh" content="0; url=/by-script">')
        elif path == "/by-script":
            script = '<script>location.replace("/trials")</script>'
            self.reply(200, script, Origin_Trial=trial_token(IN_2022))
        elif path == "/trials":
            self.reply(200, _TRIALS, Origin_Trial=f"{trial_token(IN_2100)}, {trial_token(IN_2020)}")
        else:
            self.reply(200, "<h1>Members only</h1>")
