"""What an organiser wrote, as a page shows it and as plain text.

The Markdown parser is imported at first need, since a worker's memory is tight.
"""

from functools import lru_cache
from typing import Literal

from markupsafe import Markup, escape

from handrail_sites.events.descriptions import links

_Format = Literal["plain", "markdown"]
_LINK = Markup('<a href="{}">{}</a>')


@lru_cache(maxsize=64)
def as_html(text: str, format: _Format) -> Markup:
    """Paragraphs and other blocks, for a `<div class="description">`. Headings start at `<h2>`."""
    if format == "plain":
        lines = [_linked(line) if line.strip() else "" for line in text.strip().splitlines()]
        paragraphs = filter(None, (each.strip("\n") for each in "\n".join(lines).split("\n\n")))
        return Markup("".join("<p>" + each.replace("\n", "<br>") + "</p>" for each in paragraphs))
    from handrail_sites.events.descriptions import markdown

    return Markup(markdown.html(text))


def as_text(text: str, format: _Format) -> str:
    """For agents, calendars and search. A link keeps its address, after its words."""
    return text if format == "plain" else _markdown_as_text(text)


def unsafe_links(text: str) -> list[str]:
    """The addresses, such as `javascript:…`, that this Markdown links to in vain."""
    from handrail_sites.events.descriptions import markdown

    return markdown.refused_links(text)


@lru_cache(maxsize=256)
def _markdown_as_text(text: str) -> str:
    from handrail_sites.events.descriptions import flattening, markdown

    return flattening.plain_text(markdown.tokens_of(text))


def _linked(line: str) -> str:
    return "".join(
        _LINK.format(href, words) if href else escape(words) for words, href in links.pieces(line)
    )
