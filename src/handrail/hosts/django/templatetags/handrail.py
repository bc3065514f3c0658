"""`{% load handrail %}`. A template names actions, and a tag's keywords bind their fields."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.template import Context
from django.utils.safestring import SafeString

from handrail.core.actions import Offer, as_offer
from handrail.core.errors import SetupError
from handrail.hosts.django.conf import guest
from handrail.hosts.django.visit import DjangoVisit
from handrail.web.widgets import Widgets

register = template.Library()


@register.simple_tag(takes_context=True)
def handrail_tools(
    context: Context, /, *tools: object, state: Mapping[str, str] | None = None, **bound: Any
) -> SafeString:
    """The page's active catalog and the runtime. A keyword binds each tool that has that field."""
    offers, unused = [], set(bound)
    for offer in map(_offer, tools):
        own = bound.keys() & offer.action.model.model_fields.keys()
        offers.append(offer.bind(**{name: bound[name] for name in sorted(own)}))
        unused -= own
    if unused:
        raise SetupError(f"None of these tools has a field named {min(unused)!r}.")
    return SafeString(_widgets(context).offer(*offers, state=state))


@register.simple_block_tag(takes_context=True)
def handrail_form(
    context: Context,
    content: str,
    action: object,
    /,
    *,
    state: Mapping[str, str] | None = None,
    **bound: Any,
) -> SafeString:
    """The person's form for an action, around its controls. Three keywords go on the element."""
    attributes = {name: bound.pop(name) for name in sorted(bound.keys() & {"class", "data_plain"})}
    offer = _offer(action)
    if "form_id" in bound and "form_id" not in offer.action.model.model_fields:
        attributes["id"] = bound.pop("form_id")
    offer = offer.bind(**bound)
    form = _widgets(context).form(offer, state=state, caller=lambda: content, **attributes)
    return SafeString(form)


@register.simple_tag(takes_context=True)
def handrail_timeline(context: Context) -> SafeString:
    """The person's latest activity, as a region that keeps itself current."""
    return SafeString(_widgets(context).timeline())


@register.simple_tag(takes_context=True)
def handrail_console(context: Context) -> SafeString:
    """A panel for trying the page's tools by hand."""
    return SafeString(_widgets(context).console())


def _offer(given: object) -> Offer:
    actions = guest().site.actions
    if isinstance(given, str) and given not in actions:
        raise SetupError(f"No action is named {given!r}. The site has: {', '.join(actions)}.")
    return as_offer(actions[given] if isinstance(given, str) else given)


def _widgets(context: Context) -> Widgets:
    request = getattr(context, "request", None)
    if request is None:
        raise SetupError("Handrail's tags need the request. Use render(request, …) for this page.")
    return DjangoVisit(request).widgets()
