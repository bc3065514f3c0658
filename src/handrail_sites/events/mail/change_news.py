"""What the mail about a change needs, and the event itself no longer knows."""

import json
from typing import NamedTuple


class ChangeNews(NamedTuple):
    parts: list[str]  # of "status", "time", "place" and "fee"
    note: str = ""
    old_location: str | None = None
    old_venue: str = ""

    def as_detail(self) -> str:
        """For the outbox. The first line alone is what earlier releases queued."""
        return f"{' '.join(self.parts)}\n{json.dumps(self[1:], ensure_ascii=False)}"

    @classmethod
    def from_detail(cls, detail: str) -> "ChangeNews":
        parts, _, rest = detail.partition("\n")
        return cls(parts.split(), *json.loads(rest or "[]"))
