"""An action's output schema is true of all that it returns."""

import json
import math
from datetime import date
from typing import Annotated, Literal

import pytest
from jsonschema import Draft202012Validator
from pydantic import ConfigDict, Field, RootModel, field_serializer

from handrail import Input, Output, Refusal, Site
from handrail.core.output_schemas import output_schema
from support.inputs import offering

PROSE = "Bring a laptop and a question. " * 60
LONG_CHOICE = "a choice that reads like a whole sentence " * 40


class Cat(Output):
    kind: Literal["cat"] = "cat"


class Dog(Output):
    kind: Literal["dog"] = "dog"
    url: str = "https://example.com/" + "a1" * 900


class Fussy(Output):
    """A note for the site's developers."""

    model_config = ConfigDict(extra="forbid")
    text: str = Field(PROSE, min_length=1800, pattern=r"\. $", description="What to bring.")
    choice: Literal[LONG_CHOICE] = LONG_CHOICE
    numbers: list[int] = Field(list(range(900)), min_length=900)
    alike: set[str] = Field({PROSE + "a", PROSE + "b"})
    pair: tuple[str, int] = (PROSE, 1)
    pet: Annotated[Cat | Dog, Field(discriminator="kind")] = Dog()
    level: Literal["low", "high"] | None = None
    seats: int


class Clashing(Output):
    omitted: str = "nothing"
    omitted_fields: bool = False
    next_offset: str = "none"
    url: str = Dog().url
    numbers: list[int] = Field(list(range(900)))


class Loose(Output):
    day: date = date(2031, 3, 8)
    id: int = None

    @field_serializer("day")
    def _as_number(self, day):
        return day.toordinal()


class Measured(Output):
    mean: float = math.nan
    bounds: list[float] = Field([-math.inf, 0.5, math.inf])
    word: str = "NaN"


class Tree(Output):
    name: str = PROSE
    branches: list["Tree"] = Field([])


class Opaque(Output):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    thing: Site | None = None
    count: int = 1


class Unschemable(Output):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    things: list[Site] = Field([])


class Paging(Input):
    offset: int = 0
    refuse: bool = False


@pytest.fixture
def serve(tmp_path):
    """Gives the validator of a tool that returns `output`, its result, and its refusal."""

    def serve(output, annotation=None, risk="read"):
        site = Site(catalog=["tell"])

        def tell(call, given: Paging):
            """Tell."""
            if given.refuse:
                data = {"seats": "none", "name": 1, "numbers": PROSE}
                raise Refusal("CONFLICT", "NO", "No.", data=data)
            return output

        tell.__annotations__["return"] = annotation or type(output)
        getattr(site, risk)()(tell)
        with offering(tmp_path, site) as person:
            schema = output_schema(person.tools["tell"].get("dataSchema"))
            results = person.call("tell"), person.call("tell", {"refuse": True})
        Draft202012Validator.check_schema(schema)
        return Draft202012Validator(schema), *results

    return serve


@pytest.mark.parametrize(
    "output",
    [
        Fussy(seats=1),
        Clashing(),
        Loose(),
        Tree(branches=[Tree(branches=[Tree()] * 9)] * 9),
        RootModel[dict[str, str]]({f"field{number}": "x" for number in range(400)}),
        RootModel[list[int]]([1, 2]),
        RootModel[list[str]]([PROSE] * 40),
        RootModel[str](PROSE),
        Measured(),
        Opaque(),
        Unschemable(),
    ],
    ids=lambda output: type(output).__name__,
)
def test_a_result_fits_its_schema_however_it_was_cut_and_so_does_a_refusal(serve, output):
    validator, result, refusal = serve(output)
    assert (result["code"], refusal["code"]) == ("SUCCESS", "CONFLICT")
    validator.validate(result)
    validator.validate(refusal)


@pytest.mark.parametrize("risk", ["read", "write"])
def test_the_schema_still_says_what_each_field_is(serve, risk):
    validator, result, _ = serve(Fussy(seats=1), risk=risk)
    for wrong in {"seats": "1"}, {"level": "middle"}, {"pet": {"kind": "cow"}}, {"pair": [1]}:
        assert not validator.is_valid(result | {"data": wrong}), wrong
    text = json.dumps(validator.schema)
    assert "What to bring." in text and "developers" not in text


@pytest.mark.parametrize("annotation", ["Unknown", "date[int]", "json.Nothing", "the rows", dict])
def test_an_annotation_that_tells_nothing_leaves_the_data_open(serve, annotation):
    validator, result, _ = serve({"seats": 1}, annotation)
    assert (result["data"], validator.schema) == ({"seats": 1}, output_schema(None))


@pytest.mark.parametrize("output", [Measured(), Measured().model_dump()])
def test_a_number_that_json_lacks_goes_out_as_null(serve, output):
    _, result, _ = serve(output)
    assert result["data"] == {"mean": None, "bounds": [None, 0.5, None], "word": "NaN"}


def test_a_bare_list_stays_a_list_and_says_when_it_was_cut(serve):
    _, result, _ = serve(RootModel[list[int]](list(range(900))))
    assert result["data"][:3] == [0, 1, 2] and len(result["data"]) < 900
    assert "For the rest" in result["nextAction"]
