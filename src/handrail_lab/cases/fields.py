"""The building blocks of the case format."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Discriminator, Field
from pydantic.alias_generators import to_camel

from handrail_lab.cases.matchers import check_matchers, check_pattern

Expected = Annotated[Any, AfterValidator(check_matchers)]
Pattern = Annotated[str, AfterValidator(check_pattern)]
Name = Annotated[str, Field(min_length=1)]


class CasePart(BaseModel):
    # A misspelt field must not turn into a check that is silently skipped.
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", strict=True, frozen=True)

    def states(self, field: str) -> bool:
        """Whether the file gives the field at all, for those where `null` is a value."""
        return field in self.model_fields_set

    def as_written(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_unset=True)


def told_apart_by(*keys: str) -> Discriminator:
    """Choose among a union's members, each tagged `<key>`, by which key an object has."""

    def choose(value: Any) -> str | None:
        if isinstance(value, CasePart):
            value = {to_camel(name) for name in value.model_fields_set}
        elif not isinstance(value, dict):
            return None
        return next((f"<{key}>" for key in keys if key in value), None)

    return Discriminator(
        choose,
        custom_error_type="unknown_kind",
        custom_error_message=f"should be an object with one of: {', '.join(keys)}",
    )
