"""An event's details as HTML: everyone's rendering, with the person's own Save button in it."""

from markupsafe import Markup

from handrail_sites.events import display
from handrail_sites.events.browsing.standing import Standing
from handrail_sites.events.site import EventsCall, templates

# In _details.html. No text can imitate it, since text is escaped.
_BUTTONS_PLACE = "<!--save-->"


def for_page(call: EventsCall, standing: Standing, *, in_list: bool) -> Markup:
    """A page's form may be posted without the runtime, so it holds the person's token."""
    button = templates.render(call, "_save.html", event_id=standing.event.id, saved=standing.saved)
    shared = _shared(call, standing, in_list, saved=None)
    return Markup(str(shared).replace(_BUTTONS_PLACE, button, 1))


def for_view(call: EventsCall, standing: Standing, *, in_list: bool) -> Markup:
    return _shared(call, standing, in_list, standing.saved)


def save_button(call: EventsCall, event_id: str, *, saved: bool) -> Markup:
    """For the runtime, which brings the token itself."""
    return templates.render_cached(call, "_save.html", event_id=event_id, saved=saved)


def _shared(call: EventsCall, standing: Standing, in_list: bool, saved: bool | None) -> Markup:
    """With None for `saved`, it has a gap in place of the button."""
    event, registered = standing.event, standing.registered
    return display.part(
        call, "_details.html", event, in_list=in_list, registered=registered, saved=saved
    )
