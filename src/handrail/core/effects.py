"""An effect's life: recorded with its commit, tried outside any transaction, and closed once.

    commit ─→ running ─ a try returns ─────→ succeeded
                 ↺    ─ a try is refused ──→ refused
                      ─ its time is up ────→ unknown

A running effect is due at some time. Whoever starts a try first moves that time on by a lease, so
if the try fails, hangs or dies with its process, the effect simply falls due again.
"""

import json
import time
from typing import Any, NamedTuple

from pydantic_core import to_json

from handrail.core import progress, refusals
from handrail.core.actions import Action
from handrail.core.assembled import Assembled, stored_form_of
from handrail.core.budget import fit
from handrail.core.inputs import validate
from handrail.core.models import Input, as_data
from handrail.core.ports import Effect, EffectStatus, Intent, Job, Ledger, Try, Visitor
from handrail.core.replies import Reply, refused
from handrail.core.results import Refusal, log, success
from handrail.core.site import Mount, Site
from handrail.core.surroundings import Surroundings
from handrail.core.turns import Turn

# Between tries, in seconds.
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 300.0


class Returned(NamedTuple):
    value: object


class Closed(NamedTuple):
    """How an effect ended, for the request that is still waiting to hear."""

    reply: Reply
    notice: str
    output: object = None  # what `on_success` returned


class Confirmed(NamedTuple):
    """The input as the person confirmed it, before the commit half could change its form."""

    form: Any  # its cleaned values as JSON, if it has one
    digests: list[str]


class _Restored(NamedTuple):
    turn: Turn
    action: Action
    arguments: tuple[object, ...]  # what the commit half took after the call


# What a try came to. None is no answer.
Answer = Returned | Refusal | None


def actions_with_effects(site: Site) -> list[str]:
    return [action.name for action in site.actions.values() if action.effect_function]


def as_confirmed(turn: Turn, given: Input) -> Confirmed:
    return Confirmed(stored_form_of(given), progress.value_digests(turn, given))


def begin(turn: Turn, intent: Intent, confirmed: Confirmed, output: object) -> Try:
    """Record the effect in its commit's transaction, with the first try leased to this request."""
    payload = {
        "input": turn.source,
        "form": confirmed.form,
        "state": dict(turn.call.state),
        "person": turn.call.person,
        "data": as_data(output),
        "notice": turn.remarks.notice,
        "landing": turn.remarks.landing,
    }
    effect = Effect(
        id=intent.id,
        action=intent.action,
        input_digest=" ".join(confirmed.digests),
        state_digest=progress.state_digest(turn),
        payload=to_json(payload).decode(),
        status="running",
        tries=1,
        started_at=turn.now,
        due_at=time.time() + turn.mount.settings.effect_lease,
    )
    turn.ledger.add_effect(effect)
    return Try(effect, intent)


class Effects:
    """The steps that follow a commit. None has a request, so the first try is like any other."""

    def __init__(self, mount: Mount, surroundings: Surroundings) -> None:
        self._mount = mount
        self._surroundings = surroundings

    def soonest(self, limit: int) -> Job[list[Try]]:
        """The site's running effects, in the order in which they fall due."""

        def work(ledger: Ledger) -> list[Try]:
            actions = actions_with_effects(self._mount.site)
            running = ledger.running_effects(actions, limit) if actions else []
            found = [(effect, ledger.intent(effect.id)) for effect in running]
            return [Try(effect, intent) for effect, intent in found if intent]

        return Job(work, writes=False)

    def take(self, due: Try) -> Job[Try | None]:
        """Lease the next try, unless another process has. Past its time, close it as unknown."""

        def work(ledger: Ledger) -> Try | None:
            current = _still_running(ledger, due)
            now = time.time()
            if current is None or current.effect.due_at > now:
                return None
            effect = current.effect
            if now >= self._deadline(effect):
                self._give_up(ledger, current)
                return None
            # The pause is in the lease, so that tries which hang back off as those that fail do.
            lease = max(self._mount.settings.effect_lease, pause_after(effect.tries + 1))
            leased = effect._replace(tries=effect.tries + 1, due_at=now + lease)
            return current._replace(effect=leased) if ledger.swap_effect(effect, leased) else None

        return Job(work, writes=True)

    def perform(self, attempt: Try) -> Answer:
        """Call the site's effect. Only a final refusal says that nothing happened out there."""
        effect = attempt.effect
        try:
            turn, action, arguments = self._restore(attempt)
        except Exception:
            # Not a refusal, even if the input no longer validates: an earlier try may have worked.
            log.exception("The input of effect %s of %s cannot be read", effect.id, effect.action)
            return None
        assert action.effect_function is not None
        try:
            return Returned(turn.run(action.effect_function, *arguments))
        except Exception as error:
            if isinstance(error, Refusal) and error.code != "TEMPORARY_FAILURE":
                return error
            text = "Try %s of effect %s of %s got no answer"
            log.warning(text, effect.tries, effect.id, effect.action, exc_info=error)
            return None

    def close(self, attempt: Try, answer: Returned | Refusal) -> Job[Closed | None]:
        """Keeps: of all the tries that get an answer, only the first closes the effect.

        The site's half of the closing, the receipt and the audit entry share this transaction. If
        any of it fails, a refusal too, the effect is still running and is tried again.
        """

        def work(ledger: Ledger) -> Closed | None:
            current = _still_running(ledger, attempt)
            status: EffectStatus = "refused" if isinstance(answer, Refusal) else "succeeded"
            if current is None or not _end(ledger, current.effect, status):
                _report_if_news(ledger.effect(attempt.effect.id), status)
                return None
            turn, action, arguments = self._restore(current)
            turn.use(ledger)
            with ledger.savepoint():
                if isinstance(answer, Refusal):
                    closed = _undo(turn, action, arguments, answer)
                else:
                    closed = _complete(turn, action, arguments, answer.value)
            _record(turn, current.intent, closed)
            return closed

        # The site's function may be async, which a job on the event loop could not wait for.
        return Job(work, writes=True, slow=True)

    def postpone(self, attempt: Try) -> Job[float]:
        """Trade the lease for a pause, unless a later try has it. Gives when that is over."""

        def work(ledger: Ledger) -> float:
            ledger.lock(attempt.intent.person)
            effect = attempt.effect
            due_at = min(time.time() + pause_after(effect.tries), self._deadline(effect))
            ledger.swap_effect(effect, effect._replace(due_at=due_at))
            return due_at

        return Job(work, writes=True)

    def _deadline(self, effect: Effect) -> float:
        return effect.started_at + self._mount.settings.effect_ttl

    def _give_up(self, ledger: Ledger, current: Try) -> None:
        """It may have worked, so nothing is undone."""
        effect = current.effect
        if not _end(ledger, effect, "unknown"):
            return
        turn = self._turn(current.intent)
        turn.use(ledger)
        reply = refused(self._mount.site.actions[effect.action], refusals.effect_unknown())
        _record(turn, current.intent, Closed(reply, ""))
        text = "Effect %s of %s is OUTCOME_UNKNOWN after %s tries. Ask its provider about that key."
        log.error(text, effect.id, effect.action, effect.tries)

    def _turn(self, intent: Intent) -> Turn:
        turn = Turn(self._mount, Visitor("", intent.person, "", intent.language))
        turn.surroundings = self._surroundings
        turn.call.confirmation = intent.id
        turn.call.about(intent.target, intent.title)
        return turn

    def _restore(self, attempt: Try) -> _Restored:
        """The call as the commit half left it, but with no request, user or transaction."""
        turn, action = self._turn(attempt.intent), self._mount.site.actions[attempt.effect.action]
        payload, call = json.loads(attempt.effect.payload), turn.call
        call.person, call.state, call.data = payload["person"], payload["state"], payload["data"]
        turn.remarks.notice, turn.remarks.landing = payload["notice"], payload["landing"]
        given = validate(action.model, payload["input"], strict=False)
        if isinstance(given, Assembled):
            return _Restored(turn, action, given.effect_arguments(payload["form"]))
        return _Restored(turn, action, action.arguments(call, given))


def pause_after(tries: int) -> float:
    return min(_FIRST_PAUSE * 2.0 ** min(tries - 1, 32), _LONGEST_PAUSE)


def _still_running(ledger: Ledger, attempt: Try) -> Try | None:
    """As it is under the person's lock, which comes before any of the site's."""
    ledger.lock(attempt.intent.person)
    effect, intent = ledger.effect(attempt.effect.id), ledger.intent(attempt.effect.id)
    return Try(effect, intent) if effect and intent and effect.status == "running" else None


def _end(ledger: Ledger, effect: Effect, status: EffectStatus) -> bool:
    ended = effect._replace(status=status, payload="", due_at=time.time())
    return ledger.swap_effect(effect, ended)


def _complete(
    turn: Turn, action: Action, arguments: tuple[object, ...], returned: object
) -> Closed:
    output = None
    if action.success_function:
        output = turn.run(action.success_function, *arguments, returned)
        turn.ledger.changed()
    result = fit(success(turn.call.data if output is None else as_data(output)))
    reply = Reply(result, action, landing=turn.remarks.landing)
    return Closed(reply, turn.remarks.notice, output)


def _undo(turn: Turn, action: Action, arguments: tuple[object, ...], refusal: Refusal) -> Closed:
    if action.refusal_function:
        turn.run(action.refusal_function, *arguments, refusal)
        turn.ledger.changed()
    return Closed(refused(action, refusal), "")


def _record(turn: Turn, intent: Intent, closed: Closed) -> None:
    reply = closed.reply
    assert reply.action is not None
    progress.keep_ending(turn.ledger, intent, reply, closed.notice)
    reply.entry = turn.entry(reply.action, "effect", reply.result)
    reply.audited = reply.closes = reply.outdated = reply.ends_effect = True
    turn.ledger.record(reply.entry)


def _report_if_news(effect: Effect | None, status: EffectStatus) -> None:
    if effect and effect.status not in (status, "running"):
        text = "Effect %s of %s was closed as %s, but a late try says: %s. Nothing was changed."
        log.error(text, effect.id, effect.action, effect.status, status)
