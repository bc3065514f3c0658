"""Events as files: spreadsheets, calendars and JSON, in and out."""
