"""The frame round every page: what it shows, read in one statement, and its sharing."""

import re
from collections.abc import Hashable, Mapping
from html import escape
from typing import NamedTuple

from sqlalchemy import SelectBase, Table, Text, exists, literal_column, select, union_all
from starlette.responses import HTMLResponse

from handrail import Action, Offer, Widgets
from handrail.ledgers.sqlalchemy import Query
from handrail_sites import theme
from handrail_sites.events import branding, display, tables
from handrail_sites.events.accounts.addresses import ACTING_AS
from handrail_sites.events.site import EventsCall, templates
from handrail_sites.theme.assistants import absolute

_GAP = re.compile(r"<!--own:(\w+)-->")


class Frame(NamedTuple):
    """The roles only choose the links. Each page asks for itself who may open it."""

    brand: branding.Branding
    organises: bool
    volunteers: bool
    origin: str
    zone: str  # of the times that name none, as it is today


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
    brand = branding.shown(call, branding.Branding(**values))
    return Frame(brand, organises, volunteers, absolute(call, ""), display.site_zone(call))


def shared_page(
    call: EventsCall,
    template: str,
    tools: tuple[Action | Offer, ...],
    state: Mapping[str, str],
    own: Mapping[str, str],
    status: int = 200,
    **context: Hashable,
) -> HTMLResponse:
    """A busy page: rendered once for everyone, with gaps that are filled anew for each visit.

    The template extends shared_base.html. `own` has the HTML for each of its `<!--own:name-->`,
    which no text can imitate, since text is escaped.
    """
    ui = Widgets(call)
    fillings = {
        "catalog": ui.offer(*tools, state=state),
        "other_language": escape(ui.in_language(theme.other_language(call))),
        "notices": ui.notices(),
        "console": templates.render(call, "_console.html") if call.settings.demo else "",
        "timeline": ui.timeline(),
        **own,
    }
    shared = templates.render_cached(call, template, shared_frame=of(call), **context)
    return HTMLResponse(_GAP.sub(lambda gap: fillings[gap[1]], shared), status)
