"""What Events adds to the library's settings.

The server stores two of them, because a command needs them too and its environment may lack them.
"""

import re
from typing import Literal
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, field_validator
from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from handrail import Settings
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.tables import deployment

OFFER_TTL = 86_400.0


class EventsSettings(Settings):
    catalog: Literal["journey", "route"] = "journey"
    search_tool: Literal["script", "form"] = "script"
    timezone: str = "Asia/Taipei"
    site_name: str = ""
    smtp_url: str | None = Field(None, repr=False)
    mail_from: str | None = None
    offer_ttl: float = Field(OFFER_TTL, gt=0, le=30 * 86_400)
    demo: bool = False  # set by the command, never by the environment

    @property
    def sends_mail(self) -> bool:
        """The demo's mailbox counts."""
        return self.demo or self.smtp_url is not None

    @property
    def mail_domain(self) -> str:
        host = urlsplit(self.base_url or "").hostname or ""
        return host if re.fullmatch(r"[a-z0-9.-]*[a-z]", host) else "localhost"

    @property
    def sender(self) -> str:
        return self.mail_from or f"events@{self.mail_domain}"

    @field_validator("smtp_url")
    @classmethod
    def _a_mail_server(cls, url: str | None) -> str | None:
        if url is None:
            return None
        # The URL may hold a password, so no message repeats any of it.
        try:
            parts = urlsplit(url)
            usable = parts.hostname and parts.port != 0 and not parts.path.strip("/")
        except ValueError:
            usable = False
        if not usable or parts.scheme not in ("smtp", "smtp+starttls", "smtps"):
            raise ValueError(
                "give smtp://, smtp+starttls:// or smtps://, then user:password@ if needed "
                "(percent-encoded), then host:port"
            )
        if not unquote(parts.netloc).isascii():
            raise ValueError("the host, user and password must be ASCII")
        return url

    @field_validator("mail_from")
    @classmethod
    def _a_bare_address(cls, address: str | None) -> str | None:
        if address and not re.fullmatch(r"[\w.+-]+@[\w.-]+", address, re.ASCII):
            raise ValueError("give an address alone, such as events@example.org")
        return address

    @field_validator("timezone")
    @classmethod
    def _a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, OSError, ValueError):
            raise ValueError("give a time zone's name, such as Asia/Taipei") from None
        return name


def store_for_commands(database: Database, settings: EventsSettings) -> None:
    wanted = {"base_url": settings.base_url or "", "offer_ttl": str(settings.offer_ttl)}
    with database.transaction(writes=False) as db:
        if _stored(db) == wanted:
            return
    with database.transaction() as db:
        for name, value in wanted.items():
            row = insert(deployment).values(name=name, value=value)
            db.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def stored_base_url(db: Connection) -> str | None:
    return _stored(db).get("base_url") or None


def stored_offer_ttl(db: Connection) -> float:
    return float(_stored(db).get("offer_ttl", OFFER_TTL))


def _stored(db: Connection) -> dict[str, str]:
    return {row.name: row.value for row in db.execute(select(deployment))}
