"""System checks: what `manage.py check`, `migrate` and `runserver` say about the set-up."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.checks import Error
from django.core.exceptions import ImproperlyConfigured
from django.db import connections
from django.middleware.csrf import CsrfViewMiddleware
from django.urls import NoReverseMatch
from django.utils.module_loading import import_string
from pydantic import ValidationError

from handrail.core.errors import SetupError
from handrail.hosts.django.effects import driver
from handrail.hosts.django.middleware import HandrailMiddleware
from handrail.hosts.django.visit import prefix
from handrail.ledgers.django.ledger import DjangoLedger
from handrail.ledgers.writing import require_supported


def check_setup(**_: Any) -> list[Error]:
    return [Error(message, id=f"handrail.E00{number}") for number, message in _problems()]


def _problems() -> Iterator[tuple[int, str]]:
    try:
        driver()
        require_supported(connections[DjangoLedger().db].vendor)
    except (SetupError, ImproperlyConfigured, ValidationError) as error:
        yield 1, str(error)
    try:
        prefix()
    except NoReverseMatch:
        yield 2, "Add path('_handrail/', include('handrail.hosts.django.urls')) to urlpatterns."
    installed = [import_string(path) for path in settings.MIDDLEWARE]
    for needed in (CsrfViewMiddleware, HandrailMiddleware):
        if not any(isinstance(each, type) and issubclass(each, needed) for each in installed):
            yield 3, f"Add '{needed.__module__}.{needed.__name__}' to MIDDLEWARE."
