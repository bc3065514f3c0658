"""Django's and Django REST framework's ways of saying no."""

import sys
from collections.abc import Iterator, Mapping

from django.core.exceptions import (
    NON_FIELD_ERRORS,
    BadRequest,
    PermissionDenied,
    ValidationError,
)
from django.http import Http404

from handrail.core.inputs import invalid_fields
from handrail.core.results import Refusal
from handrail.hosts.statuses import refusal_of_status

_STATUSES = {BadRequest: 400, PermissionDenied: 403, Http404: 404}
_OF_NO_FIELD = (NON_FIELD_ERRORS, "non_field_errors")


def refusal_for(error: Exception) -> Refusal | None:
    if isinstance(error, ValidationError):
        return _invalid(error.message_dict if hasattr(error, "error_dict") else error.messages)
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return refusal_of_status(status)
    # If it was never imported, the error is none of its.
    rest = sys.modules.get("rest_framework.exceptions")
    if rest and isinstance(error, rest.ValidationError):
        return _invalid(error.detail)
    if rest and isinstance(error, rest.APIException):
        return refusal_of_status(error.status_code, error.detail)
    return None


def _invalid(errors: object) -> Refusal:
    by_field: dict[str, list[str]] = {}
    for path, message in _messages(errors, ()):
        by_field.setdefault(".".join(path), []).append(message)
    return invalid_fields(by_field or {"": ["This value is not accepted."]})


def _messages(errors: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(errors, Mapping):
        for name, inner in errors.items():
            yield from _messages(inner, path if name in _OF_NO_FIELD else (*path, str(name)))
    elif isinstance(errors, list):
        for index, inner in enumerate(errors):
            yield from _messages(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield path, str(errors)
