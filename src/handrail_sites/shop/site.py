"""What the whole shop builds on: the site and its product catalog, its call and its templates."""

from pathlib import Path

from sqlalchemy import Connection

from handrail import Call, Site
from handrail_sites import theme
from handrail_sites.shop.settings import ShopSettings

FOLDER = Path(__file__).parent
HOME = "/shop"

ShopCall = Call[None, Connection, ShopSettings]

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
