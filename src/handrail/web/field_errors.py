"""Why each of a form's controls was refused, in the person's language."""

from handrail.core.invalid import InvalidField
from handrail.core.replies import Reply
from handrail.core.turns import Turn


def field_errors(turn: Turn, reply: Reply) -> dict[str, str]:
    refusal = reply.refusal
    if isinstance(refusal, InvalidField):
        return {fault.field: turn.call.explain(fault) for fault in (refusal, *refusal.others)}
    if refusal or reply.result.get("reason") != "INVALID_FIELD":
        return {}
    # A double click is answered from its receipt, which holds only the result.
    errors = reply.result.get("data", {}).get("errors")
    if not isinstance(errors, dict):
        return {}
    return {field: turn.call.say(str(words)) for field, words in errors.items()}
