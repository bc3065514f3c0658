"""Telling cheaply whether events have changed. Taking a seat changes none."""

from sqlalchemy import Connection, Select, Text, cast, func, select

from handrail_sites.events.tables import events

# The time tells an event from a deleted one that had its ID. No ID has a space or a comma.
_VERSION = (
    events.c.id
    + " "
    + cast(events.c.revision, Text)
    + " "
    + cast(func.coalesce(events.c.modified_at, 0), Text)
)
VERSIONS = select(_VERSION.label("version"))


def joined_versions(db: Connection, chosen: Select[str]) -> str:
    """`chosen` narrows `VERSIONS`. The database joins them, as a row each would cost far more."""
    return db.scalar(select(func.aggregate_strings(chosen.subquery().c.version, ","))) or ""


def versions_of(db: Connection, chosen: Select[str]) -> list[str]:
    joined = joined_versions(db, chosen)
    return joined.split(",") if joined else []


def id_in(version: str) -> str:
    return version.partition(" ")[0]
