"""Running a prepare half, which must leave no trace."""

from contextlib import suppress

from handrail.core import intents, passkeys
from handrail.core.actions import Action
from handrail.core.call import Call
from handrail.core.models import Input, Summary
from handrail.core.ports import Intent
from handrail.core.replies import Reply, succeeded
from handrail.core.results import Refusal, log


class _Rollback(Exception):
    pass


def rehearse(call: Call, action: Action, given: Input) -> object:
    """Run the prepare half and undo anything that it wrote: preparing never changes data."""
    answer = None
    try:
        with suppress(_Rollback), call._open_ledger().savepoint():
            answer = action.invoke(action.handler, call, given)
            raise _Rollback
        if isinstance(answer, Summary):
            passkeys.demanded(call, action)
    except Refusal as refusal:
        return refusal
    return answer


def ask_again(call: Call, action: Action, intent: Intent, live: bool) -> Summary | Reply | None:
    """A summary if it can still be done, a success if it has been, and otherwise None."""
    if not intent.payload:
        return None
    try:
        with call._open_ledger().savepoint():
            given = intents.restore(call, action, intent)
            call._authorise(action)
            answer = rehearse(call, action, given)
            if isinstance(answer, Refusal):
                return None
            if isinstance(answer, Summary):
                return answer
            return succeeded(call, action, given, answer, live=live)
    except Refusal:
        return None
    except Exception:
        # A fault in the site must not keep a person from saying no.
        log.exception("%s failed while its summary was being closed", action.name)
        return None
