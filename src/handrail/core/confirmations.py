"""The two halves of a consequential action: prepare, and the person's decision."""

from pydantic_core import to_json

from handrail.core import endings, intents, passkeys, refusals
from handrail.core.actions import Action
from handrail.core.budget import fit
from handrail.core.call import Call
from handrail.core.models import Input, Summary
from handrail.core.ports import Intent, Receipt
from handrail.core.rehearsals import rehearse
from handrail.core.replies import Ask, Opened, Reply, audited, refused, succeeded
from handrail.core.results import Refusal, Result, not_done


class _Changed(Exception):
    def __init__(self, summary: Summary) -> None:
        self.summary = summary


def prepare(call: Call, ask: Ask, given: Input) -> Reply:
    action = ask.action
    asked = intents.input_digest(call, action)
    answer = rehearse(call, action, given)
    shown = intents.own(call, ask.shown)
    if ask.shown and not (shown and _is_same(call, action, shown, asked, answer)):
        raise refusals.confirmation_open()

    earlier = shown or intents.own(call, ask.awaited)
    if earlier and earlier.status != "open" and (shown or earlier.asked == asked):
        # The caller never heard how it ended. A handler that can say "done already" says it best.
        if isinstance(answer, Summary | Refusal):
            return endings.settled(call, earlier)
        shown = None

    if isinstance(answer, Summary):
        return _present(call, action, given, answer, shown, asked)
    if isinstance(answer, Refusal):
        reply = (shown and endings.done_by_twin(call, shown)) or refused(action, answer)
    else:
        reply = succeeded(call, action, given, answer, live=ask.live)
    if shown:
        intents.close(call, shown, reply.result)
    reply.closes = bool(ask.shown)
    return audited(call, "prepare", reply)


def decide(call: Call, token: str, decision: str, passkey: str, *, live: bool) -> Reply:
    """`decision` is the person's "confirm" or "decline", or "withdraw" for a cancelled call."""
    intent = intents.own(call, intents.id_of(token))
    if intent is None:
        return Reply(refusals.intent_invalid().result, closes=True)
    action = call._pipeline.site.actions[intent.action]
    call.confirmation = intent.id
    call.about(intent.target, intent.title)
    if intent.status != "open":
        reply = Reply(refusals.intent_invalid().result, action, closes=True)
        reply.earlier = endings.settled(call, intent)
        return audited(call, "commit" if decision == "confirm" else "decline", reply)

    expired = intents.has_expired(call, intent)
    if decision == "confirm" and not expired:
        return _commit(call, action, intent, passkey, live)
    if decision == "withdraw":
        call._via = "tool"
    if decision == "decline":
        refusal = refusals.declined()
    else:
        refusal = refusals.confirmation_expired() if expired else refusals.withdrawn()
    reply = endings.give_up(call, action, intent, refusal, live)
    if reply.result["ok"]:
        # Only a spent intent has a commit that succeeded. Here the prepare half found it done.
        return audited(call, "prepare", reply)
    return audited(call, "commit" if decision == "confirm" else "decline", reply)


def outcome(call: Call, id: str) -> Reply:
    """This takes no lock, so an intent that looks open may be in the middle of its commit."""
    intent = intents.own(call, id)
    if intent is None:
        return Reply(refusals.intent_invalid().result, closes=True)
    action = call._pipeline.site.actions[intent.action]
    if intent.status != "open":
        return endings.settled(call, intent)
    if intents.has_expired(call, intent):
        overdue = refusals.confirmation_overdue().result
        return Reply(overdue, action, still_open=True, closes=True)
    return Reply(_pending(action, {}), action, still_open=True)


def show_again(call: Call, id: str, token: str) -> Reply:
    """The open summary for a browser that holds its token, or else what became of it."""
    reply, intent = outcome(call, id), intents.own(call, id)
    if reply.closes or not (reply.action and intent):
        return reply
    wording = intents.wording(intent)
    if wording is None or intents.id_of(token) != id:
        return Reply(refusals.intent_invalid().result, closes=True)
    reply.opened = Opened(token, intent, Summary(wording.title, wording.lines, wording.note))
    reply.passkey = passkeys.request(call, reply.action, intent)
    return reply


def after_sign_out(call: Call, id: str, *, replayed: bool) -> Reply:
    """A commit may itself have ended the session, by deleting the account, say.

    So the session that made it can still hear that it worked. It can do nothing else.
    """
    intent = intents.own(call, id)
    if intent is None or intent.status != "spent":
        raise refusals.session_expired()
    done = endings.settled(call, intent)
    if replayed:
        return Reply(refusals.intent_invalid().result, done.action, closes=True, earlier=done)
    return done


def _is_same(call: Call, action: Action, shown: Intent, asked: str, answer: object) -> bool:
    if isinstance(answer, Summary):
        return shown.resolved == intents.input_digest(call, action, answer)
    return asked in (shown.asked, shown.resolved)


def _present(
    call: Call, action: Action, given: Input, summary: Summary, shown: Intent | None, asked: str
) -> Reply:
    reply = Reply(_pending(action, dict(summary.data)), action, given)
    if shown and not intents.has_expired(call, shown):
        reply.still_open = True
        return reply
    # An expired summary is renewed only if the person would see no difference.
    if shown and shown.digest != intents.summary_digest(call, action, summary):
        return audited(
            call, "prepare", endings.close(call, action, shown, refusals.confirmation_expired())
        )
    if summary.changed:
        reply.result = refusals.summary_changed().result
    reply.opened = intents.issue(call, action, summary, asked)
    reply.passkey = passkeys.request(call, action, reply.opened.intent)
    call.confirmation = reply.opened.intent.id
    return audited(call, "prepare", reply)


def _commit(call: Call, action: Action, intent: Intent, passkey: str, live: bool) -> Reply:
    ledger = call._open_ledger()
    # The summary is compared in the language in which it was read.
    call.language = intent.language
    try:
        with ledger.savepoint():
            given = intents.restore(call, action, intent)
            call._authorise(action)
            if not ledger.settle(intent.id, "spent"):
                raise refusals.intent_invalid()
            assurance = passkeys.approve(call, action, intent, passkey, live=live)
            answer = action.invoke(action.handler, call, given)
            if isinstance(answer, Summary):
                if intents.summary_digest(call, action, answer) != intent.digest:
                    raise _Changed(answer)
                if action.enrols:
                    passkeys.enrol(call, intent, passkey, live=live)
                assert action.commit_half is not None
                answer = action.invoke(action.commit_half, call, given)
            reply = succeeded(call, action, given, answer, live=live)
    except _Changed as changed:
        # Only this reply carries the new summary, so a later reader is not sent to it.
        intents.close(call, intent, refusals.summary_had_changed().result)
        reply = refused(action, refusals.summary_changed())
        reply.closes = True
        reply.opened = intents.issue(call, action, changed.summary, intent.asked, replaces=intent)
        reply.passkey = passkeys.request(call, action, reply.opened.intent)
        return audited(call, "commit", reply)
    except passkeys.PasskeyRequired as refusal:
        reply = refused(action, refusal)
        # The person may have added their passkey since the summary opened.
        reply.passkey = passkeys.request(call, action, intent)
        return audited(call, "commit", reply)
    except Refusal as refusal:
        if refusal.code == "TEMPORARY_FAILURE":
            return audited(call, "commit", refused(action, refusal))
        return audited(call, "commit", endings.close(call, action, intent, refusal))
    result, now = to_json(reply.result).decode(), call.now.timestamp()
    ledger.add_receipt(
        Receipt(call.person, intent.id, "intent", intent.digest, result, reply.landing, now)
    )
    reply.closes = True
    return audited(call, "commit", reply, assurance)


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
