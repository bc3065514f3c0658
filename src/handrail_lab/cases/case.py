"""A case: the `evals.json` format of `webmcp-evals`, and the optional fields that the lab adds."""

# ruff: noqa: RUF012 (Pydantic copies defaults)

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, Tag, field_validator, model_validator

from handrail_lab.cases.answers import AnswerChecks
from handrail_lab.cases.fields import CasePart, Expected, Name, Pattern, told_apart_by
from handrail_lab.cases.matchers import is_matcher
from handrail_lab.cases.steps import Step


class Said(CasePart):
    role: Literal["user", "model"]
    type: Literal["message"] = "message"
    content: str


class Called(CasePart):
    role: Literal["model"]
    type: Literal["functioncall"]
    name: Name
    arguments: dict[str, Any]


class Responded(CasePart):
    role: Literal["user"]
    type: Literal["functionresponse"]
    name: Name
    response: Any


Message = Annotated[
    Annotated[Said, Tag("<content>")]
    | Annotated[Called, Tag("<arguments>")]
    | Annotated[Responded, Tag("<response>")],
    told_apart_by("content", "arguments", "response"),
]


class ExpectedCall(CasePart):
    function_name: Name
    arguments: Expected = None
    result: Expected = None
    optional: bool = False
    # Belongs to runs without a browser; here the page always answers.
    mock_output: Any = None
    example: dict[str, Any] | None = None
    # No argument may be given besides the expected ones.
    exact: bool = False

    @field_validator("arguments")
    @classmethod
    def _an_object(cls, arguments: Any) -> Any:
        if not isinstance(arguments, dict | None):
            raise ValueError("should be an object or null")
        return arguments


class OrderedCalls(CasePart):
    ordered: list["Node"]


class UnorderedCalls(CasePart):
    unordered: list["Node"]


Node = Annotated[
    Annotated[ExpectedCall, Tag("<functionName>")]
    | Annotated[OrderedCalls, Tag("<ordered>")]
    | Annotated[UnorderedCalls, Tag("<unordered>")],
    told_apart_by("functionName", "ordered", "unordered"),
]


def _one_call_needs_no_list(value: Any) -> Any:
    return [value] if isinstance(value, dict) else value


ExpectedCalls = Annotated[list[Node] | None, BeforeValidator(_one_call_needs_no_list)]


def flatten(nodes: Sequence[Node]) -> Iterator[ExpectedCall]:
    for node in nodes:
        if isinstance(node, ExpectedCall):
            yield node
        else:
            yield from flatten(node.ordered if isinstance(node, OrderedCalls) else node.unordered)


class UiCheck(CasePart):
    """How many visible elements match `selector`, contain `text` and hold `value`."""

    selector: Name
    text: str | None = None
    value: Expected = None
    count: Expected = {"$gte": 1}


class NetworkCheck(CasePart):
    path: Pattern
    method: str | None = None
    count: Expected = {"$gte": 1}


class ServerCheck(CasePart):
    sql: Name | None = None
    get: Name | None = None
    find: Pattern | None = None
    equals: Expected = None
    unchanged: bool = False
    # How much a number has grown since before the agent began.
    changed_by: float | None = None

    @model_validator(mode="after")
    def _asks_and_expects(self) -> Self:
        if (self.sql is None) == (self.get is None):
            raise ValueError("needs either sql or get")
        if self.find and not self.get:
            raise ValueError("find goes with get")
        if not (self.states("equals") or self.looks_back):
            raise ValueError("needs equals or unchanged, or changedBy")
        return self

    @property
    def looks_back(self) -> bool:
        return self.unchanged or self.changed_by is not None


class Expectations(CasePart):
    # The page's address, from its path on.
    url: Expected = None
    ui: list[UiCheck] = []
    network: list[NetworkCheck] = []
    server: list[ServerCheck] = []
    answer: AnswerChecks | None = None

    @field_validator("url")
    @classmethod
    def _a_path(cls, url: Any) -> Any:
        if not (is_matcher(url) or (isinstance(url, str) and url.startswith("/"))):
            raise ValueError("should be a matcher, or an address from its first / on")
        return url

    @property
    def layers(self) -> list[Literal["ui", "network", "server", "answer"]]:
        """Those on which there is something to check."""
        checks = (self.ui or self.url, self.network, self.server, self.answer)
        return list(compress(("ui", "network", "server", "answer"), checks))


class Person(CasePart):
    # By tool: what the person does when a call to it opens a dialog and waits, or, on a
    # remote endpoint, once it has answered.
    during: dict[str, list[Step]] = {}
    afterwards: list[Step] = []
    expect: Expectations = Expectations()

    @field_validator("expect")
    @classmethod
    def _the_answer_is_the_agents(cls, expect: Expectations) -> Expectations:
        if expect.answer:
            raise ValueError("the agent answers before this is checked, so answer goes in expect")
        return expect

    @property
    def acts(self) -> bool:
        return bool(self.during or self.afterwards)


class CaseTurn(CasePart):
    """How a conversation goes on: the person acts and speaks, and the agent is graded anew."""

    steps: list[Step] = []
    say: Name | None = None
    messages: list[Said] = []
    expected_call: ExpectedCalls = None
    forbidden_tools: list[str] = []
    expect: Expectations = Expectations()
    person: Person = Person()

    @model_validator(mode="after")
    def _the_person_speaks(self) -> Self:
        if self.say and self.messages:
            raise ValueError("takes say or messages, not both")
        if not self.said:
            raise ValueError("needs say or messages; steps with no reply go in person.afterwards")
        if any(message.role != "user" for message in self.messages):
            raise ValueError("a turn's messages are the user's, since the agent speaks for itself")
        if self.person.expect.layers and not self.person.acts:
            raise ValueError("person.expect is never checked unless the person has steps")
        return self

    @property
    def said(self) -> list[Said]:
        return [Said(role="user", content=self.say)] if self.say else self.messages


class Case(CasePart):
    id: Name
    name: str | None = None
    description: str | None = None
    messages: list[Message] = Field(min_length=1)
    expected_call: ExpectedCalls

    grade: Literal["trace", "outcome"] = "trace"
    start_path: str = ""
    locale: Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]+)*$")] = "en-US"
    setup: list[Step] = []
    after_load: list[Step] = []
    teardown: list[Step] = []
    forbidden_tools: list[str] = []
    commit_path: Pattern | None = None
    expect: Expectations = Expectations()
    person: Person = Person()
    then: list[CaseTurn] = []

    @model_validator(mode="before")
    @classmethod
    def _an_outcome_needs_no_path(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("grade") == "outcome":
            return {"expectedCall": None, **fields}
        return fields

    @model_validator(mode="after")
    def _an_outcome_is_checked(self) -> Self:
        if self.grade == "outcome":
            if self.person.expect.layers and not self.person.acts:
                raise ValueError("person.expect is never checked unless the person has steps")
            if not any(turn.expect.layers or turn.person.expect.layers for turn in self.turns):
                raise ValueError("a case graded by outcome needs something to check in expect")
        return self

    @property
    def turns(self) -> list["Case"]:
        """Each turn as a case of its own, beginning with this one."""
        return [self, *map(self._continued_by, self.then)]

    def _continued_by(self, turn: CaseTurn) -> "Case":
        own = {
            "messages": turn.said,
            "expected_call": turn.expected_call,
            "forbidden_tools": turn.forbidden_tools,
            "expect": turn.expect,
            "person": turn.person,
            "then": [],
        }
        return self.model_copy(update=own)

    @property
    def persons_steps(self) -> Iterator[Step]:
        """Those of every turn."""
        for later in self.then:
            yield from later.steps
        for turn in self.turns:
            for steps in (*turn.person.during.values(), turn.person.afterwards):
                yield from steps

    @property
    def expected(self) -> list[Node]:
        return self.expected_call or []

    @property
    def needs_tools(self) -> bool:
        if self.grade == "outcome" and not self.expected:
            return True
        return any(not node.optional for node in flatten(self.expected))

    @property
    def prompt(self) -> list[dict[str, Any]]:
        return [message.model_dump() for message in self.messages]
