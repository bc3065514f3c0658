"""Spreadsheets of attendees: `read_attendees` says whom one lists."""

from handrail_sites.events.files.attendees.reading import (
    MAX_BYTES,
    MAX_PEOPLE,
    Listed,
    read_attendees,
)

__all__ = ["MAX_BYTES", "MAX_PEOPLE", "Listed", "read_attendees"]
