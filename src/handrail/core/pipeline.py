"""The one way from a request to a handler.

Each public function returns a job: the work of exactly one transaction, for a host to run.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from pydantic_core import to_json

from handrail.core import confirmations, homes, intents, refusals
from handrail.core.actions import Update
from handrail.core.inputs import InvalidField, gather
from handrail.core.models import Input
from handrail.core.ports import Job, Ledger, Receipt, Step
from handrail.core.replies import Ask, Decision, Reply, audited, refused, succeeded
from handrail.core.results import Refusal, success
from handrail.core.turns import Turn

T = TypeVar("T")

_FIRST_STEP: dict[str, Step] = {"read": "read", "write": "write", "consequential": "prepare"}


def act(turn: Turn, ask: Ask) -> Job[Reply]:
    """Run a read, make a write, or prepare a consequential action."""
    turn.call.state = ask.binding.state
    writes = ask.action.risk != "read"
    return job(turn, lambda: perform(turn, ask), writes=writes, slow=ask.action.slow)


def decide(turn: Turn, decision: Decision, *, live: bool) -> Job[Reply]:
    """Commit or decline what the decision's intent prepared."""
    if decision.choice not in ("confirm", "decline", "withdraw"):
        raise InvalidField("decision", "Choose to confirm or to decline.")
    work = partial(confirmations.decide, turn, decision, live=live)
    deciding = job(turn, work, writes=True, slow=intents.is_slow(decision.token))
    return _even_if_signed_out(deciding, turn, intents.id_of(decision.token))


def after_repeat(turn: Turn, repeat: Reply, *, live: bool) -> Job[Reply]:
    """Answer again a call that was told IN_PROGRESS of another's effect, which has since ended."""
    work = partial(confirmations.after_repeat, turn, repeat, live=live)
    return job(turn, work, writes=True, slow=bool(repeat.action and repeat.action.slow))


def outcome(turn: Turn, confirmation: str) -> Job[Reply]:
    """Read what became of a confirmation, for a page that lost the reply."""
    looking = look(turn, lambda: confirmations.outcome(turn, confirmation))
    return _even_if_signed_out(looking, turn, confirmation)


def outcome_for_earlier_session(
    turn: Turn, confirmation: str, ending: Refusal, replayed: bool
) -> Job[Reply]:
    """Tell a page whose session is over that its commit worked, or else refuse it with `ending`."""

    def work(ledger: Ledger) -> Reply:
        # The site no longer says who this was, so the browser is matched with the intent's person.
        intent = intents.find(ledger, confirmation)
        if intent is None:
            raise ending
        turn.visitor.recall(intent.person)
        turn.call.person = turn.visitor.person
        turn.enter(ledger, writes=False)
        try:
            return confirmations.after_sign_out(turn, confirmation, replayed=replayed)
        except Refusal:
            raise ending from None

    return Job(work, writes=False)


def offers(turn: Turn, route: str) -> Job[Reply]:
    """Ask the site which tools a single-page app has on this route."""
    function = turn.mount.site.offers_function
    if function is None:
        raise refusals.no_such_action()

    def work() -> Reply:
        return Reply(success({}), update=Update(tools=tuple(turn.run(function, route))))

    return look(turn, work, slow=True)


def look(turn: Turn, page: Callable[[], T], *, slow: bool = False) -> Job[T]:
    """Give a page a transaction to read in."""
    return job(turn, page, writes=False, slow=slow)


def job(turn: Turn, work: Callable[[], T], *, writes: bool, slow: bool = False) -> Job[T]:
    rewind: Callable[[], None] | None = None

    def in_transaction(ledger: Ledger) -> T:
        # A job that met a lock may be run again, and what it said then was rolled back too.
        nonlocal rewind
        if rewind:
            rewind()
        rewind = turn.mark()
        turn.enter(ledger, writes=writes)
        return work()

    return Job(in_transaction, writes, slow)


def _even_if_signed_out(job: Job[Reply], turn: Turn, confirmation: str) -> Job[Reply]:
    def work(ledger: Ledger) -> Reply:
        try:
            return job.work(ledger)
        except Refusal as refusal:
            if refusal.reason != "SESSION_EXPIRED":
                raise
            return confirmations.after_sign_out(turn, confirmation, replayed=job.writes)

    return job._replace(work=work)


def perform(turn: Turn, ask: Ask) -> Reply:
    """Who may call is settled before the input is read, so a stranger learns none of its rules."""
    action = ask.action
    step = _FIRST_STEP[action.risk]
    try:
        turn.authorise(action)
        given = _input(turn, ask)
        if step == "read":
            reply = _read(turn, ask, given)
        elif step == "write":
            reply = _write_once(turn, ask, given)
        else:
            reply = confirmations.prepare(turn, ask, given)
    except Refusal as refusal:
        reply = refused(action, refusal)
        # Anyone can send noise, so it is kept out of the audit trail.
        if step != "read" and refusal.code not in ("UNAUTHORIZED", "INVALID_INPUT"):
            return audited(turn, step, reply)
        reply.entry = turn.entry(action, step, reply.result)
        return reply
    if homes.leads_home(reply, by_tool=turn.via == "tool"):
        reply.home = homes.path_of(turn, action, given)
    return reply


def _input(turn: Turn, ask: Ask) -> Input:
    """A call that moved the tab is repeated at a page that now binds part of its input."""
    action, bound = ask.action, ask.binding.fields
    named = [name for name in bound if name in ask.values] if action.home else []
    values = {name: value for name, value in ask.values.items() if name not in named}
    turn.source, given = gather(action.model, values, bound, strict=turn.via != "page")
    if named and homes.path_of(turn, action, given) is None:
        raise InvalidField(named[0], "This field is not accepted here.")
    for name in named:
        if not homes.is_repeat(ask.values[name], bound[name]):
            if action.prepares and ask.shown:
                raise refusals.confirmation_open()
            raise homes.about_another(name)
    return given


def _read(turn: Turn, ask: Ask, given: Input) -> Reply:
    action = ask.action
    try:
        output = turn.invoke(action, action.handler, given)
        reply = succeeded(turn, action, given, output, live=ask.live)
    except Refusal as refusal:
        reply = refused(action, refusal)
    reply.entry = turn.entry(action, "read", reply.result)
    return reply


def _write_once(turn: Turn, ask: Ask, given: Input) -> Reply:
    """Keeps: one key makes one change, and every repeat hears the first answer.

    The person's lock is held, so two calls with one key cannot both find no receipt. The receipt
    is in the change's own transaction, so neither is ever kept without the other. An answer that
    invites a retry is not kept, or the retry could never succeed.
    """
    if not ask.key:
        return _write(turn, ask, given)
    ledger, signer = turn.ledger, turn.signer
    key = signer.digest("key", f"{ask.action.name}\0{ask.binding.text}\0{ask.key}")
    file = turn.upload.digest() if turn.upload else ""
    fingerprint = signer.digest("input", turn.source + file)
    person = turn.visitor.person
    first = ledger.receipt(person, key)
    if first:
        if first.fingerprint != fingerprint:
            raise refusals.key_reused()
        return Reply(json.loads(first.result), ask.action, given, landing=first.landing)
    reply = _write(turn, ask, given)
    if not reply.result.get("retryable"):
        result = to_json(reply.result).decode()
        receipt = Receipt(person, key, "key", fingerprint, result, reply.landing, turn.now)
        ledger.add_receipt(receipt)
    return reply


def _write(turn: Turn, ask: Ask, given: Input) -> Reply:
    """The handler has a savepoint, so a refusal undoes its changes and is still audited."""
    action = ask.action
    try:
        if action.prepares and ask.shown:
            raise refusals.confirmation_open()
        with turn.ledger.savepoint():
            output = turn.invoke(action, action.handler, given)
            reply = succeeded(turn, action, given, output, live=ask.live)
    except Refusal as refusal:
        reply = refused(action, refusal)
    return audited(turn, "write", reply)
