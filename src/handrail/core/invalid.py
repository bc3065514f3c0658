"""Refusals of input: what is wrong with one field, or with each of several."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

from pydantic import ValidationError
from pydantic_core.core_schema import ErrorType

from handrail.core.cutting import cut
from handrail.core.results import Refusal

_LONGEST_PROBLEM = 400
# More could not be named within a result's budget, and a long list can have thousands.
_MOST_FIELDS = 50
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_.-]{1,40}")
_CORRECT_THEM = "Correct every field in data.errors, and call again."

# The other two carry the words of a site's own validator.
_PYDANTICS_OWN = frozenset(get_args(ErrorType)) - {"value_error", "assertion_error"}

_NO_DATE = "Enter a date that exists, as YYYY-MM-DD."
# The mistakes that people make in forms, in words that can be translated. Others keep Pydantic's.
PROBLEMS = {
    "missing": "This field is required.",
    "string_too_short": "This needs at least %(min_length)s character(s).",
    "string_too_long": "Use at most %(max_length)s characters.",
    "greater_than_equal": "This must be at least %(ge)s.",
    "less_than_equal": "This must be at most %(le)s.",
    "int_parsing": "Enter a whole number.",
    "int_parsing_size": "This number is too large.",
    "float_parsing": "Enter a number.",
    "finite_number": "Enter a number.",
    "date_parsing": _NO_DATE,
    "date_from_datetime_parsing": _NO_DATE,
    "date_from_datetime_inexact": _NO_DATE,
    # Pydantic's words for these repeat the caller's own.
    "union_tag_invalid": "This must be one of %(expected_tags)s.",
    "uuid_parsing": "This must be a UUID.",
}


class InvalidField(Refusal):
    """`problem` is kept apart from the field's name so that a page can show it by the control."""

    def __init__(self, field: str, problem: str, **limits: object) -> None:
        # An unknown field's name is the caller's own text, so only a plain one is repeated.
        self.field = field if _PLAIN_NAME.fullmatch(field) else "input"
        self.problem = problem
        self.limits = limits
        self.words = problem % limits if limits else problem
        self.is_pydantics = False  # whether `problem` is in Pydantic's words, which are English
        self.others: list[InvalidField] = []  # the further fields that are wrong
        super().__init__(
            "INVALID_INPUT",
            "INVALID_FIELD",
            f"{self.field}: {self.words}",
            "Correct that field to match the tool's schema, and call again.",
            data={"field": self.field},
        )


def not_accepted(field: str) -> InvalidField:
    return InvalidField(field, "This field is not accepted here.")


def all_of(faults: Iterable[InvalidField]) -> InvalidField:
    """The first fault, which also tells of each other field's first."""
    by_field: dict[str, InvalidField] = {}
    for fault in faults:
        if len(by_field) < _MOST_FIELDS:
            by_field.setdefault(fault.field, fault)
    first, *others = by_field.values()
    if others:
        first.others = others
        _list_in_data(first)
    return first


def invalid_fields(errors: Mapping[str, Sequence[str]]) -> InvalidField:
    """A form's or a framework's errors, by field. Those of no field are under "".

    Such sentences often quote what somebody typed, so they go in `data` and not in the message.
    """
    faults = [
        InvalidField(str(field), cut(" ".join(map(str, problems)), _LONGEST_PROBLEM))
        for field, problems in errors.items()
        if problems
    ]
    refusal = all_of(faults or [InvalidField("", "This value is not accepted.")])
    refusal.message = f"{refusal.field}: See data.errors for what is wrong."
    _list_in_data(refusal)
    return refusal


def faults_in(error: ValidationError) -> list[InvalidField]:
    faults = []
    for found in error.errors(include_url=False, include_input=False)[: _MOST_FIELDS * 2]:
        field = ".".join(map(str, found["loc"]))
        if found["type"] in PROBLEMS:
            fault = InvalidField(field, PROBLEMS[found["type"]], **found.get("ctx", {}))
        else:
            problem = found["msg"].removeprefix("Value error, ")
            fault = InvalidField(field, problem[:_LONGEST_PROBLEM])
            fault.is_pydantics = found["type"] in _PYDANTICS_OWN
        faults.append(fault)
    return faults


def _list_in_data(refusal: InvalidField) -> None:
    errors = {fault.field: fault.words for fault in (refusal, *refusal.others)}
    refusal.data = {"field": refusal.field, "errors": errors}
    refusal.next_action = _CORRECT_THEM
