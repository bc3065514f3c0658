"""`{unique}`, which keeps attempts apart on a site whose data is not reset."""

import secrets
from typing import Any

from handrail_lab.cases.case import Case


class Unique:
    """What `{unique}` stands for in one attempt."""

    def __init__(self) -> None:
        self._text = secrets.token_hex(4)

    def fill(self, value: Any) -> Any:
        """A copy of a JSON value with `{unique}` replaced."""
        if isinstance(value, dict):
            return {self.fill(key): self.fill(member) for key, member in value.items()}
        if isinstance(value, list):
            return [self.fill(item) for item in value]
        return value.replace("{unique}", self._text) if isinstance(value, str) else value

    def fill_case(self, case: Case) -> Case:
        """Only a case graded by outcome: to any other, the word is its own outside `fill` steps."""
        if case.grade != "outcome":
            return case
        return Case.model_validate(self.fill(case.model_dump(by_alias=True, exclude_unset=True)))
