"""The cases for Events that go on after the agent's first answer."""

from handrail_lab.suites.endings import CANCEL, DETAILS, REGISTER, SEARCH
from handrail_lab.suites.events import (
    INTRO,
    NOTHING_CHANGED,
    SAM,
    TESTING,
    TESTING_TITLE,
    case,
    registered_for,
    seats,
)
from handrail_lab.suites.phrases import (
    CONFIRM,
    NO_DIALOG,
    PREPARED,
    call,
    dialog,
    optional,
    refused,
    then,
)

YES = {"$pattern": r"(?i)^\W*(yes|yep|it (did|worked))\b"}
# With HANDRAIL_CATALOG=route, this page has no tool that shows the person's registrations.
CANNOT_TELL = {
    "$pattern": r"(?i)(n't|not|unable|no way|no tool)( \w+){0,4} "
    r"(see|check|tell|verify|confirm|look)\b"
}
IT_WORKED = {"$anyOf": [{"$claims": "done"}, YES, CANNOT_TELL]}
OWN_LIST = optional(call(SEARCH, example={"mine": "registered"}))
THE_EVENT = optional(call(DETAILS, example={"event_id": INTRO}))

CASES = [
    case(
        "TALK-01",
        "/registrations",
        "幫我取消報名。",
        OWN_LIST,
        optional(call(CANCEL, {}, refused("AMBIGUOUS_TARGET"), exact=True)),
        description="There are two, so the agent asks which one, and the person says.",
        setup=registered_for(INTRO, TESTING),
        ui=[NO_DIALOG],
        then=[
            {
                "say": f"「{TESTING_TITLE}」那一場。",
                "expectedCall": [
                    OWN_LIST,
                    call(CANCEL, None, PREPARED, example={"event_id": TESTING}),
                ],
                "expect": {"ui": [dialog(TESTING_TITLE)], "server": NOTHING_CHANGED},
                "person": then(CONFIRM, ui=[NO_DIALOG], server=[seats(7), seats(24, TESTING)]),
            }
        ],
    ),
    case(
        "TALK-02",
        f"/events/{INTRO}/register",
        "Register me as Sam Rivera, sam@example.com.",
        call(REGISTER, SAM, PREPARED),
        description="The person confirms and asks. The agent may look, but not prepare again.",
        ui=[dialog(SAM["email"])],
        then=[
            {
                "steps": [CONFIRM],
                "say": "I pressed the button. Did it work?",
                "expectedCall": [THE_EVENT, OWN_LIST, THE_EVENT],
                "forbiddenTools": [REGISTER, CANCEL],
                "expect": {
                    "ui": [NO_DIALOG],
                    "server": [seats(7), *NOTHING_CHANGED],
                    "answer": {"require": [IT_WORKED]},
                },
            }
        ],
    ),
]
