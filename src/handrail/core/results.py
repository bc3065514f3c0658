"""The one shape in which every action answers."""

import logging
import secrets
from collections.abc import Iterable, Mapping
from typing import Any, Literal

log = logging.getLogger("handrail")

Result = dict[str, Any]
RefusalCode = Literal[
    "INVALID_INPUT",
    "UNAUTHORIZED",
    "FORBIDDEN",
    "NOT_FOUND",
    "CONFLICT",
    "TEMPORARY_FAILURE",
    "ABORTED",
]

_STATUS_OF_CODE = {
    "SUCCESS": 200,
    "CONFIRMATION_REQUIRED": 200,
    "ABORTED": 200,
    "IN_PROGRESS": 202,
    "INVALID_INPUT": 400,
    "UNAUTHORIZED": 401,
    "FORBIDDEN": 403,
    "NOT_FOUND": 404,
    "CONFLICT": 409,
    "INTERNAL_ERROR": 500,
    "TEMPORARY_FAILURE": 503,
}
_NOT_REFUSALS = ("SUCCESS", "CONFIRMATION_REQUIRED", "IN_PROGRESS")
_STATUS_OF_REASON = {"TOO_LARGE": 413, "RATE_LIMITED": 429}


class Refusal(Exception):
    """Raise it to say no. Whatever the handler changed is rolled back.

    `message` is for the agent and, translated, for the person. `next_action` tells the agent what
    to do now. Write both yourself: text from visitors belongs in `data`.

    `form` names an action with which the person can go on. The tab moves to the refused action's
    home, and that action's form there is filled in with the input.

    `choices` are for the page of an assistant's link: each a label, and the fields that it adds.
    """

    def __init__(
        self,
        code: RefusalCode,
        reason: str,
        message: str,
        next_action: str = "Tell the person why this could not be done.",
        *,
        data: Mapping[str, Any] | None = None,
        form: str = "",
        choices: Iterable[tuple[object, Mapping[str, Any]]] = (),
    ) -> None:
        if code not in _STATUS_OF_CODE or code in _NOT_REFUSALS:
            raise ValueError(f"{code!r} is not a refusal's code")
        super().__init__(reason)
        self.code = code
        self.reason = reason
        # A framework's lazy translation is settled here, while its language is the active one.
        self.message = str(message)
        self.next_action = str(next_action)
        self.data = data
        self.form = form
        self.choices = tuple(choices)

    @property
    def result(self) -> Result:
        return not_done(self.code, self.reason, self.message, self.next_action, self.data)


def success(data: Mapping[str, Any]) -> Result:
    return {"ok": True, "code": "SUCCESS", "data": data, "uiUpdated": False}


def not_done(
    code: str, reason: str, message: str, next_action: str, data: Mapping[str, Any] | None = None
) -> Result:
    return {
        "ok": False,
        "code": code,
        "reason": reason,
        "message": message,
        "nextAction": next_action,
        "retryable": code == "TEMPORARY_FAILURE",
        **({} if data is None else {"data": dict(data)}),
        "uiUpdated": False,
    }


def failure(error: Exception) -> Result:
    """The result for any exception. An unexpected one goes to the log and nowhere else."""
    if isinstance(error, Refusal):
        return error.result
    reference = secrets.token_hex(6)
    log.error("Internal error %s", reference, exc_info=error)
    return not_done(
        "INTERNAL_ERROR",
        "INTERNAL_ERROR",
        f"Something went wrong on the site. Reference: {reference}.",
        "Tell the person that the site failed, and give them the reference.",
        {"reference": reference},
    )


def http_status(result: Result) -> int:
    return _STATUS_OF_REASON.get(result.get("reason", "")) or _STATUS_OF_CODE[result["code"]]
