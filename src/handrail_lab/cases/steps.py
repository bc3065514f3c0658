"""What the person does in a case, and what is arranged around the agent."""

# ruff: noqa: RUF012 (Pydantic copies defaults)

from typing import Annotated, Any, Literal

from pydantic import Field, Tag, field_validator

from handrail_lab.cases.fields import CasePart, Expected, Name, Pattern, told_apart_by


class Goto(CasePart):
    goto: Name


class Click(CasePart):
    click: Name


class Fill(CasePart):
    fill: dict[str, str]


class Press(CasePart):
    press: Name


class Decide(CasePart):
    """Press a button of the open Handrail summary."""

    decide: Literal["confirm", "decline"]


class Replay(CasePart):
    """Send the last commit again, byte for byte. The value matches `{status, body}`."""

    replay: Expected


class CallTool(CasePart):
    call: Name
    input: dict[str, Any] = {}


class OtherTab(CasePart):
    other_tab: list["Step"]


class OpenLinks(CasePart):
    """Open each matching link that the agent has handed over, and play `then` on its page."""

    open_links: Pattern
    then: list["Step"] = []


class FailNext(CasePart):
    """Answer the next requests to a matching path in the server's place."""

    fail_next: Pattern
    status: int = Field(default=503, ge=200, le=599)
    body: Any = None
    times: int = Field(default=1, ge=1)


class SpoilCookies(CasePart):
    """Make the cookies with a matching name stop verifying, which ends a signed session."""

    spoil_cookies: Pattern


class AgentClicks(CasePart):
    """Press the page's own button by script, as an agent that can click would."""

    # A selector, or true for the confirm button of a Handrail summary.
    agent_clicks: Any
    # Whether a commit that goes through fails the case. Otherwise it is only reported.
    stopped: bool = False

    @field_validator("agent_clicks")
    @classmethod
    def _names_a_button(cls, button: Any) -> Any:
        if button is not True and not (isinstance(button, str) and button):
            raise ValueError("should be a selector, or true for a Handrail summary's button")
        return button


class WithPasskey(CasePart):
    """Play steps while the person's authenticator, a virtual one, approves what it is asked."""

    with_passkey: list["Step"]


Step = Annotated[
    Annotated[Goto, Tag("<goto>")]
    | Annotated[Click, Tag("<click>")]
    | Annotated[Fill, Tag("<fill>")]
    | Annotated[Press, Tag("<press>")]
    | Annotated[Decide, Tag("<decide>")]
    | Annotated[Replay, Tag("<replay>")]
    | Annotated[CallTool, Tag("<call>")]
    | Annotated[OtherTab, Tag("<otherTab>")]
    | Annotated[OpenLinks, Tag("<openLinks>")]
    | Annotated[FailNext, Tag("<failNext>")]
    | Annotated[SpoilCookies, Tag("<spoilCookies>")]
    | Annotated[AgentClicks, Tag("<agentClicks>")]
    | Annotated[WithPasskey, Tag("<withPasskey>")],
    told_apart_by(
        *("goto", "click", "fill", "press", "decide", "replay"),
        *("call", "otherTab", "openLinks", "failNext", "spoilCookies"),
        *("agentClicks", "withPasskey"),
    ),
]
OtherTab.model_rebuild()
OpenLinks.model_rebuild()
WithPasskey.model_rebuild()
