"""Events as files. Each writer gives UTF-8 bytes, and `importing` reads them back."""

from handrail_sites.events.files.exporting.calendar import as_calendar
from handrail_sites.events.files.exporting.tables import as_csv, as_json, spreadsheet

__all__ = ["as_calendar", "as_csv", "as_json", "spreadsheet"]
