"""A site's Jinja templates, with the call, its widgets and its language in every context."""

from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from handrail.core.call import Call
from handrail.core.ports import Visitor
from handrail.core.turns import Turn
from handrail.hosts.starlette.renderings import Renderings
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
        self._renderings = Renderings()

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
        return self._for_everyone(call, name, context, int(call.now.timestamp()))

    def render_cached(self, call: Call, name: str, /, **context: Hashable) -> Markup:
        """Like `render_shared`, but a rendering outlasts its second.

        So whatever the template makes of the clock must be in the context too.
        """
        return self._for_everyone(call, name, context, None)

    def _for_everyone(
        self, call: Call, name: str, context: dict[str, Hashable], second: int | None
    ) -> Markup:
        mount = Turn.of(call).mount
        key = (mount, call.language, second, name, *context.items())
        html = self._renderings.get(key)
        if html is None:
            nobody = Turn(mount, Visitor("", "", "", call.language)).call
            nobody.now = call.now  # the moment for which the context was made
            html = self.render(nobody, name, **context)
            self._renderings.keep(key, html)
        return html
