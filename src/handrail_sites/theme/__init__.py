"""The look that Events and the shop share: a layout, a stylesheet and their words."""

from pathlib import Path

from handrail.hosts.starlette import Templates

FOLDER = Path(__file__).parent


def themed_templates(site_folder: Path) -> Templates:
    """A site's templates and static files, over the theme's. The site supplies `base.html`."""
    folders = (site_folder, FOLDER)
    return Templates(
        *(folder / "templates" for folder in folders),
        static=[folder / "static" for folder in folders],
    )
