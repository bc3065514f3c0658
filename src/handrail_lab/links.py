"""The links in an agent's results, and which of them reach the person."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from handrail_lab.cases.case import Case
from handrail_lab.cases.matchers import compile_pattern
from handrail_lab.cases.steps import OpenLinks
from handrail_lab.tools import ToolCall

# The last character is none that ends a sentence or closes a bracket.
_LINK = re.compile(r"https?://[\w.~:/?#\[\]@!$&()*+,;=%-]*[\w~/#=%-]", re.ASCII)


def links_in(calls: Sequence[ToolCall], pattern: str) -> list[str]:
    """Those that match, each once, in the order in which the agent got them."""
    found = (link for call in calls for link in _links(call.reply))
    return list(dict.fromkeys(filter(compile_pattern(pattern).search, found)))


def handed_over(links: Sequence[str], answer: str | None) -> list[str]:
    """The person reads only the answer. A replay or a silent script hands over all."""
    if answer is None:
        return list(links)
    return [link for link in links if re.search(rf"{re.escape(link)}(?![A-Za-z0-9])", answer)]


def private_values(call: ToolCall, case: Case) -> Iterator[str]:
    """What in this result lets its holder act or watch, and so must stay out of evidence."""
    data = call.result.get("data") if isinstance(call.result, dict) else None
    links: list[str] = []
    if isinstance(data, dict) and "continueUrl" in data:
        links += _links(data["continueUrl"])
        if isinstance(data.get("continuation"), str):
            yield data["continuation"]
    for step in case.persons_steps:
        if isinstance(step, OpenLinks):
            links += links_in([call], step.open_links)
    for link in links:
        # Its long words by themselves, since a sign-in page repeats them in its own address.
        after_host = link.split("/", 3)[3:]
        yield from re.findall(r"[\w.~%-]{16,}", "".join(after_host))


def _links(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from _LINK.findall(value)
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _links(member)
