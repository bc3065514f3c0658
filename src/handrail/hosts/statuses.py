"""An application's own HTTP errors and validation errors, as refusals."""

from collections.abc import Mapping

from handrail.core import refusals
from handrail.core.results import Refusal, RefusalCode

_LONGEST_MESSAGE = 400
# Their own words are left out: Django shows them to nobody, and sites write them accordingly.
_USUAL = {401: refusals.sign_in_required, 403: refusals.permission_denied, 404: refusals.not_found}
_CODES: dict[int, RefusalCode] = {
    400: "INVALID_INPUT",
    408: "TEMPORARY_FAILURE",
    410: "NOT_FOUND",
    413: "INVALID_INPUT",
    415: "INVALID_INPUT",
    422: "INVALID_INPUT",
    429: "TEMPORARY_FAILURE",
}


def refusal_of_status(status: int, detail: object = None) -> Refusal | None:
    """None unless it is a 4xx. `detail` is what the application would tell its own client."""
    if not 400 <= status < 500:
        return None
    if status in _USUAL:
        return _USUAL[status]()
    code = _CODES.get(status, "CONFLICT")
    reason = "RATE_LIMITED" if status == 429 else "REFUSED_BY_SITE"
    if isinstance(detail, Mapping | list):
        return Refusal(code, reason, "The site refused this.", data={"detail": detail})
    return Refusal(code, reason, str(detail or "The site refused this.")[:_LONGEST_MESSAGE])
