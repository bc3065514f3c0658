"""The library's default templates, for hosts that render with Jinja."""

from typing import Any

from jinja2 import Environment, FileSystemLoader

from handrail.web.messages import TEMPLATES

_DEFAULTS = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True, auto_reload=False)


def render_default(name: str, context: dict[str, Any]) -> str:
    return _DEFAULTS.get_template(name).render(context)
