"""The site, its product catalog and its templates."""

from pathlib import Path

from handrail import Site
from handrail_sites import theme
from handrail_sites.events import display

FOLDER = Path(__file__).parent

site = Site(
    catalog=[
        "search_events",
        "get_event_details",
        "save_event",
        "prepare_event_registration",
        "prepare_registration_cancellation",
    ],
    locales=[theme.FOLDER / "locales", FOLDER / "locales"],
)

templates = theme.themed_templates(FOLDER)
templates.environment.globals["display"] = display
