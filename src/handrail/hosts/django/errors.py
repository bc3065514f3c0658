"""Django's and Django REST framework's ways of saying no."""

import sys

from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.http import Http404

from handrail.core.forms import errors_by_field
from handrail.core.inputs import invalid_fields
from handrail.core.results import Refusal
from handrail.hosts.statuses import refusal_of_status

_STATUSES = {BadRequest: 400, PermissionDenied: 403, Http404: 404}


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
    return invalid_fields(errors_by_field(errors))
