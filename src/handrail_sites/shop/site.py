"""The site, its product catalog and its templates."""

from pathlib import Path

from handrail import Site
from handrail_sites import theme
from handrail_sites.shop import display

FOLDER = Path(__file__).parent
HOME = "/shop"

site = Site(
    catalog=[
        "search_products",
        "add_to_favorites",
        "remove_from_favorites",
        "prepare_checkout",
        "confirm_checkout",
    ],
    locales=[theme.FOLDER / "locales", FOLDER / "locales"],
)

templates = theme.themed_templates(FOLDER)
templates.environment.globals["display"] = display
