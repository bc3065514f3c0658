"""The two halves of a consequential action: prepare, and the person's decision."""

from pydantic_core import to_json

from handrail.core import consents, effects, endings, intents, links, passkeys, progress, refusals
from handrail.core.actions import Action
from handrail.core.assembled import Assembled
from handrail.core.budget import fit
from handrail.core.buttons import summary_of_write
from handrail.core.models import Input, Summary
from handrail.core.ports import Intent, Receipt, Step
from handrail.core.rehearsals import rehearse
from handrail.core.replies import (
    Ask,
    Committed,
    Decision,
    Opened,
    Reply,
    audited,
    refused,
    succeeded,
)
from handrail.core.results import Refusal, Result, not_done, success
from handrail.core.turns import Turn


class _Changed(Exception):
    def __init__(self, summary: Summary) -> None:
        self.summary = summary


class _Repeats(Exception):
    def __init__(self, earlier: Intent, given: Input) -> None:
        self.earlier = earlier
        self.given = given


def prepare(turn: Turn, ask: Ask, given: Input) -> Reply:
    """Keeps: preparing changes nothing of the site's, and a tab has one summary at a time.

    The handler runs first, since only its summary tells whether this call repeats the one on
    screen. A repeat then hears how that one ended, and is never asked to confirm twice.
    """
    action = ask.action
    asked = intents.input_digest(turn, action)
    answer = rehearse(turn, action, given)
    shown = intents.own(turn, ask.shown)
    repeats_shown = shown is not None and _is_same(turn, action, shown, asked, answer)
    if ask.shown and not repeats_shown:
        raise refusals.confirmation_open()

    # Whatever the handler says: it may take a payment that is only under way for one that is made.
    unsettled = progress.repeated_by_call(turn, action, given, answer)
    if unsettled:
        return endings.repeating(turn, unsettled, given, shown)

    earlier = shown or intents.own(turn, ask.awaited)
    if earlier and earlier.status != "open" and (shown or earlier.asked == asked):
        # The caller never heard how it ended. A handler that can say "done already" says it best.
        if isinstance(answer, Summary | Refusal):
            return endings.settled(turn, earlier)
        shown = None

    if isinstance(answer, Summary):
        return present(turn, action, given, answer, shown, asked)
    if isinstance(answer, Refusal):
        done = endings.done_by_twin(turn, shown) if shown else None
        reply = done or refused(action, answer)
    else:
        reply = succeeded(turn, action, given, answer, live=ask.live)
    if shown:
        intents.close(turn, shown, reply.result)
    reply.closes = bool(ask.shown)
    return audited(turn, "prepare", reply)


def decide(turn: Turn, decision: Decision, *, live: bool) -> Reply:
    intent = intents.own(turn, intents.id_of(decision.token))
    if intent is None:
        return Reply(refusals.intent_invalid().result, closes=True)
    action = turn.mount.site.actions[intent.action]
    step: Step = "commit" if decision.choice == "confirm" else "decline"
    turn.call.confirmation, turn.link = intent.id, intents.link_of(intent)
    turn.call.about(intent.target, intent.title)
    if intent.status != "open":
        reply = Reply(refusals.intent_invalid().result, action, closes=True)
        reply.earlier = endings.settled(turn, intent)
        return audited(turn, step, reply)

    expired = intents.has_expired(turn, intent)
    if decision.choice == "confirm" and not expired:
        return _commit(turn, action, intent, decision, live)
    if decision.choice == "withdraw":
        turn.via = "tool"
    if decision.choice == "decline":
        refusal = refusals.declined()
    elif expired:
        refusal = refusals.confirmation_expired()
    else:
        refusal = refusals.withdrawn()
    reply = endings.give_up(turn, action, intent, refusal, live)
    if reply.result["ok"]:
        # Only a spent intent has a commit that succeeded. Here the prepare half found it done.
        return audited(turn, "prepare", reply)
    if decision.choice == "decline":
        links.cancel(turn)
    return audited(turn, step, reply)


def after_repeat(turn: Turn, repeat: Reply, *, live: bool) -> Reply:
    """The effect that a call repeated has ended. A handler that says "done already" is heard."""
    action, given, earlier = repeat.action, repeat.given, repeat.repeats
    assert action is not None and given is not None and earlier is not None
    reply = endings.settled(turn, earlier)
    if not reply.result["ok"]:
        return reply
    answer = rehearse(turn, action, given)
    if isinstance(answer, Summary | Refusal):
        return reply
    reply = succeeded(turn, action, given, answer, live=live)
    reply.closes = True
    return audited(turn, "prepare", reply)


def outcome(turn: Turn, id: str) -> Reply:
    """This takes no lock, so an intent that looks open may be in the middle of its commit."""
    intent = intents.own(turn, id) or progress.from_another_session(turn, id)
    if intent is None:
        return Reply(refusals.intent_invalid().result, closes=True)
    action = turn.mount.site.actions[intent.action]
    if intent.status != "open":
        return endings.settled(turn, intent)
    if intents.has_expired(turn, intent):
        overdue = refusals.confirmation_overdue().result
        return Reply(overdue, action, still_open=True, closes=True)
    return Reply(_pending(action, {}), action, still_open=True)


def show_again(turn: Turn, id: str, token: str) -> Reply:
    """The open summary for a browser that holds its token, or else what became of it."""
    reply = outcome(turn, id)
    intent = intents.own(turn, id)
    if reply.closes or reply.running or not (reply.action and intent):
        return reply
    wording = intents.wording(intent)
    if wording is None or intents.id_of(token) != id:
        return Reply(refusals.intent_invalid().result, closes=True)
    reply.opened = Opened(token, intent, Summary(wording.title, wording.lines, wording.note))
    reply.passkey = passkeys.request(turn, reply.action, intent)
    return reply


def after_sign_out(turn: Turn, id: str, *, replayed: bool) -> Reply:
    """A commit may itself have ended the session, by deleting the account, say.

    So the session that made it can still hear that it worked. It can do nothing else.
    """
    intent = intents.own(turn, id)
    if intent is None or intent.status != "spent":
        raise refusals.session_expired()
    done = endings.settled(turn, intent)
    if replayed:
        return Reply(refusals.intent_invalid().result, done.action, closes=True, earlier=done)
    return done


def _is_same(turn: Turn, action: Action, shown: Intent, asked: str, answer: object) -> bool:
    if isinstance(answer, Summary):
        return shown.resolved == intents.input_digest(turn, action, answer)
    return asked in (shown.asked, shown.resolved)


def present(
    turn: Turn, action: Action, given: Input, summary: Summary, shown: Intent | None, asked: str
) -> Reply:
    reply = Reply(_pending(action, dict(summary.data)), action, given)
    if shown and not intents.has_expired(turn, shown):
        reply.still_open = True
        return reply
    # An expired summary is renewed only if the person would see no difference.
    if shown and shown.digest != intents.summary_digest(turn, action, summary):
        expired = endings.close(turn, action, shown, refusals.confirmation_expired())
        return audited(turn, "prepare", expired)
    if summary.changed:
        reply.result = refusals.summary_changed().result
    reply.opened = intents.issue(turn, action, summary, asked)
    reply.passkey = passkeys.request(turn, action, reply.opened.intent)
    turn.call.confirmation = reply.opened.intent.id
    return audited(turn, "prepare", reply)


def _commit(turn: Turn, action: Action, intent: Intent, decision: Decision, live: bool) -> Reply:
    """Keeps: an intent is committed at most once, and only as the person read it.

    The whole attempt is one savepoint. Whatever stops it leaves the intent open again and the
    site's rows as they were, and the outcome is then recorded outside it. The receipt and the
    audit entry are in the same transaction as the change, so none is kept without the others.
    """
    # The summary is compared in the language in which it was read.
    turn.call.language = intent.language
    try:
        with turn.ledger.savepoint():
            reply, assurance = _attempt(turn, action, intent, decision, live)
    except _Changed as changed:
        return audited(turn, "commit", _reopen(turn, action, intent, changed.summary))
    except _Repeats as repeats:
        return audited(
            turn, "commit", endings.repeating(turn, repeats.earlier, repeats.given, intent)
        )
    except passkeys.PasskeyRequired as refusal:
        reply = refused(action, refusal)
        # The person may have added their passkey since the summary opened.
        reply.passkey = passkeys.request(turn, action, intent)
        return audited(turn, "commit", reply)
    except consents.ConsentRequired as refusal:
        reply = refused(action, refusal)
        reply.passkey = passkeys.request(turn, action, intent)
        if not live:
            # A dialog is still on screen, but a page has to be shown again.
            reply.opened = Opened(decision.token, intent, refusal.summary, decision.ticked)
        return audited(turn, "commit", reply)
    except Refusal as refusal:
        if refusal.code == "TEMPORARY_FAILURE":
            return audited(turn, "commit", refused(action, refusal))
        return audited(turn, "commit", endings.close(turn, action, intent, refusal))
    audited(turn, "commit", reply, assurance)
    if reply.committed:
        # The commit has succeeded, as its entry says. Its caller must hear that the effect has not.
        reply.result, reply.running = progress.in_progress(action), intent.id
    reply.closes = not reply.running
    result = to_json(reply.result).decode()
    turn.ledger.add_receipt(
        Receipt(intent.person, intent.id, "intent", intent.digest, result, reply.landing, turn.now)
    )
    return reply


def _attempt(
    turn: Turn, action: Action, intent: Intent, decision: Decision, live: bool
) -> tuple[Reply, str]:
    """Gives the success, and the assurance that it had. The order matters:

    1. Permission is asked again, since it may have been withdrawn while the summary was open.
    2. The intent is spent before any of the site's code runs. Of two commits, one gets past here.
    3. The passkey is checked before the site takes its locks.
    4. The prepare half runs again and takes them, so what it finds still holds for the commit half.
    5. The commit half runs only if that summary is the one that the person confirmed, with each
       consent that it requires.
    6. A link is spent only by a change. One that finds it done already stays pending.
    7. An effect is only recorded here. It is tried once this transaction is over.
    """
    given = intents.restore(turn, action, intent)
    turn.authorise(action)
    _stop_a_repeat(turn, action, intent, given)
    if not turn.ledger.settle(intent.id, "spent"):
        raise refusals.intent_invalid()
    assurance = passkeys.approve(turn, action, intent, decision.passkey, live=live)
    if action.effect_function and isinstance(given, Assembled) and given.awaits_binding():
        # Binding may take the site's locks, so only now can the cleaned values be compared.
        turn.run(given.handler_arguments)
        _stop_a_repeat(turn, action, intent, given)
    if action.risk == "write":
        _require_agreed(turn, action, intent, summary_of_write(turn, action, given), decision)
        links.spend(turn)
    answer = turn.invoke(action, action.handler, given)
    if isinstance(answer, Summary):
        _require_agreed(turn, action, intent, answer, decision)
        links.spend(turn)
        if action.enrols:
            passkeys.enrol(turn, intent, decision.passkey, live=live)
        assert action.commit_half is not None
        confirmed = effects.as_confirmed(turn, given) if action.effect_function else None
        answer = turn.invoke(action, action.commit_half, given)
        if confirmed:
            committed = Committed(effects.begin(turn, intent, confirmed, answer), answer)
            return Reply(success({}), action, given, committed=committed), assurance
    return succeeded(turn, action, given, answer, live=live), assurance


def _stop_a_repeat(turn: Turn, action: Action, intent: Intent, given: Input) -> None:
    unsettled = progress.repeated_by_summary(turn, action, intent, given)
    if unsettled:
        raise _Repeats(unsettled, given)


def _require_agreed(
    turn: Turn, action: Action, intent: Intent, summary: Summary, decision: Decision
) -> None:
    if intents.summary_digest(turn, action, summary) != intent.digest:
        raise _Changed(summary)
    turn.call.consents = consents.given_to(summary, decision.ticked)


def _reopen(turn: Turn, action: Action, intent: Intent, summary: Summary) -> Reply:
    """Put the summary as it is now in the place of the one that was confirmed."""
    # Only this reply carries the new summary, so a later reader is not sent to it.
    intents.close(turn, intent, refusals.summary_had_changed().result)
    reply = refused(action, refusals.summary_changed())
    reply.closes = True
    reply.opened = intents.issue(turn, action, summary, intent.asked, replaces=intent)
    reply.passkey = passkeys.request(turn, action, reply.opened.intent)
    return reply


def _pending(action: Action, data: dict[str, object]) -> Result:
    then = "then call this tool again with the same input" if action.waits else "and stop there"
    result = not_done(
        "CONFIRMATION_REQUIRED",
        "HUMAN_CONFIRMATION_REQUIRED",
        "The summary is ready for the person's decision. It takes effect only if they confirm.",
        f"Ask the person to review the summary and confirm or decline it themselves, {then}.",
        {"status": "pending", **data},
    )
    return fit(result)
