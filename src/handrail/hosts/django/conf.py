"""The site that `HANDRAIL_SITE` names, with Django's settings."""

from functools import cache
from typing import Any

from django.conf import settings
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.module_loading import import_string

from handrail.core.errors import SetupError
from handrail.core.site import Site
from handrail.hosts.guest import Guest, settings_from

_HINT = "Set HANDRAIL_SITE to the dotted path of your handrail.Site, such as 'shop.actions.site'."


@cache
def guest() -> Guest:
    try:
        site = import_string(getattr(settings, "HANDRAIL_SITE", ""))
    except ImportError as error:
        raise SetupError(f"{_HINT} Importing it failed: {error}") from error
    if not isinstance(site, Site):
        raise SetupError(_HINT)
    site.refuse_dependencies()
    given = settings_from(lambda name: getattr(settings, name, None))
    return Guest(site, given, settings.SECRET_KEY)


def bearers_user(request: HttpRequest) -> Any:
    """Who the site's `HANDRAIL_BEARER_USER` says that it is, or else who its middleware does."""
    named = getattr(settings, "HANDRAIL_BEARER_USER", "")
    return import_string(named)(request) if named else getattr(request, "user", None)


@receiver(setting_changed)
def _start_again(setting: str, **_: Any) -> None:
    if setting.startswith("HANDRAIL_") or setting == "SECRET_KEY":
        guest.cache_clear()
