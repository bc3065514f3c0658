"""A site's Jinja templates, with the call, its widgets and its language in every context."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from handrail.core.call import Call
from handrail.web.assets import Assets
from handrail.web.rendering import TEMPLATES
from handrail.web.widgets import Widgets


class Templates:
    """Each template gets `call`, `ui` (its `Widgets`), `_` (`call.say`) and `static(name)`.

    A file such as `handrail/page.html` in one of the folders replaces the library's own.
    """

    def __init__(self, *folders: Path, static: Iterable[Path] = ()) -> None:
        self._assets = Assets(*static)
        self.environment = Environment(
            loader=FileSystemLoader([*folders, TEMPLATES]),
            autoescape=True,
            auto_reload=False,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    def render(self, call: Call, name: str, /, **context: Any) -> Markup:
        template = self.environment.get_template(name)

        def static(name: str) -> str:
            return f"{call._pipeline.prefix}/site/{self._assets.path(name)}"

        ui = Widgets(call)
        return Markup(template.render(context, call=call, ui=ui, _=call.say, static=static))
