"""The look that Events and the shop share: a layout, a stylesheet and their words."""

from pathlib import Path

from handrail import Call
from handrail.hosts.starlette import Templates

FOLDER = Path(__file__).parent


def other_language(call: Call) -> str:
    """The one that the masthead offers."""
    return "zh-TW" if call.language == "en" else "en"


def template_globals(templates: Templates) -> dict[str, object]:
    """What the theme's own templates use."""
    return {"cached": templates.render_cached, "other_language": other_language}


def themed_templates(site_folder: Path) -> Templates:
    """A site's templates and static files, over the theme's. The site supplies `base.html`.

    Its features may each have a `templates` folder too. All share one set of names.
    """
    folders = sorted(site_folder.glob("**/templates"))
    static = [site_folder / "static", FOLDER / "static"]
    templates = Templates(*folders, FOLDER / "templates", static=static)
    shared = templates.environment.globals
    # No template here has globals of its own. Jinja's ChainMap for them is walked at every import
    # and include, which took a sixth of a page's time.
    templates.environment.make_globals = lambda d: shared  # type: ignore[method-assign]
    return templates
