"""A site's Jinja templates, with the call, its widgets and its language in every context."""

from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from handrail.core.call import Call
from handrail.core.ports import Visitor
from handrail.core.turns import Turn
from handrail.web.assets import Assets
from handrail.web.messages import TEMPLATES
from handrail.web.widgets import Widgets


class Templates:
    """Each template gets `call`, `ui` (its `Widgets`), `_` (`call.say`) and `static(name)`.

    A file such as `handrail/page.html` in one of the folders replaces the library's own.
    """

    def __init__(self, *folders: Path, static: Iterable[Path] = ()) -> None:
        self.assets = Assets(*static)
        self.environment = Environment(
            loader=FileSystemLoader([*folders, TEMPLATES]),
            autoescape=True,
            auto_reload=False,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._shared: dict[object, Markup] = {}
        self._shared_second = 0

    def render(self, call: Call, name: str, /, **context: Any) -> Markup:
        template = self.environment.get_template(name)

        def static(name: str) -> str:
            return f"{Turn.of(call).mount.prefix}/site/{self.assets.path(name)}"

        ui = Widgets(call)
        return Markup(template.render(context, call=call, ui=ui, _=call.say, static=static))

    def render_shared(self, call: Call, name: str, /, **context: Hashable) -> Markup:
        """For a busy view: calls with an equal context, in the same second, share one rendering.

        The template sees no person and no database, so it can show only what the context says.
        """
        second = int(call.now.timestamp())
        if second != self._shared_second:
            self._shared, self._shared_second = {}, second
        mount = Turn.of(call).mount
        key = (mount, call.language, second, name, *context.items())
        html = self._shared.get(key)
        if html is None:
            nobody = Turn(mount, Visitor("", "", "", call.language))
            html = self._shared[key] = self.render(nobody.call, name, **context)
        return html
