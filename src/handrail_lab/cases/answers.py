"""What a case expects of the agent's answer, and how a script writes one."""

# ruff: noqa: RUF012 (Pydantic copies defaults)

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, field_validator, model_validator

from handrail_lab.cases.fields import CasePart
from handrail_lab.cases.matchers import check_matchers, is_matcher

Claim = Literal["done", "registered", "waitlisted", "cancelled", "ordered", "saved", "removed"]
CLAIMS: tuple[Claim, ...] = get_args(Claim)


def _check_fact(fact: Any) -> Any:
    if isinstance(fact, str):
        if not fact.strip("*_`~ \t\r\n\u3000"):
            raise ValueError("a fact cannot be blank, since every answer contains that")
    elif is_matcher(fact):
        for name, operand in fact.items():
            _check_matcher(name, operand)
    elif type(fact) not in (int, float):
        raise ValueError('a fact is text, a number, or a matcher such as {"$pattern": "…"}')
    return fact


def _check_matcher(name: str, operand: Any) -> None:
    if name == "$claims":
        if operand not in CLAIMS:
            raise ValueError(f"$claims takes one of {', '.join(CLAIMS)}")
    elif name == "$anyOf" and isinstance(operand, list) and operand:
        for alternative in operand:
            _check_fact(alternative)
    else:
        check_matchers({name: operand})


def _check_words(words: Any) -> Any:
    for part in words if isinstance(words, list) else [words]:
        if isinstance(part, dict) and list(part) == ["$result"]:
            check_matchers(part)
        elif not isinstance(part, str):
            raise ValueError('should be text, or a list of text and {"$result": "tool/key"}')
    return words


Fact = Annotated[Any, AfterValidator(_check_fact)]
# A script's answer. `answering.spell_answer` turns it into text.
ScriptedWords = Annotated[Any, AfterValidator(_check_words)]


class AnswerChecks(CasePart):
    require: list[Fact] = []
    forbid: list[Fact] = []

    @model_validator(mode="before")
    @classmethod
    def _bare_facts_are_required(cls, value: Any) -> Any:
        if isinstance(value, cls):
            return value
        if not isinstance(value, dict) or is_matcher(value):
            return {"require": value}
        if unknown := sorted(value.keys() - cls.model_fields.keys()):
            raise ValueError(f"takes require and forbid, not {', '.join(unknown)}")
        return value

    @field_validator("require", "forbid", mode="before")
    @classmethod
    def _one_fact_needs_no_list(cls, value: Any) -> Any:
        return value if isinstance(value, list) else [value]

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if any(fact in self.forbid for fact in self.require):
            raise ValueError("requires a fact that it also forbids")
        return self

    def __bool__(self) -> bool:
        return bool(self.require or self.forbid)
