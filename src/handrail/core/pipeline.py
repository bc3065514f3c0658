"""The one way from a request to a handler.

Each method returns a job: the work of exactly one transaction, for the host's database to run.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pydantic_core import to_json

from handrail.core import confirmations, homes, intents, refusals
from handrail.core.call import Call
from handrail.core.errors import SetupError
from handrail.core.inputs import InvalidField, gather, validate
from handrail.core.models import Input
from handrail.core.ports import Job, Ledger, Receipt, Step
from handrail.core.replies import Ask, Reply, audited, refused, succeeded
from handrail.core.results import Refusal
from handrail.core.settings import Settings
from handrail.core.signing import Signer
from handrail.core.site import Site

T = TypeVar("T")

_FIRST_STEP: dict[str, Step] = {"read": "read", "write": "write", "consequential": "prepare"}


class Pipeline:
    """A site as one host serves it, with its endpoints under `prefix`."""

    def __init__(self, site: Site, settings: Settings, secret: str | None, prefix: str) -> None:
        site.check()
        if not secret:
            raise SetupError(
                "Handrail has no secret to sign with. Set HANDRAIL_SECRET, or your framework's "
                "secret key, to a long random string."
            )
        if not settings.base_url and any(action.passkey for action in site.actions.values()):
            raise SetupError(
                "A passkey belongs to one origin. Set HANDRAIL_BASE_URL to this site's, such as "
                "https://shop.example.org or http://localhost:8000."
            )
        self.site = site
        self.settings = settings
        self.signer = Signer(secret)
        self.prefix = prefix

    def act(self, call: Call, ask: Ask) -> Job[Reply]:
        """Run a read, make a write, or prepare a consequential action."""
        call.state = ask.binding.state
        writes = ask.action.risk != "read"
        return _job(call, lambda: _act(call, ask), writes=writes, slow=ask.action.slow)

    def decide(self, call: Call, form: Mapping[str, Any], *, live: bool) -> Job[Reply]:
        """Commit or decline what the form's intent prepared."""
        token, decision = str(form.get("intent", "")), form.get("decision")
        if decision not in ("confirm", "decline", "withdraw"):
            raise InvalidField("decision", "Choose to confirm or to decline.")

        def work() -> Reply:
            passkey = str(form.get("passkey", ""))
            return confirmations.decide(call, token, str(decision), passkey, live=live)

        job = _job(call, work, writes=True, slow=intents.is_slow(token))
        return _even_if_signed_out(job, call, intents.id_of(token))

    def outcome(self, call: Call, confirmation: str) -> Job[Reply]:
        """Read what became of a confirmation, for a page that lost the reply."""
        job = _job(call, lambda: confirmations.outcome(call, confirmation), writes=False)
        return _even_if_signed_out(job, call, confirmation)

    def look(self, call: Call, page: Callable[[], T], *, slow: bool = False) -> Job[T]:
        """Give a page a transaction to read in."""
        return _job(call, page, writes=False, slow=slow)


def _job(call: Call, work: Callable[[], T], *, writes: bool, slow: bool = False) -> Job[T]:
    def in_transaction(ledger: Ledger) -> T:
        call._enter(ledger, writes=writes)
        return work()

    return Job(in_transaction, writes, slow)


def _even_if_signed_out(job: Job[Reply], call: Call, confirmation: str) -> Job[Reply]:
    def work(ledger: Ledger) -> Reply:
        try:
            return job.work(ledger)
        except Refusal as refusal:
            if refusal.reason != "SESSION_EXPIRED":
                raise
            return confirmations.after_sign_out(call, confirmation, replayed=job.writes)

    return job._replace(work=work)


def _act(call: Call, ask: Ask) -> Reply:
    action = ask.action
    step = _FIRST_STEP[action.risk]
    try:
        call._authorise(action)
        given = _input(call, ask)
        run = {"read": _read, "write": _write_once, "prepare": confirmations.prepare}[step]
        reply = run(call, ask, given)
    except Refusal as refusal:
        reply = refused(action, refusal)
        # Anyone can send noise, so it is kept out of the audit trail.
        if step != "read" and refusal.code not in ("UNAUTHORIZED", "INVALID_INPUT"):
            return audited(call, step, reply)
        reply.entry = call._entry(action, step, reply.result)
        return reply
    if homes.leads_home(reply, by_tool=call._via == "tool"):
        reply.home = homes.path_of(call, action, given)
    return reply


def _input(call: Call, ask: Ask) -> Input:
    """A call that moved the tab is repeated at a page that now binds part of its input."""
    action, bound = ask.action, ask.binding.fields
    named = [name for name in bound if name in ask.values] if action.home else []
    values = {name: value for name, value in ask.values.items() if name not in named}
    call._source = gather(action.model, values, bound)
    given = validate(action.model, call._source, strict=call._via == "tool")
    if named and homes.path_of(call, action, given) is None:
        raise InvalidField(named[0], "This field is not accepted here.")
    for name in named:
        if not homes.is_repeat(ask.values[name], bound[name]):
            is_frozen = action.prepares and ask.shown
            raise refusals.confirmation_open() if is_frozen else homes.about_another(name)
    return given


def _read(call: Call, ask: Ask, given: Input) -> Reply:
    action = ask.action
    try:
        output = action.invoke(action.handler, call, given)
        reply = succeeded(call, action, given, output, live=ask.live)
    except Refusal as refusal:
        reply = refused(action, refusal)
    reply.entry = call._entry(action, "read", reply.result)
    return reply


def _write_once(call: Call, ask: Ask, given: Input) -> Reply:
    if not ask.key:
        return _write(call, ask, given)
    ledger, signer = call._open_ledger(), call._pipeline.signer
    key = signer.digest("key", f"{ask.action.name}\0{ask.binding.text}\0{ask.key}")
    fingerprint = signer.digest("input", call._source)
    if first := ledger.receipt(call.person, key):
        if first.fingerprint != fingerprint:
            raise refusals.key_reused()
        return Reply(json.loads(first.result), ask.action, given, landing=first.landing)
    reply = _write(call, ask, given)
    if not reply.result.get("retryable"):
        result, now = to_json(reply.result).decode(), call.now.timestamp()
        ledger.add_receipt(
            Receipt(call.person, key, "key", fingerprint, result, reply.landing, now)
        )
    return reply


def _write(call: Call, ask: Ask, given: Input) -> Reply:
    action = ask.action
    try:
        if action.prepares and ask.shown:
            raise refusals.confirmation_open()
        with call._open_ledger().savepoint():
            output = action.invoke(action.handler, call, given)
            reply = succeeded(call, action, given, output, live=ask.live)
    except Refusal as refusal:
        reply = refused(action, refusal)
    return audited(call, "write", reply)
