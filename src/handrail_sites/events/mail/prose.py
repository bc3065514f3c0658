"""An organiser's Markdown in a mail, where a link to this site needs its whole address."""

import re
from html import unescape

from markupsafe import Markup, escape

from handrail_sites.events import descriptions

# The writer's own "<" is escaped, so only real links match.
_LOCAL_LINK = re.compile(r'<a href="(/(?!/)[^"]*)"')


def as_html(markdown: str, base_url: str) -> Markup:
    html = str(descriptions.as_html(markdown, "markdown"))
    return Markup(_LOCAL_LINK.sub(lambda link: f'<a href="{escape(base_url)}{link[1]}"', html))


def as_text(markdown: str, base_url: str) -> str:
    text = descriptions.as_text(markdown, "markdown")
    for path in map(unescape, _LOCAL_LINK.findall(descriptions.as_html(markdown, "markdown"))):
        text = text.replace(f" ({path})", f" ({base_url}{path})")
    return text
