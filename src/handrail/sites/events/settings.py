"""What Events adds to the library's settings."""

from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import field_validator

from handrail import Settings


class EventsSettings(Settings):
    search_tool: Literal["script", "form"] = "script"
    timezone: str = "Asia/Taipei"
    site_name: str = ""
    demo: bool = False  # set by the command, never by the environment

    @field_validator("timezone")
    @classmethod
    def _a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, OSError, ValueError):
            raise ValueError("give a time zone's name, such as Asia/Taipei") from None
        return name
