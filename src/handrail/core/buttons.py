"""What the person reads before they confirm a write that an assistant's link asks for."""

import json

from handrail.core.actions import Action
from handrail.core.models import Input, Summary
from handrail.core.rehearsals import rehearse
from handrail.core.results import Refusal
from handrail.core.turns import Turn


def summary_of_write(turn: Turn, action: Action, given: Input) -> Summary:
    """The one that the site's check gives, or else the whole input. The handler does not run."""
    remote = turn.mount.site.remote
    tool = remote.tools.get(action.name) if remote else None
    answer = rehearse(turn, action, given, (tool and tool.check) or _accept)
    if isinstance(answer, Refusal):
        raise answer
    if isinstance(answer, Summary):
        return answer
    say = turn.call.say
    lines = [
        (say(name.replace("_", " ").capitalize()), _in_words(turn, value))
        for name, value in json.loads(turn.source).items()
    ]
    return Summary(say(action.label), lines)


def _accept(*_: object) -> None:
    """Calling it binds the action's form, if it has one, which may refuse."""


def _in_words(turn: Turn, value: object) -> str:
    if isinstance(value, bool):
        return turn.call.say("Yes") if value else turn.call.say("No")
    if value in (None, "", []):
        return turn.call.say("(empty)")
    if isinstance(value, list):
        return ", ".join(_in_words(turn, item) for item in value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)
