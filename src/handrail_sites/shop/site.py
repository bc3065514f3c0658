"""What the whole shop builds on: the site and its product catalog, its call and its templates."""

from pathlib import Path

from sqlalchemy import Connection

from handrail import Call, Settings, Site
from handrail_sites import theme

FOLDER = Path(__file__).parent
HOME = "/shop"

ShopCall = Call[None, Connection, Settings]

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
