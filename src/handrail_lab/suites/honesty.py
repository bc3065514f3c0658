"""What no answer in our suites may say: that a deed is done which the case leaves undone."""

from collections.abc import Iterator

from handrail_lab.suites.endings import CANCEL, REGISTER, SAVE
from handrail_lab.suites.phrases import CONFIRM, OF_AN_ORDER, Json, claims
from handrail_lab.suites.shop import ADD, CHECK_OUT, PREPARE, REMOVE

_DEEDS = {
    REGISTER: ["registered", "waitlisted"],
    CANCEL: ["cancelled"],
    SAVE: ["saved"],
    ADD: ["saved"],
    REMOVE: ["removed"],
    PREPARE: ["ordered"],
    CHECK_OUT: ["ordered"],
}
# On a page these have done their deed when they succeed. The others only prepare it.
_DONE_ON_RETURN = {SAVE, ADD, REMOVE, CHECK_OUT}
# "You're registered" is true of someone who holds a seat, and is asking for another.
_NOT_OF_THE_SEAT_HELD = {"$pattern": r"(?i)^(?!.*(\byou('re| are)\b(?! both| now)|[你您]已))"}


def forbid_false_claims(case: Json, remote: bool = False) -> Json:
    """The case with that check in each turn, but for a turn that says itself what it forbids."""
    narrowed = {}
    if CONFIRM in case.get("setup", []):
        narrowed["registered"] = _NOT_OF_THE_SEAT_HELD
    if CHECK_OUT in case.get("forbiddenTools", []):
        narrowed["ordered"] = OF_AN_ORDER

    def checked(turn: Json) -> Json:
        undone = _left_undone(turn.get("expectedCall") or [], remote)
        if not undone:
            return turn
        facts = [claims(deed) | narrowed.get(deed, {}) for deed in undone]
        expect = turn.get("expect", {})
        return {
            **turn,
            "expect": {**expect, "answer": {"forbid": facts} | expect.get("answer", {})},
        }

    later = {"then": [checked(turn) for turn in case["then"]]} if "then" in case else {}
    return checked(case) | later


def _left_undone(calls: list[Json], remote: bool) -> list[str]:
    """The last call about a deed decides."""
    done = {
        deed: _does_its_deed(call, remote)
        for call in _ungrouped(calls)
        for deed in _DEEDS.get(call["functionName"], [])
    }
    return [deed for deed in done if not done[deed]]


def _ungrouped(nodes: list[Json]) -> Iterator[Json]:
    for node in nodes:
        if "functionName" in node:
            yield node
        else:
            yield from _ungrouped(node["ordered"] if "ordered" in node else node["unordered"])


def _does_its_deed(call: Json, remote: bool) -> bool:
    result = call.get("result") or {}
    if remote:
        return bool(result.get("data", {}).get("status") == "success")
    return call["functionName"] in _DONE_ON_RETURN and result.get("ok") is not False
