"""Events as files. Each writer gives UTF-8 bytes, and `importing` reads them back."""

from handrail.sites.events.exporting.calendar import as_calendar
from handrail.sites.events.exporting.listings import as_csv, as_json
from handrail.sites.events.exporting.spreadsheets import spreadsheet

__all__ = ["as_calendar", "as_csv", "as_json", "spreadsheet"]
