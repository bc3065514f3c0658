"""Responses that come with HTTP 200, and yet are not a model's whole reply."""

from pydantic_ai.messages import ModelResponse

# Providers keep adding ways to fail, so any reason that is not known to be sound is a fault.
_SOUND = {"stop", "tool_call"}
# What compatible servers say for the same, which pydantic-ai does not translate.
_SOUND_ELSEWHERE = {"stop", "eos", "eos_token", "end_turn", "stop_sequence", "tool_use"}
_FAULTS = {"length": "was cut short", "content_filter": "was blocked"}


def bad_ending(response: ModelResponse, *, has_called: bool) -> str | None:
    """What went wrong, to follow the model's name, with the provider's own word for it."""
    details = response.provider_details or {}
    reason = details.get("finish_reason")
    if "block_reason" in details:
        return f"blocked the prompt ({details['block_reason']})"
    if "refusal" in details:
        return f"refused to reply (refusal: {' '.join(details['refusal'].split())})"
    sound = response.finish_reason in _SOUND or not reason or reason.lower() in _SOUND_ELSEWHERE
    if not sound:
        fault = _FAULTS.get(response.finish_reason or "", "did not finish its reply")
        return f"{fault} ({reason})"
    # To stop without a word once its calls are made is the model's own choice, and is graded.
    is_silent = has_called and response.finish_reason == "stop"
    if not (response.tool_calls or (response.text or "").strip() or is_silent):
        return f"gave an empty reply ({reason or 'no reason given'})"
    return None
