"""Events as files. Each writer gives UTF-8 bytes, and `importing` reads them back."""

from handrail_sites.events.files.exporting.calendar import Publisher, as_calendar, as_cancellation
from handrail_sites.events.files.exporting.tables import as_csv, as_json, spreadsheet

__all__ = ["Publisher", "as_calendar", "as_cancellation", "as_csv", "as_json", "spreadsheet"]
