"""Driving pages in Chromium, through its native WebMCP."""

import json

from axe_playwright_python.base import AXE_SCRIPT

from support.sites import eventually
from support.tiers import sized

# The dark scheme changes only colours.
_AXE_OPTIONS = {
    "light": {},
    "dark": sized({"runOnly": ["color-contrast", "link-in-text-block"]}, full={}),
}
_FIND_VIOLATIONS = """async options => {
    const {violations} = await axe.run({...options, resultTypes: ["violations"]});
    return violations.flatMap(({id, nodes}) => nodes.map(node => [id, node.html]));
}"""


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
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        problems = []
        for scheme, options in _AXE_OPTIONS.items():
            self.page.emulate_media(color_scheme=scheme)
            found = self.page.evaluate(_FIND_VIOLATIONS, options)
            problems += [(scheme, rule, html) for rule, html in found]
        if self.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            problems.append("the page is wider than the window")
        return problems

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


class Animations:
    """A page's animations, which time the holds on its controls, moved by the test alone."""

    def __init__(self, page):
        self.page = page
        self._devtools = page.context.new_cdp_session(page)
        self._devtools.send("Animation.enable")
        self._devtools.send("Animation.setPlaybackRate", {"playbackRate": 0})

    def advance(self, milliseconds):
        self.page.evaluate(
            "by => document.getAnimations().forEach(each => each.currentTime += by)", milliseconds
        )

    def resume(self):
        self._devtools.send("Animation.setPlaybackRate", {"playbackRate": 1})


def tap_afresh(control):
    """A tap of its own. Chromium joins taps by the real clock, so this pause is a minimum."""
    control.page.wait_for_timeout(500)
    control.tap()


def _parsed(result):
    return json.loads(result) if isinstance(result, str) else result
