"""What makes the site its organisers' own: its name, logo, colour, introduction and links."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.postgresql import insert

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import branding as table

_ALL = Query(select(table.c.name, table.c.value))


class Branding(NamedTuple):
    """What has not been set is empty."""

    name: str = ""
    logo: str = ""  # a picture's ID
    colour: str = ""  # such as "#0b6b5d"
    introduction: str = ""  # Markdown
    contact_url: str = ""
    privacy_url: str = ""


def of(call: EventsCall) -> Branding:
    return shown(call, stored(call.db))


def shown(call: EventsCall, chosen: Branding) -> Branding:
    """As the site shows it, so it always has a name."""
    return chosen if chosen.name else chosen._replace(name=default_name(call))


def default_name(call: EventsCall) -> str:
    return " ".join(call.settings.site_name.split()) or call.say("Events")


def stored(db: Connection) -> Branding:
    return Branding(**dict(_ALL.all(db)))


def store(db: Connection, **values: str) -> None:
    """Change these, and leave the others."""
    for name, value in values.items():
        if value:
            row = insert(table).values(name=name, value=value)
            db.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": value}))
        else:
            db.execute(delete(table).where(table.c.name == name))
