"""Driving pages in Chromium, through its native WebMCP."""

import json

from axe_playwright_python.sync_playwright import Axe

from support.sites import eventually


class Tab:
    """A page, its agent, and a record of what it posted and of any error on it."""

    def __init__(self, page):
        self.page = page
        self.posts = []
        self.errors = []
        self.dialog = page.locator("dialog[open]")
        page.on("request", lambda sent: sent.method == "POST" and self.posts.append(sent))
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("console", self._note_violation)

    def open(self, url):
        self.page.goto(url)
        return self

    def another_tab(self):
        return Tab(self.page.context.new_page())

    def tools(self):
        """What the browser itself has registered, by name."""
        listed = self.page.evaluate(
            """async () => (await document.modelContext.getTools()).map(
                ({name, description, inputSchema}) => ({name, description, inputSchema}))"""
        )
        for tool in listed:
            if isinstance(tool["inputSchema"], str):
                tool["inputSchema"] = json.loads(tool["inputSchema"])
        return {tool["name"]: tool for tool in listed}

    def call(self, name, input=None):
        eventually(lambda: name in self.tools())
        return _parsed(self.page.webmcp.call_tool(name, input or {}))

    def start_call(self, name, input=None):
        """Begin a call without waiting. Give what this returns to `finish_call` or `abort_call`."""
        eventually(lambda: name in self.tools())
        return self.page.evaluate_handle(
            """async ([name, input]) => {
                const tool = (await document.modelContext.getTools()).find(t => t.name === name);
                const controller = new AbortController();
                const {signal} = controller;
                const result = document.modelContext.executeTool(tool, input, {signal});
                return {controller, result: result.catch(error => ({rejected: error.name}))};
            }""",
            [name, input or {}],
        )

    def finish_call(self, started):
        return _parsed(started.evaluate("call => call.result"))

    def abort_call(self, started):
        started.evaluate("call => call.controller.abort()")

    def decide(self, decision):
        """Press a button of the summary, as the person, and return the server's result."""
        with self.page.expect_response("**/confirmations") as answered:
            self.dialog.locator(f"button[value={decision}]").click()
        return answered.value.json()["result"]

    def posted(self):
        """The endpoint of each POST, such as "tools/save_event"."""
        return [sent.url.split("/_handrail/")[-1].split("?")[0] for sent in self.posts]

    def accessibility_problems(self):
        """What axe finds in light and dark, and whether the page scrolls sideways."""
        problems = []
        for scheme in ("light", "dark"):
            self.page.emulate_media(color_scheme=scheme)
            for violation in Axe().run(self.page).response["violations"]:
                problems += [(scheme, violation["id"], node["html"]) for node in violation["nodes"]]
        if self.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            problems.append("the page is wider than the window")
        return problems

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


def _parsed(result):
    return json.loads(result) if isinstance(result, str) else result
