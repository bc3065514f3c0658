"""What the frame round every page shows, read in one statement."""

from typing import NamedTuple

from sqlalchemy import SelectBase, Table, Text, exists, literal_column, select, union_all

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events import branding, tables
from handrail_sites.events.accounts.addresses import ACTING_AS
from handrail_sites.events.site import EventsCall


class Frame(NamedTuple):
    """The roles only choose the links. Each page asks for itself who may open it."""

    brand: branding.Branding
    organises: bool
    volunteers: bool


def _row_if_among(role: Table) -> SelectBase:
    name = literal_column(f"'{role.name}'", Text)
    return select(name, name).where(exists().where(role.c.email_key.in_(ACTING_AS)))


_BRANDING_AND_ROLES = Query(
    union_all(
        select(tables.branding.c.name, tables.branding.c.value),
        _row_if_among(tables.organisers),
        _row_if_among(tables.volunteers),
    )
)


def of(call: EventsCall) -> Frame:
    values = dict(_BRANDING_AND_ROLES.all(call.db, person=call.person))
    organises = values.pop(tables.organisers.name, None) is not None
    volunteers = values.pop(tables.volunteers.name, None) is not None
    return Frame(branding.shown(call, branding.Branding(**values)), organises, volunteers)
