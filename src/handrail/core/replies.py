"""What goes into the pipeline, and what comes out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from handrail.core.actions import Action, Update
from handrail.core.budget import fit
from handrail.core.inputs import offset_of
from handrail.core.models import Input, Summary, as_data
from handrail.core.ports import Entry, Intent, Step, Try
from handrail.core.results import Refusal, Result, success
from handrail.core.turns import Turn


class Binding(NamedTuple):
    """What the page fixed when it offered an action."""

    fields: Mapping[str, Any]
    state: Mapping[str, str]
    text: str  # both, as they were signed


class Ask(NamedTuple):
    """A request for an action, from a tool or a form."""

    action: Action
    values: Mapping[str, Any]
    binding: Binding
    key: str = ""  # the idempotency key
    shown: str = ""  # the confirmation that this tab has on screen
    awaited: str = ""  # the confirmation whose outcome this caller has not yet heard
    live: bool = True  # whether the page will be updated in place


class Decision(NamedTuple):
    """A summary's form, as it was sent."""

    token: str
    choice: str  # the person's "confirm" or "decline", or "withdraw" for a cancelled call
    passkey: str = ""
    ticked: Collection[str] = ()


class Opened(NamedTuple):
    """A summary to show, with the only copy of its intent's token."""

    token: str
    intent: Intent
    summary: Summary
    ticked: Collection[str] = ()  # by the person, in a decision that was refused


@dataclass(slots=True)
class Reply:
    result: Result
    action: Action | None = None
    given: Input | None = None
    refusal: Refusal | None = None
    update: Update | None = None
    entry: Entry | None = None
    audited: bool = False  # whether `entry` is in the audit trail, or for this tab only
    landing: str = ""
    home: str | None = None  # the page that this reply is to be shown on
    opened: Opened | None = None
    passkey: Mapping[str, Any] | None = None  # what the browser must ask the authenticator
    still_open: bool = False  # whether the summary on screen is what this reply is about
    closes: bool = False  # whether the summary on screen is finished with
    outdated: bool = False  # whether the page is known to show an earlier state
    earlier: "Reply | None" = None  # for a replayed intent: what its first use led to
    running: str = ""  # the confirmation to read again, since its effect has not ended
    ends_effect: bool = False  # whether this is how an effect ended
    committed: "Committed | None" = None  # for a commit whose effect is yet to be tried
    repeats: Intent | None = None  # for a call that asks again for this one's unsettled effect


class Committed(NamedTuple):
    first_try: Try
    output: object  # the commit half's


def succeeded(turn: Turn, action: Action, given: Input, output: object, *, live: bool) -> Reply:
    result = fit(success(as_data(output)), offset_of(given))
    turn.call.data = result["data"]
    view = action.view_function if live else None
    update = turn.invoke(action, view, given, output) if view else None
    return Reply(result, action, given, update=update, landing=turn.remarks.landing)


def refused(action: Action | None, refusal: Refusal) -> Reply:
    return Reply(fit(refusal.result), action, refusal=refusal)


def audited(turn: Turn, step: Step, reply: Reply, assurance: str = "") -> Reply:
    assert reply.action is not None
    reply.entry = turn.entry(reply.action, step, reply.result, assurance)
    reply.audited = True
    turn.ledger.record(reply.entry)
    return reply
