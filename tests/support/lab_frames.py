"""Pages with frames from two sites, forms that wait for the person, and results in MCP's shape."""

from urllib.parse import parse_qs, urlsplit

from support.lab_library import Handler

_OFFER = """<!doctype html><meta charset="utf-8"><script>
const offer = (name, execute, more) => {
  const life = new AbortController();
  const tool = { name, description: `The ${name} tool.`, execute, ...more };
  document.modelContext.registerTool(tool, { signal: life.signal });
  return life;
};
const frame = (src) => document.body.append(
  Object.assign(document.createElement("iframe"), { src, allow: "tools *" }));
</script><body>"""

_BOOKING = """
<form toolname="book" tooldescription="Book a table.">
  <input name="guest" required> <input name="day" type="date" required>
  <input name="hour" type="time" required> <input name="seats" type="number" min="2" max="8">
  <button id="book">Book</button>
</form>
<p id="booked"></p> <p id="asking" role="dialog" hidden>Book this table?</p>
<script>
const form = document.forms[0];
form.onsubmit = (event) => {
  event.preventDefault();
  booked.textContent = `Booked for ${form.guest.value}`;
  if (event.agentInvoked) event.respondWith(Promise.resolve(booked.textContent));
};
document.modelContext.addEventListener("toolactivated", () => { asking.hidden = false; });
const says = (text, more) => ({ content: [{ type: "text", text }], ...more });
offer("greet", () => says("Good evening"));
offer("find_table", () => says('{"tables": [{"id": "t7"}]}'));
offer("hold_table", ({ id }) => says(`${id} is taken`, { isError: true }));
offer("hurry", () => {
  document.modelContext.addEventListener("toolactivated", () => form.requestSubmit());
  return "Forms now submit themselves";
});
</script>"""


class Framed(Handler):
    """`/NAME?inner=URL` offers `who`, which answers NAME, and holds a frame for each URL."""

    def do_GET(self):
        address = urlsplit(self.path)
        name = address.path.strip("/")
        if name == "booking":
            return self.reply(200, _OFFER + _BOOKING)
        frames = parse_qs(address.query).get("inner", [])
        script = f"""<script>
        window.who = offer("who", () => "{name}", {{ title: "Who is {name}?" }});
        offer("stall_{name}", () => new Promise(() => top.postMessage("stalled", "*")));
        {frames}.forEach(frame);
        </script>"""
        return self.reply(200, _OFFER + script)
