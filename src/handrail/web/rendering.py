"""The library's default templates, for hosts that render with Jinja."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).parent / "templates"


@cache
def default_templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader

    return Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True, auto_reload=False)


def render_with(templates: "Environment | None", name: str, context: dict[str, Any]) -> str:
    """Render the site's own template of that name if it has one, or else the default."""
    from jinja2 import TemplateNotFound

    try:
        template = (templates or default_templates()).get_template(name)
    except TemplateNotFound:
        template = default_templates().get_template(name)
    return template.render(context)
