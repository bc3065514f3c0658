"""What the client needs from a piece of HTML: its text, its forms and its manifest."""

import json
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any


@dataclass
class Form:
    url: str
    action: str  # the action's name; empty for any other form
    hidden: dict[str, str] = field(default_factory=dict)
    consents: list[str] = field(default_factory=list)  # a summary's boxes


class Markup(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.forms: list[Form] = []
        self.manifest: dict[str, Any] | None = None
        self._words: list[str] = []
        self._script: str | None = None  # the ID of the script element being read
        self.feed(html)
        self.text = " ".join(self._words)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "form":
            self.forms.append(Form(given.get("action", ""), given.get("data-handrail-action", "")))
        elif tag == "input" and given.get("type") == "hidden" and self.forms:
            self.forms[-1].hidden[given["name"]] = given.get("value", "")
        elif tag == "input" and given.get("name") == "consent" and self.forms:
            self.forms[-1].consents.append(given.get("value", ""))
        elif tag in ("script", "style"):
            self._script = given.get("id", "")

    def handle_endtag(self, tag: str) -> None:
        self._script = None

    def handle_data(self, data: str) -> None:
        if self._script == "handrail-manifest":
            self.manifest = json.loads(data)
        elif self._script is None:
            self._words += data.split()
